import {access, constants, open, realpath, rm, stat, writeFile} from 'node:fs/promises';
import process from 'node:process';
import {fileError} from '../files/text.ts';
import type {Watched} from '../forecast/types.ts';
import type {Document} from '../report/blocks.ts';
import {words} from '../words/commands/forecast.ts';
import {say} from '../words/say.ts';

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

export async function saveText(path: string | undefined, text: () => string | Promise<string>): Promise<void> {
	if (path !== undefined) {
		await writeFile(path, await text()).catch((error: unknown) => {
			throw fileError('write', path, error);
		});
	}
}

/** Writes a page if the name ends in `.html`, and Markdown otherwise. */
export const saveReport = async (path: string, documents: readonly Document[]) =>
	saveText(path, async () => {
		if (/\.html?$/i.test(path)) {
			const {htmlOf} = await import('../report/html.ts');
			return htmlOf(...documents);
		}

		const {markdownOf} = await import('../report/markdown.ts');
		return markdownOf(...documents);
	});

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
