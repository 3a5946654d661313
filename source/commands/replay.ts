import {stat} from 'node:fs/promises';
import {plainLine} from '../base/text.ts';
import {openReplay} from '../recording/index.ts';
import {InputError} from '../base/errors.ts';
import {replayBlocks, replayReport} from '../report/replay.ts';
import {saveText} from '../report/save.ts';
import {words} from '../words/commands/console.ts';
import {defineCommand} from './command.ts';
import {outputFlags} from './flags.ts';
import {hasTerminal, log, printResult} from './output.ts';
import {checkWritable} from './report.ts';
import {tuneForConsole} from './v8-settings.ts';

function parseSpeed(text = '1'): number {
	const speed = Number(text);
	if (speed >= 0.1 && speed <= 1000) {
		return speed;
	}

	throw new InputError(words.badSpeed(text));
}

function parseSize({size, cast}: {size?: string; cast?: string}) {
	const [width = 0, height = 0] =
		/^(\d+)[x×](\d+)$/
			.exec(size ?? '120x35')
			?.slice(1)
			.map(Number) ?? [];
	if (size !== undefined && cast === undefined) {
		throw new InputError(words.sizeAlone);
	}

	if (width < 40 || width > 400 || height < 12 || height > 200) {
		throw new InputError(words.badSize(size ?? ''));
	}

	return {width, height};
}

/** A recording cannot be made again, so a slip of the keyboard must not write over one. */
async function checkTarget(path: string): Promise<void> {
	const found = await stat(path).catch(() => undefined);
	if (found?.isFile() && (await openReplay(path).catch(() => undefined))) {
		throw new InputError(words.castOverRecording(plainLine(path)));
	}

	await checkWritable(path);
}

export default defineCommand({
	usage: ['replay FILE'],
	description: words.replay,
	flags: {
		speed: {value: 'FACTOR', description: words.speed},
		cast: {value: 'FILE', description: words.cast},
		size: {value: 'COLUMNSxROWS', description: words.size},
		...outputFlags,
	},
	examples: [
		'replay drill.jsonl',
		'replay drill.jsonl --speed 4',
		'replay drill.jsonl -o json',
		'replay drill.jsonl --cast drill.cast',
	],
	arguments: [1, 1],
	async run({input: [file = ''], flags, signal}) {
		const speed = parseSpeed(flags.speed);
		const size = parseSize(flags);
		const replay = await openReplay(file);
		replay.speed = speed;
		if (!replay.isComplete) {
			log(words.notClosed);
		}

		if (flags.cast !== undefined) {
			await checkTarget(flags.cast);
			const {castOf} = await import('../console/cast.tsx');
			await saveText(flags.cast, async () => castOf(replay, size, signal));
			log(words.castWritten(plainLine(flags.cast)));
			if (flags.output === undefined) {
				return 0;
			}
		}

		if (hasTerminal() && flags.output === undefined) {
			const {openConsole} = await import('../console/index.tsx');
			replay.isPaused = false;
			tuneForConsole(replay);
			return openConsole({cluster: replay, signal});
		}

		const report = replayReport(replay);
		printResult(flags.output, report, () => replayBlocks(report));
		return 0;
	},
});
