// Makes the built package and this Node into one executable, with its archive and krew manifest.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import process from 'node:process';
import {pipeline} from 'node:stream/promises';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {createGzip} from 'node:zlib';
import meow from 'meow';
import {inject} from 'postject';
import {pack} from 'tar-stream';
import {stringify} from 'yaml';
import {archiveName, krewManifest} from './executable/krew.js';

const {flags, pkg: manifest} = meow(
	`
	Usage: npm run executable -- [--out FOLDER] [--url ADDRESS]

	  --out FOLDER    Where the executable, its archive and drill.yaml go (default: release)
	  --url ADDRESS   The folder from which krew will download the archive (default: --out, as a file: URL)
`,
	{
		importMeta: import.meta,
		description: false,
		allowUnknownFlags: false,
		flags: {out: {type: 'string', default: 'release'}, url: {type: 'string'}},
	},
);

const root = fileURLToPath(new URL('..', import.meta.url));
const out = path.resolve(flags.out);
const address = flags.url ?? pathToFileURL(out).href;
const isMac = process.platform === 'darwin';

function filesUnder(name) {
	const stats = fs.statSync(path.join(root, name), {throwIfNoEntry: false});
	if (stats?.isDirectory()) {
		return fs.readdirSync(path.join(root, name)).flatMap((child) => filesUnder(`${name}/${child}`));
	}

	return stats ? [name] : [];
}

/** The launcher and the package's files, in the form that Node looks for within itself. */
function makeBlob(scratch) {
	const files = ['package.json', ...manifest.files].flatMap((name) => filesUnder(name));
	const hash = createHash('sha256');
	for (const file of files) {
		hash.update(file).update(fs.readFileSync(path.join(root, file)));
	}

	const [contents, config, output] = ['contents', 'config', 'blob'].map((name) => path.join(scratch, name));
	const id = `executable-${manifest.version}-${hash.digest('hex').slice(0, 12)}`;
	const assets = {contents, ...Object.fromEntries(files.map((file) => [`package/${file}`, file]))};
	const main = 'scripts/executable/launcher.cjs';
	fs.writeFileSync(contents, JSON.stringify({id, bin: manifest.bin.kubedrill, files}));
	fs.writeFileSync(config, JSON.stringify({main, output, assets, disableExperimentalSEAWarning: true}));
	execFileSync(process.execPath, ['--experimental-sea-config', config], {cwd: root, stdio: 'pipe'});
	return fs.readFileSync(output);
}

async function makeExecutable(file, blob) {
	const sign = (...options) => isMac && execFileSync('codesign', [...options, file]);
	fs.rmSync(file, {force: true});
	fs.copyFileSync(process.execPath, file);
	fs.chmodSync(file, 0o755);
	sign('--remove-signature');
	const sentinelFuse = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';
	await inject(file, 'NODE_SEA_BLOB', blob, {sentinelFuse, machoSegmentName: 'NODE_SEA'});
	sign('--sign', '-');
}

async function makeArchive(file, executable) {
	const archive = pack();
	archive.entry({name: 'kubedrill', mode: 0o755}, fs.readFileSync(executable));
	for (const name of ['readme.md', ...filesUnder('integrations')]) {
		archive.entry({name}, fs.readFileSync(path.join(root, name)));
	}

	archive.finalize();
	await pipeline(archive, createGzip(), fs.createWriteStream(file));
}

if (!URL.canParse(address)) {
	console.error(`--url takes a whole address, and "${address}" is not one.`);
	process.exit(2); // eslint-disable-line unicorn/no-process-exit
}

const made = ['kubedrill', archiveName(manifest.version), 'drill.yaml'].map((name) => path.join(out, name));
const [executable, archive, plugin] = made;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'kubedrill-'));
process.once('exit', () => fs.rmSync(scratch, {recursive: true}));
fs.mkdirSync(out, {recursive: true});
await makeExecutable(executable, makeBlob(scratch));
await makeArchive(archive, executable);
fs.writeFileSync(plugin, stringify(krewManifest(manifest, out, address)));
console.log(made.join('\n'));
