// The executable's main script. The program reads its data and starts its threads from files, so this unpacks the
// package once, into the user's cache, and runs it from there.
const {existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync} = require('node:fs');
const {createRequire} = require('node:module');
const os = require('node:os');
const path = require('node:path');
const process = require('node:process');
const {getAsset} = require('node:sea');

const {id, bin, files} = JSON.parse(getAsset('contents', 'utf8'));

/** Each file appears whole, since another run may be reading it. Those that a cleaner has removed come back. */
function unpackInto(folder) {
	for (const file of files) {
		const target = path.join(folder, file);
		if (!existsSync(target)) {
			const draft = `${target}.${os.hostname()}.${process.pid}`;
			mkdirSync(path.dirname(target), {recursive: true, mode: 0o700});
			writeFileSync(draft, new Uint8Array(getAsset(`package/${file}`)));
			renameSync(draft, target);
		}
	}

	return folder;
}

function unpack() {
	try {
		const given = process.env.XDG_CACHE_HOME ?? '';
		const cache = path.isAbsolute(given) ? given : path.join(os.homedir() || '/', '.cache');
		return unpackInto(path.join(cache, 'kubedrill', id));
	} catch {
		// A container may have no home to write to.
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
	createRequire(program)(program);
}
