// The executable's main script. The program reads its data and starts its threads from files, so this unpacks the
// package once, into the user's cache, and runs it from there.
const {mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync} = require('node:fs');
const Module = require('node:module');
const os = require('node:os');
const path = require('node:path');
const process = require('node:process');
const {getAsset, getRawAsset} = require('node:sea');

const {id, bin, files} = JSON.parse(getAsset('contents', 'utf8'));

/** Each file appears whole, since another run may be reading it. One that was removed or cut short comes back. */
function unpackInto(folder) {
	for (const file of files) {
		const target = path.join(folder, file);
		const bytes = new Uint8Array(getRawAsset(`package/${file}`));
		if (statSync(target, {throwIfNoEntry: false})?.size !== bytes.length) {
			const draft = `${target}.${os.hostname()}.${process.pid}`;
			mkdirSync(path.dirname(target), {recursive: true, mode: 0o700});
			writeFileSync(draft, bytes);
			renameSync(draft, target);
		}
	}

	return folder;
}

/** Whoever else could write there would choose the code that runs with the user's credentials. */
function ownFolder(folder) {
	mkdirSync(folder, {recursive: true, mode: 0o700});
	const {uid, mode} = statSync(folder);
	// eslint-disable-next-line no-bitwise
	if (process.getuid && (uid !== process.getuid() || mode & 0o022)) {
		throw new Error(`${folder} is shared.`);
	}

	return folder;
}

function unpack() {
	try {
		const given = process.env.XDG_CACHE_HOME ?? '';
		const cache = path.isAbsolute(given) ? given : path.join(os.homedir() || '/', '.cache');
		return unpackInto(path.join(ownFolder(path.join(ownFolder(cache), 'kubedrill')), id));
	} catch {
		// A container may have no home to write to, or a shared one.
		const folder = mkdtempSync(path.join(os.tmpdir(), 'kubedrill-'));
		process.once('exit', () => rmSync(folder, {recursive: true, force: true}));
		return unpackInto(folder);
	}
}

let program;
try {
	program = path.join(unpack(), bin);
} catch (error) {
	console.error(`kubedrill cannot unpack itself: ${error.message}\nSet XDG_CACHE_HOME or TMPDIR to a writable folder.`);
	process.exitCode = 2;
}

if (program) {
	// The name that it was called by says whether kubectl is asking for completions.
	process.argv[1] = process.argv0;
	// A library tries an optional module, which Node would seek in every folder above, /tmp/node_modules included.
	Module._nodeModulePaths = () => [];
	Module.createRequire(program)(program);
}
