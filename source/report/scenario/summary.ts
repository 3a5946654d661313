import {splitWorkloadId} from '../../api/kinds.ts';
import {memoize} from '../../base/memo.ts';
import {isMessage} from '../../base/message.ts';
import {plainLine} from '../../base/text.ts';
import type {Checkpoint, RunProgress, StepProgress, WorkloadSummary} from '../../scenario/progress.ts';
import {words} from '../../words/report/scenario.ts';
import {adviceOf, say} from '../../words/say.ts';
import {item, marked, type Blocks} from '../blocks.ts';
import {probeItems} from '../probes.ts';
import {explanationBlocks} from '../why.ts';
import {scoresTable} from './scores.ts';

// The console draws it in every frame, and it goes through every node.
const explained = memoize(explanationBlocks);

/** What a step had to tell. */
export const outputBlocks = ({output, explanation}: StepProgress): Blocks => [
	...output.map((text) => plainLine(say(text))),
	...(explanation ? explained(explanation) : []),
];

/** Why a run did not pass, and the next thing to try. */
export const failureOf = ({reason, hint}: RunProgress): Array<string | undefined> =>
	reason === undefined ? [] : [say(reason), adviceOf({text: reason, hint})];

/** A workload's name, pods moved, lowest ready count, time at zero and time to recover. */
export function workloadCells(row: WorkloadSummary, namespace: string) {
	const {workload, moved, lowestReady, desired, secondsAtZero, secondsToRecover} = row;
	return [
		workload.startsWith(`${namespace}/`) ? splitWorkloadId(workload).name : workload,
		String(moved),
		`${lowestReady}/${desired}`,
		words.seconds(secondsAtZero),
		secondsToRecover === undefined ? words.notRecovered : words.seconds(secondsToRecover),
	] as const;
}

/** The claims on probes that nothing was asked for. */
export const uncheckedIn = ({steps, invariants}: RunProgress): Checkpoint[] =>
	[...invariants, ...steps.flatMap(({checkpoints}) => checkpoints)].filter(
		({saw}) => isMessage(saw) && (saw.code === 'saw-probe-simulated' || saw.code === 'saw-probe-none'),
	);

export const probeBlocks = (run: RunProgress): Blocks => [
	...probeItems(run.probes),
	...uncheckedIn(run).map(({title, saw}) => marked('doubt', plainLine(`${say(title)} (${say(saw)})`))),
];

/** How a run ended, what it moved and what it left. */
export function summaryBlocks(run: RunProgress): Blocks {
	const {name, result = 'running', seconds, summary, leftovers, undoCommand} = run;
	const [reason, hint] = failureOf(run);
	const ending = words.ended(name, words.results[result], words.seconds(seconds), reason);
	const workloads = summary.map((row) => {
		const [name, , lowest, atZero, time] = workloadCells(row, run.namespace);
		const recovery = row.secondsToRecover === undefined ? time : words.recovered(time);
		return words.suffered(name, row.moved, lowest, [atZero, recovery]);
	});
	const left = leftovers.map((text) => plainLine(say(text)));
	return [
		item([ending, hint].filter(Boolean).join('\n'), [...workloads, ...probeBlocks(run), scoresTable(run.scores)]),
		left.length > 0 && item(words.left, left),
		undoCommand && words.removal(undoCommand),
	];
}
