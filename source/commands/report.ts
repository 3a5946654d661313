import {access, constants, open, realpath, rm, stat} from 'node:fs/promises';
import {fileError} from '../files/text.ts';

async function tryWriting(path: string): Promise<void> {
	const found = await stat(path).catch(() => undefined);
	// Opening a pipe and closing it would tell its reader that all is written.
	if (found && !found.isFile() && !found.isDirectory()) {
		return access(path, constants.W_OK);
	}

	const file = await open(path, 'a');
	await file.close();
	if (!found) {
		await rm(await realpath(path));
	}
}

/** Fails before long work rather than after it, and leaves every path as it was. */
export async function checkWritable(...paths: Array<string | undefined>): Promise<void> {
	for (const path of paths.filter((path) => path !== undefined)) {
		await tryWriting(path).catch((error: unknown) => {
			throw fileError('write', path, error);
		});
	}
}
