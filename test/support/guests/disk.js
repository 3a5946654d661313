// The read-only disk that all guests boot from.
import {createHash} from 'node:crypto';
import {cp, mkdir, readdir, readFile, rm, symlink, writeFile} from 'node:fs/promises';
import path from 'node:path';
import {run} from './packages.js';

/** One stand-in, busybox with `stress`, goes by every name that the scenarios and tests use. */
const imageNames = ['registry.k8s.io/pause:3.10', 'polinux/stress:1.0.4', 'busybox:1.35'];
const pause = 'trap "exit 0" TERM INT; while :; do sleep 86400 & wait; done';

const loader = 'ld-linux-x86-64.so.2';
const programs = ['containerd', 'containerd-shim-runc-v2', 'ctr', 'crun'];
const plugins = ['ptp', 'host-local', 'loopback'];
const libraries = [
	'libresolv.so.2',
	'libpthread.so.0',
	'libseccomp.so.2',
	'libcap.so.2',
	'libgcrypt.so.20',
	'libgpg-error.so.0',
	'liblz4.so.1',
	'liblzma.so.5',
	'libsystemd.so.0',
	'libyajl.so.2',
	'libzstd.so.1',
];
// In the order that they are loaded.
const modules = [
	'virtio_ring',
	'virtio',
	'virtio_pci_modern_dev',
	'virtio_pci_legacy_dev',
	'virtio_pci',
	'failover',
	'net_failover',
	'virtio_net',
	'overlay',
	'veth',
];

/** Resolves to a function that copies programs, libraries or modules out of the unpacked packages, by name. */
async function copierFrom(tree) {
	const entries = await readdir(tree, {recursive: true, withFileTypes: true});
	// The link in lib64 is absolute, and would lead to the host's loader.
	const usable = entries.filter(
		(entry) => !entry.isDirectory() && !/^\/(usr\/share|lib64)/v.test(entry.parentPath.slice(tree.length)),
	);
	return async (names, folder) => {
		for (const name of names) {
			const file = usable.find((each) => each.name === name);
			if (!file) {
				throw new Error(`${tree} lacks ${name}. Real kubelets need the packages of Debian 12.`);
			}

			await cp(path.join(file.parentPath, name), path.join(folder, name), {dereference: true});
		}
	};
}

async function writeBase(copy, root) {
	await copy(['busybox'], `${root}/bin`);
	await copy([loader], `${root}/lib64`);
	await copy(['libc.so.6'], `${root}/lib`);
	const applets = await run(`${root}/bin/busybox`, ['--list']);
	await Promise.all(applets.match(/^(?!busybox$).+/gmv).map((name) => symlink('busybox', `${root}/bin/${name}`)));
}

/** An archive as `docker save` writes it. */
async function writeImage(copy, scratch, file) {
	await writeBase(copy, `${scratch}/layer`);
	await copy(['stress'], `${scratch}/layer/bin`);
	await copy(['libm.so.6'], `${scratch}/layer/lib`);
	await run('tar', ['-cf', 'layer.tar', '--owner=0', '--group=0', '--mode=a+rX', '-C', 'layer', '.'], {cwd: scratch});
	const digest = createHash('sha256')
		.update(await readFile(`${scratch}/layer.tar`))
		.digest('hex');
	const config = {
		architecture: 'amd64',
		os: 'linux',
		config: {User: '65535:65535', Env: ['PATH=/bin'], Cmd: ['sh', '-c', pause]},
		rootfs: {type: 'layers', diff_ids: [`sha256:${digest}`]}, // eslint-disable-line camelcase
	};
	const manifest = [{Config: 'config.json', RepoTags: imageNames, Layers: ['layer.tar']}];
	await writeFile(`${scratch}/config.json`, JSON.stringify(config));
	await writeFile(`${scratch}/manifest.json`, JSON.stringify(manifest));
	await run('tar', ['-cf', file, 'manifest.json', 'config.json', 'layer.tar'], {cwd: scratch});
}

/** Writes `root.img` and `vmlinuz` in `folder`. */
export async function buildDisk({guest, binaries, folder}) {
	const scratch = path.join(folder, 'disk');
	const root = path.join(scratch, 'root');
	const copy = await copierFrom(guest);
	await cp(new URL('root', import.meta.url), root, {recursive: true});
	await writeBase(copy, root);
	await copy(programs, `${root}/bin`);
	await copy(libraries, `${root}/lib`);
	await copy(plugins, `${root}/opt/cni/bin`);
	await copy(
		modules.map((name) => `${name}.ko`),
		`${root}/modules`,
	);
	await writeFile(`${root}/modules/order`, modules.join('\n'));
	await cp(path.join(binaries, 'kubelet'), `${root}/bin/kubelet`, {dereference: true});
	await writeImage(copy, scratch, `${root}/image.tar`);
	await Promise.all(['dev', 'etc', 'proc', 'run', 'sys', 'tmp', 'var'].map((name) => mkdir(`${root}/${name}`)));
	await run('mke2fs', ['-q', '-t', 'ext4', '-O', '^has_journal', '-d', root, `${folder}/root.img`, '512M']);
	await rm(scratch, {recursive: true});

	const bootFiles = await readdir(`${guest}/boot`);
	await symlink(`${guest}/boot/${bootFiles.find((name) => name.startsWith('vmlinuz'))}`, `${folder}/vmlinuz`);
}
