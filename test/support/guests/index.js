import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {quote} from 'shlex';
import {findBinaries, NotInstalledError} from '../control-plane/binaries.js';
import {isReady, startControlPlane} from '../control-plane/index.js';
import {waitFor} from '../wait-for.js';
import {findPackages} from './packages.js';

/** For `waitFor`: an emulated machine on a busy host can be ten times slower than on an idle one. */
export const patiently = {timeout: 600_000};

const isInService = (node) => isReady(node) && (node.spec.taints ?? []).length === 0;

/** Starts a real control plane whose nodes are QEMU guests. ../readme.md describes the result. */
export async function startGuests({nodes = 3} = {}) {
	const binaries = await findBinaries();
	if (!existsSync(path.join(binaries, 'kubelet'))) {
		throw new NotInstalledError(`${binaries} lacks kubelet. Add it, or unset KUBEDRILL_TEST_BINARIES.`);
	}

	const machines = Array.from({length: nodes}, (_, index) => ({
		name: `node-${String.fromCodePoint(97 + index)}`,
		number: index + 1,
		zone: 'abc'[index % 3],
	}));
	const cluster = await startControlPlane({
		nodes: 0,
		guests: {...(await findPackages()), machines},
		// No pod here calls the API, and a token's volume slows every start.
		flags: {'kube-apiserver': ['--disable-admission-plugins=ServiceAccount']},
	});

	const consoleOf = (name) => readFileSync(path.join(cluster.folder, `${name}.out`), 'utf8');
	const waitForNodes = () =>
		waitFor(
			async () => {
				const all = await cluster.list('Node');
				return all.filter((node) => isInService(node)).length === nodes;
			},
			() => `the nodes to be in service.\n${machines.map(({name}) => consoleOf(name).slice(-1500)).join('\n\n')}`,
			patiently,
		);

	try {
		await waitForNodes();
	} catch (error) {
		await cluster.stop();
		throw error;
	}

	return {...cluster, waitForNodes, rebootCommand: `echo 'reboot -f' > ${quote(cluster.folder)}/"$NODE".in`};
}
