import {access, constants, open, realpath, rm, stat, writeFile} from 'node:fs/promises';
import process from 'node:process';
import type {Cluster} from '../cluster/cluster.ts';
import {fileError} from '../files/text.ts';
import type {Watched} from '../forecast/types.ts';

/** What an answer is about, and what it rests on. */
export const headingLines = (what: string, {identity}: Cluster): string[] => [
	`${what} on ${identity.mode.toUpperCase()} ${identity.name}`,
	...(identity.basis ? [`Based on ${identity.basis}`] : []),
	'',
];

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

export async function saveText(path: string | undefined, text: () => string): Promise<void> {
	if (path !== undefined) {
		await writeFile(path, text()).catch((error: unknown) => {
			throw fileError('write', path, error);
		});
	}
}

const redrawInterval = 200;

/** Shows how far long work has come, on one line of a terminal that is wiped afterwards. */
export async function withProgress<Result>(
	work: (onProgress: Watched['onProgress']) => Promise<Result>,
): Promise<Result> {
	const {stderr} = process;
	if (!stderr.isTTY) {
		return work(undefined);
	}

	const show = (text: string) => {
		stderr.cursorTo(0);
		stderr.write(text);
		stderr.clearLine(1);
	};

	let shownAt = performance.now();
	try {
		return await work(({phase, done, total}) => {
			if (performance.now() - shownAt > redrawInterval || total < 10) {
				shownAt = performance.now();
				show(`${phase}: ${done} of ${total}`);
			}
		});
	} finally {
		show('');
	}
}
