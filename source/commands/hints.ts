import process from 'node:process';
import {createInterface, type Interface} from 'node:readline';
import {message} from '../base/message.ts';
import type {RunProgress} from '../scenario/progress.ts';
import {say} from '../words/say.ts';
import {log} from './output.ts';

/** Without the console, each line of input asks an open challenge for a hint. Returns a listener for a run's progress. */
export function hintsOnEnter(): (progress: RunProgress) => void {
	let reader: Interface | undefined;
	return ({steps, current}) => {
		const {askHint, hints = [], hintCount = 0} = steps[current]?.challenge ?? {};
		// Only on a live cluster has it a command to look with, and anyone to wait for.
		const isLive = steps[current]?.commands.length !== 0;
		// With its log sent elsewhere it may be a background job, which reading the terminal would stop.
		const mayRead = isLive && (!process.stdin.isTTY || process.stderr.isTTY);
		if (!askHint || hints.length === hintCount) {
			reader?.removeAllListeners('line').close();
			reader = undefined;
		} else if (!reader && mayRead) {
			log(`    ${say(message('challenge-enter'))}`);
			reader = createInterface({input: process.stdin, terminal: false}).on('line', askHint);
		}
	};
}
