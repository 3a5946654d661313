import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {mkdir, mkdtemp, rename, rm} from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {promisify} from 'node:util';

const programs = ['etcd', 'kube-apiserver', 'kube-scheduler', 'kube-controller-manager', 'kubectl'];
const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'kubedrill');

export const kubernetesVersion = process.env.KUBEDRILL_TEST_KUBERNETES || '1.34';

export class NotInstalledError extends Error {
	name = 'NotInstalledError';
}

/** Resolves to a folder of the cache, which `make(folder, scratch)` creates on first use. */
export async function cached(name, make) {
	const folder = path.join(cache, name);
	if (existsSync(folder)) {
		return folder;
	}

	// Built aside and renamed, so that a second installer never sees half of it.
	await mkdir(cache, {recursive: true});
	const scratch = await mkdtemp(`${folder}-partial-`);
	const partial = path.join(scratch, 'prefix');
	try {
		await make(partial, scratch);
		await rename(partial, folder);
	} catch (error) {
		if (!existsSync(folder)) {
			throw error;
		}
	} finally {
		await rm(scratch, {recursive: true, force: true});
	}

	return folder;
}

/** Resolves to the `bin` folder of a cached conda-forge environment. */
export async function installed(name, packages) {
	const prefix = await cached(name, async (folder) => {
		const arguments_ = ['create', '-qy', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages];
		try {
			await promisify(execFile)('micromamba', arguments_);
		} catch (error) {
			const advice = `Put micromamba on the PATH to have ${packages.join(', ')} installed in ${path.join(cache, name)}.`;
			throw error.code === 'ENOENT' ? new NotInstalledError(advice) : error;
		}
	});
	return path.join(prefix, 'bin');
}

/** Resolves to the folder that holds the control plane's programs. */
export async function findBinaries() {
	const given = process.env.KUBEDRILL_TEST_BINARIES;
	if (given) {
		const missing = programs.filter((program) => !existsSync(path.join(given, program)));
		if (missing.length > 0) {
			throw new Error(`KUBEDRILL_TEST_BINARIES is ${given}, which lacks ${missing.join(', ')}.`);
		}

		return path.resolve(given);
	}

	try {
		return await installed(`kubernetes-${kubernetesVersion}`, [
			`kubernetes-server=${kubernetesVersion}`,
			`kubernetes-client=${kubernetesVersion}`,
			'etcd',
		]);
	} catch (error) {
		if (error instanceof NotInstalledError) {
			error.message += ` Or set KUBEDRILL_TEST_BINARIES to a folder with ${programs.join(', ')}.`;
		}

		throw error;
	}
}
