import {openReplay, type ReplayCluster} from '../recording/index.ts';
import {InputError} from '../base/errors.ts';
import {timeAtZero, timeToRecover} from '../state/readiness.ts';
import type {Move, Note} from '../state/timeline.ts';
import {tableLines} from '../report/columns.ts';
import {defineCommand} from './command.ts';
import {outputFlags} from './flags.ts';
import {hasTerminal, log, printResult} from './output.ts';

const seconds = (milliseconds: number) => Math.round(milliseconds / 100) / 10;

function eventOf(entry: Move | Note, start: number) {
	const at = seconds(entry.at - start);
	if (entry.type === 'note') {
		const {type, verb, subject, detail} = entry;
		return {type, seconds: at, verb, subject, detail};
	}

	const {type, pod, cause, from, replacement, readyAt} = entry;
	const readyAfter = readyAt === undefined ? undefined : seconds(readyAt - entry.at);
	return {
		type,
		seconds: at,
		pod: pod.key,
		cause,
		from,
		replacement: replacement?.key,
		to: replacement?.node,
		readyAfter,
	};
}

function reportOf({identity, start, end, isComplete, wholeTimeline}: ReplayCluster) {
	return {
		cluster: identity.origin,
		start: new Date(start).toISOString(),
		seconds: seconds(end - start),
		complete: isComplete,
		timeline: wholeTimeline.entries.map((entry) => eventOf(entry, start)),
		workloads: [...wholeTimeline.readiness.values()].map((readiness) => {
			const recovery = timeToRecover(readiness);
			return {
				workload: readiness.workload,
				initialReady: readiness.initial,
				minReady: readiness.lowest,
				finalReady: readiness.current,
				secondsAtZero: seconds(timeAtZero(readiness, end)),
				secondsToRecover: recovery === undefined ? undefined : seconds(recovery),
			};
		}),
	};
}

function eventRow(event: ReturnType<typeof eventOf>): string[] {
	const time = `+${event.seconds.toFixed(1)}s`;
	if (event.type === 'note') {
		return [time, event.verb, [event.subject, event.detail].filter(Boolean).join('  ')];
	}

	const destination = event.to ?? (event.replacement ? 'Pending' : 'not replaced');
	const readiness = event.readyAfter === undefined ? '' : `, ready after ${event.readyAfter}s`;
	return [time, event.cause, `${event.pod}  ${event.from} → ${destination}${readiness}`];
}

function parseSpeed(text = '1'): number {
	const speed = Number(text);
	if (speed >= 0.1 && speed <= 1000) {
		return speed;
	}

	throw new InputError(`--speed takes a number from 0.1 to 1000, and "${text}" is not one.`);
}

export default defineCommand({
	usage: ['replay FILE'],
	description: 'Plays back a recording made with --record: in the console on a terminal, as a timeline otherwise.',
	flags: {speed: {value: 'FACTOR', description: 'Play this many times faster (default: 1)'}, ...outputFlags},
	examples: ['replay drill.jsonl', 'replay drill.jsonl --speed 4', 'replay drill.jsonl -o json'],
	arguments: [1, 1],
	async run({input: [file = ''], flags, signal}) {
		const speed = parseSpeed(flags.speed);
		const replay = await openReplay(file);
		if (!replay.isComplete) {
			log('The recording was not closed: it ends at its last whole line.');
		}

		if (hasTerminal() && flags.output === undefined) {
			const {openConsole} = await import('../console/index.tsx');
			replay.speed = speed;
			replay.isPaused = false;
			return openConsole({cluster: replay, signal});
		}

		const report = reportOf(replay);
		printResult(flags.output, report, () => [
			`REPLAY of ${report.cluster}  ${report.start}  ${report.seconds}s`,
			...tableLines(report.timeline.map((event) => eventRow(event))),
		]);
		return 0;
	},
});
