import {pick} from 'es-toolkit';
import {troubleOf} from '../api/trouble.ts';
import {probeTopic, recordedLog} from '../probes/recorded.ts';
import type {ReplayCluster} from '../recording/replay.ts';
import {timeAtZero, timeToRecover} from '../state/readiness.ts';
import type {Move, Note} from '../state/timeline.ts';
import {words} from '../words/report/timeline.ts';
import {words as scenarioWords} from '../words/report/scenario.ts';
import {common} from '../words/report/common.ts';
import {say} from '../words/say.ts';
import {item, table, type Blocks} from './blocks.ts';
import {narrationOf, narrationTopic} from './narration.ts';
import {probesBlock} from './probes.ts';

const seconds = (milliseconds: number) => Math.round(milliseconds / 100) / 10;

function eventOf(entry: Move | Note, start: number) {
	const at = seconds(entry.at - start);
	if (entry.type === 'note') {
		const {type, verb, subject, detail} = entry;
		return {type, seconds: at, verb, subject, detail};
	}

	const {type, pod, cause, from, replacement, readyAt} = entry;
	const readyAfter = readyAt === undefined ? undefined : seconds(readyAt - entry.at);
	const to = replacement?.node;
	const state = replacement && troubleOf(replacement)?.label;
	return {type, seconds: at, pod: pod.key, cause, from, replacement: replacement?.key, to, readyAfter, state};
}

/** Each scenario as it stood at the end. */
function runsIn(replay: ReplayCluster) {
	const snapshots = narrationOf(replay.asides(narrationTopic), 'en');
	return [...new Map(snapshots.map(({progress}) => [progress.id, progress])).values()].map((run) => ({
		...pick(run, ['name', 'title', 'result']),
		steps: run.steps.map((step) => pick(step, ['title', 'say', 'result', 'commands', 'checkpoints'])),
	}));
}

function runBlock({title, steps}: ReturnType<typeof runsIn>[number]) {
	const judged = steps.flatMap(({checkpoints}) => checkpoints).filter(({result}) => result !== 'pending');
	const lines = judged.map(({title, result}) => `${say(title)} (${scenarioWords.results[result]})`);
	return lines.length > 0 && item(title, lines);
}

export function replayReport(replay: ReplayCluster) {
	const {identity, start, end, isComplete, wholeTimeline} = replay;
	return {
		cluster: identity.origin,
		start: new Date(start).toISOString(),
		seconds: seconds(end - start),
		complete: isComplete,
		timeline: wholeTimeline.entries.map((entry) => eventOf(entry, start)),
		probes: recordedLog(replay.asides(probeTopic)).totals,
		runs: runsIn(replay),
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
	const time = `+${common.seconds(event.seconds.toFixed(1))}`;
	const verbOf = (verb: string) => words.verbs.get(verb) ?? verb;
	if (event.type === 'note') {
		return [time, verbOf(event.verb), [event.subject, event.detail].filter(Boolean).join('  ')];
	}

	const destination = event.to ?? (event.replacement ? 'Pending' : words.notReplaced);
	const readiness = event.readyAfter === undefined ? '' : words.readyAfter(event.readyAfter);
	return [
		time,
		verbOf(event.cause),
		`${event.pod}  ${event.from} → ${destination}${event.state ? `, ${event.state}` : readiness}`,
	];
}

export function replayBlocks({
	cluster,
	start,
	seconds,
	timeline,
	probes,
	runs,
}: ReturnType<typeof replayReport>): Blocks {
	const rows = timeline.map((event) => eventRow(event));
	return [
		`${words.replayOf(say(cluster))}  ${start}  ${common.seconds(seconds)}`,
		table([], rows, true),
		probesBlock(probes),
		...runs.map((run) => runBlock(run)),
	];
}
