// QEMU and what the guests run, from Debian's packages. They are unpacked, never installed: that needs no privilege,
// and starts no service on the host.
import {execFile} from 'node:child_process';
import {mkdir, readdir} from 'node:fs/promises';
import path from 'node:path';
import process from 'node:process';
import {promisify} from 'node:util';
import {cached, NotInstalledError} from '../control-plane/binaries.js';

const emulatorPackages = ['qemu-system-x86', 'qemu-system-common', 'qemu-system-data', 'seabios'];
const guestPackages = ['busybox-static', 'containerd', 'containernetworking-plugins', 'crun', 'stress'];
const libraryPackages = [
	'libc6',
	'libcap2',
	'libgcrypt20',
	'libgpg-error0',
	'liblz4-1',
	'liblzma5',
	'libseccomp2',
	'libsystemd0',
	'libyajl2',
	'libzstd1',
];

const debian = 'Real kubelets need Debian 12 on x86-64: use such a machine, or a container of it.';

/** Resolves to a host program's output. */
export async function run(program, arguments_, options) {
	const env = {...process.env, LC_ALL: 'C', PATH: `${process.env.PATH}:/usr/sbin:/sbin`};
	try {
		const {stdout} = await promisify(execFile)(program, arguments_, {env, ...options});
		return stdout;
	} catch (error) {
		const advice = program === 'mke2fs' ? 'Install the package e2fsprogs.' : debian;
		throw error.code === 'ENOENT' ? new NotInstalledError(`${program} is not on the PATH. ${advice}`) : error;
	}
}

/** Runs APT's programs on the host's sources, with lists of their own: the host's may be stale, and are root's. */
async function openApt(scratch) {
	await mkdir(path.join(scratch, 'lists/partial'), {recursive: true});
	const settings = [`Dir::State::Lists=${scratch}/lists`, `Dir::Cache=${scratch}`, 'Debug::NoLocking=1'];
	const options = settings.flatMap((setting) => ['-o', setting]);
	const apt = (program, arguments_, cwd) => run(program, [...options, ...arguments_], {cwd});
	await apt('apt-get', ['update', '--error-on=any']);
	return apt;
}

async function unpack(apt, packages, folder) {
	const downloads = `${folder}-downloads`;
	await mkdir(downloads);
	await apt('apt-get', ['download', ...new Set(packages)], downloads);
	for (const file of await readdir(downloads)) {
		await run('dpkg-deb', ['-x', path.join(downloads, file), folder]);
	}
}

/** Resolves to `{emulator, guest}`, two cached trees of files. */
export async function findPackages() {
	if (process.platform !== 'linux' || process.arch !== 'x64') {
		throw new NotInstalledError(debian);
	}

	await run('mke2fs', ['-V']);
	const trees = await cached('guests-1', async (folder, scratch) => {
		console.error('Fetching QEMU, a kernel and containerd from Debian’s packages, once.');
		const apt = await openApt(scratch);
		const simulation = await apt('apt-get', ['install', '--simulate', '--no-install-recommends', ...emulatorPackages]);
		const lacking = simulation.match(/(?<=^Inst )\S+/gmv) ?? [];
		const [kernel] = /(?<=Depends: )linux-image-\S+/v.exec(
			await apt('apt-cache', ['depends', 'linux-image-cloud-amd64']),
		);
		await mkdir(folder);
		await unpack(apt, [...emulatorPackages, ...lacking], path.join(scratch, 'emulator'));
		await unpack(apt, [...guestPackages, ...libraryPackages, kernel], path.join(scratch, 'guest'));
		await run('mv', ['emulator', 'guest', folder], {cwd: scratch});
	});
	return {emulator: path.join(trees, 'emulator'), guest: path.join(trees, 'guest')};
}
