import {splitWorkloadId, workloadId} from '../api/kinds.ts';
import {tally} from '../base/collections.ts';
import {isMessage, message} from '../base/message.ts';
import type {Identity} from '../cluster/cluster.ts';
import type {Forecast, Offer, Patch, PodForecast, Reverter, Risk, WorkloadForecast} from '../forecast/types.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {command, item, marked, section, table, type Block, type Blocks} from './blocks.ts';

/** What an answer is about, and what it rests on. The first line is the title of its Markdown. */
export const headingBlocks = (what: string, {identity}: {readonly identity: Identity}): [string, ...Blocks] => [
	words.heading(what, common.modes[identity.mode], identity.name),
	identity.basis && common.basedOn(say(identity.basis)),
	'',
];

const fates = ['blocked', 'lost', 'stuck', 'stopped', 'pending', 'deleted', 'moved', 'created', 'stays'] as const;
const mostRows = 40;

/** A pod's fate as people are told it, which is finer than JSON's. */
export type ToldPod = Omit<PodForecast, 'fate'> & {readonly fate: (typeof fates)[number]};

/** A new pod has not moved, and a DaemonSet's is back as soon as its node will have it. */
export function toldFate({fate, from, workload, reason}: PodForecast): ToldPod['fate'] {
	if (fate === 'moved' && from === undefined) {
		return 'created';
	}

	const isUnreplaced = fate === 'lost' && isMessage(reason) && reason.code === 'replacement-none';
	return isUnreplaced && splitWorkloadId(workload).kind === 'DaemonSet' ? 'stopped' : fate;
}

export const worstPodsFirst = ({pods, deletedPods = []}: Forecast): ToldPod[] =>
	[
		...pods.map((pod) => ({...pod, fate: toldFate(pod)})),
		...deletedPods.map((pod) => ({...pod, fate: 'deleted' as const, to: undefined, reason: message('pod-unwanted')})),
	].toSorted((a, b) => fates.indexOf(a.fate) - fates.indexOf(b.fate));

export const changingWorkloads = ({workloads}: Forecast) =>
	workloads.filter(({initialReady, minReady, finalReady}) => minReady !== initialReady || finalReady !== initialReady);

/** What the verdict means, and how many pods meet each fate. */
export function summaryOf(forecast: Forecast): string {
	const pods = worstPodsFirst(forecast);
	const byFate = [...tally(pods, ({fate}) => fate)];
	const counts = byFate.map(([fate, count]) => words.counts(count, words.fates[fate]));
	const blocks = forecast.risks.filter(({verdict}) => verdict === 'blocked');
	const isLate = blocks.length > 0 && blocks.every(({cause}) => cause === 'timeout');
	const isTidying = forecast.verdict === 'safe' && pods.some(({fate}) => fate === 'deleted');
	const meaning = isTidying ? words.safeWithDeleted : words.meanings[forecast.verdict];
	return `${isLate ? say(message('times-out')) : meaning}. ${words.pods(pods.length, counts.join(', '))}`;
}

export const riskBlocks = (risks: readonly Risk[]): Block[] =>
	risks.map(({verdict, text}) => marked(verdict === 'unknown' ? 'doubt' : 'bad', say(text)));

const shortened = <Item>(items: readonly Item[], blocksOf: (shown: Item[]) => Blocks): Blocks => [
	...blocksOf(items.slice(0, mostRows)),
	items.length > mostRows && words.more(items.length - mostRows),
];

const podRow = ({pod, fate, from = '', to, reason}: ToldPod) =>
	[words.fates[fate], pod, to === undefined ? from : `${from} → ${to}`.trim(), say(reason)] as const;

function readyRow({workload, desired, initialReady, minReady, finalReady, secondsAtZero}: WorkloadForecast) {
	const counts = words.readiness(initialReady, minReady, finalReady, desired);
	return [workload, secondsAtZero ? say(message('with-time-at-zero', counts, secondsAtZero * 1000)) : counts] as const;
}

/** What never completes has no duration. */
const timeLine = ({verdict, seconds, times}: Forecast) =>
	verdict !== 'blocked' && seconds > 0 && say(message('takes', seconds * 1000, times));

function shortTable<Item>(header: string[], items: readonly Item[], rowOf: (item: Item) => readonly string[]): Blocks {
	return shortened(items, (shown) => [table(header, shown.map(rowOf), true)]);
}

/** The verdict and its reasons first. */
export const forecastBlocks = (forecast: Forecast): Blocks => [
	item(words.labelled(common.verdicts[forecast.verdict].toUpperCase(), summaryOf(forecast)), [
		...shortened(forecast.risks, riskBlocks),
		timeLine(forecast),
		...forecast.notes.map((note) => words.labelled(words.note, say(note))),
	]),
	section(words.destinations, shortTable(words.podColumns, worstPodsFirst(forecast), podRow)),
	section(words.readyPods, shortTable(['Workload', words.readyPods], changingWorkloads(forecast), readyRow)),
];

function revertLine({tool, name, object}: Reverter, patches: readonly Patch[]): string {
	const own = patches.filter(
		({kind, metadata}) => workloadId(metadata.namespace ?? '', kind, metadata.name ?? '') === object,
	);
	const specs = own.flatMap(({spec}) => (spec === undefined ? [] : JSON.stringify({spec})));
	return `${words.reverts(tool, name)} ${specs.length > 0 ? words.patchSource(specs.join(' ')) : words.deleteSource}`;
}

/** What a fix costs, and who would undo it. */
export const caveatsOf = ({costs, revertedBy, patches}: Offer): string[] => [
	...(costs.length > 0 ? [words.labelled(words.cost, `${costs.map((cost) => say(cost)).join(words.semicolon)}.`)] : []),
	...revertedBy.map((reverter) => revertLine(reverter, patches)),
];

export const fixBlocks = (fixes: readonly Offer[]): Blocks =>
	fixes.map((fix) =>
		item(words.labelled(words.fix, say(fix.title)), [...fix.commands.map(command), ...caveatsOf(fix)]),
	);
