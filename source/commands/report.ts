import {access, constants, open, realpath, rm, stat} from 'node:fs/promises';
import process from 'node:process';
import {fileError} from '../files/text.ts';
import type {Watched} from '../forecast/types.ts';
import {words} from '../words/commands/forecast.ts';
import {say} from '../words/say.ts';

export {saveReport, saveText} from '../report/save.ts';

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

const redrawInterval = 200;

/** Shows how far long work has come, on one line of a terminal that is wiped afterwards. */
export async function withProgress<Result>(work: (onProgress: Watched['onProgress']) => Promise<Result>) {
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
				show(words.progress(say(phase), done, total));
			}
		});
	} finally {
		show('');
	}
}
