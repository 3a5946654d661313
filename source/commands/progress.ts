import process from 'node:process';
import {unique} from '../base/collections.ts';
import {plainLine} from '../base/text.ts';
import type {Watched} from '../forecast/types.ts';
import {words} from '../words/commands/forecast.ts';
import {say} from '../words/say.ts';

const redrawInterval = 200;
const mostFound = 5;

/** A line that wrapped could not be wiped by counting lines. */
const unwrapped = (text: string) => `\u001B[?7l${text}\u001B[?7h`;

/** Shows how far long work has come and its first findings, on a few lines of a terminal that are wiped afterwards. */
export async function withProgress<Result>(work: (onProgress: Watched['onProgress']) => Promise<Result>) {
	const {stderr} = process;
	if (!stderr.isTTY) {
		return work(undefined);
	}

	let linesAbove = 0;
	const show = (lines: readonly string[]) => {
		stderr.moveCursor(0, -linesAbove);
		stderr.cursorTo(0);
		stderr.clearScreenDown();
		stderr.write(unwrapped(lines.map((line) => plainLine(line)).join('\n')));
		linesAbove = Math.max(0, lines.length - 1);
	};

	let shownAt = performance.now();
	try {
		return await work(({phase, done, total, found = []}) => {
			if (performance.now() - shownAt > redrawInterval || total < 10) {
				shownAt = performance.now();
				const texts = unique(found.slice(0, mostFound).map(({text}) => say(text)));
				show([...texts, words.progress(say(phase), done, total)]);
			}
		});
	} finally {
		show([]);
	}
}
