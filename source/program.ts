import {isAscii} from 'node:buffer';
import {readFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {Script} from 'node:vm';

/** The bundle is one function. Its modules share one `import.meta`. */
type Program = (require: (id: string) => unknown, importMeta: {url: string}) => void;

const programFile = 'program.js';

/** V8 checks its version, its flags and the source's length, but not the patches that Node has made to it. */
export const cacheFile = `program-${process.version}-${process.versions.v8}-${process.platform}-${process.arch}.cache`;

function cacheIn(folder: string): Uint8Array | undefined {
	try {
		return readFileSync(path.join(folder, cacheFile));
	} catch {
		// Another Node built the package.
		return undefined;
	}
}

/** Takes the bytecode that the build left in the folder. V8 compiles whatever that lacks, or everything if it rejects it. */
export function compileProgram(folder: string): {script: Script; run: Program} {
	const bytes = readFileSync(path.join(folder, programFile));
	// The same text, without the milliseconds of decoding it.
	const source = bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
	const script = new Script(source, {filename: programFile, cachedData: cacheIn(folder)});
	return {script, run: script.runInThisContext() as Program};
}
