import {openReplay} from '../recording/index.ts';
import {InputError} from '../base/errors.ts';
import {replayBlocks, replayReport} from '../report/replay.ts';
import {words} from '../words/commands/console.ts';
import {defineCommand} from './command.ts';
import {outputFlags} from './flags.ts';
import {hasTerminal, log, printResult} from './output.ts';
import {tuneForConsole} from './v8-settings.ts';

function parseSpeed(text = '1'): number {
	const speed = Number(text);
	if (speed >= 0.1 && speed <= 1000) {
		return speed;
	}

	throw new InputError(words.badSpeed(text));
}

export default defineCommand({
	usage: ['replay FILE'],
	description: words.replay,
	flags: {speed: {value: 'FACTOR', description: words.speed}, ...outputFlags},
	examples: ['replay drill.jsonl', 'replay drill.jsonl --speed 4', 'replay drill.jsonl -o json'],
	arguments: [1, 1],
	async run({input: [file = ''], flags, signal}) {
		const speed = parseSpeed(flags.speed);
		const replay = await openReplay(file);
		if (!replay.isComplete) {
			log(words.notClosed);
		}

		if (hasTerminal() && flags.output === undefined) {
			const {openConsole} = await import('../console/index.tsx');
			replay.speed = speed;
			replay.isPaused = false;
			tuneForConsole(replay);
			return openConsole({cluster: replay, signal});
		}

		const report = replayReport(replay);
		printResult(flags.output, report, () => replayBlocks(report));
		return 0;
	},
});
