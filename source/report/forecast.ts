import {tally} from '../base/collections.ts';
import type {Identity} from '../cluster/cluster.ts';
import type {Fate, Fix, Forecast, Risk} from '../forecast/types.ts';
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

const fates: readonly Fate[] = ['blocked', 'lost', 'stuck', 'pending', 'moved', 'stays'];
const mostRows = 40;

export const worstPodsFirst = ({pods}: Forecast) =>
	pods.toSorted((a, b) => fates.indexOf(a.fate) - fates.indexOf(b.fate));

export const changingWorkloads = ({workloads}: Forecast) =>
	workloads.filter(({initialReady, minReady, finalReady}) => minReady !== initialReady || finalReady !== initialReady);

/** What the verdict means, and how many pods meet each fate. */
export function summaryOf(forecast: Forecast): string {
	const byFate = [...tally(worstPodsFirst(forecast), ({fate}) => fate)];
	const counts = byFate.map(([fate, count]) => words.counts(count, words.fates[fate]));
	return `${words.meanings[forecast.verdict]}. ${words.pods(forecast.pods.length, counts.join(', '))}`;
}

export const riskBlocks = (risks: readonly Risk[]): Block[] =>
	risks.map(({verdict, text}) => marked(verdict === 'unknown' ? 'doubt' : 'bad', say(text)));

const shortened = <Item>(items: readonly Item[], blocksOf: (shown: Item[]) => Blocks): Blocks => [
	...blocksOf(items.slice(0, mostRows)),
	items.length > mostRows && words.more(items.length - mostRows),
];

const podTable = (pods: Forecast['pods']): Blocks => {
	const rows = pods.map(({pod, fate, from = '', to, reason}) => [
		words.fates[fate],
		pod,
		to === undefined ? from : `${from} → ${to}`.trim(),
		say(reason),
	]);
	return [table(words.podColumns, rows, true)];
};

const readyTable = (workloads: Forecast['workloads']): Blocks => {
	const rows = workloads.map(({workload, desired, initialReady, minReady, finalReady}) => [
		workload,
		words.readiness(initialReady, minReady, finalReady, desired),
	]);
	return [table(['Workload', words.readyPods], rows, true)];
};

/** The verdict and its reasons first. */
export const forecastBlocks = (forecast: Forecast): Blocks => [
	item(words.labelled(common.verdicts[forecast.verdict].toUpperCase(), summaryOf(forecast)), [
		...shortened(forecast.risks, riskBlocks),
		...forecast.notes.map((note) => words.labelled(words.note, say(note))),
	]),
	section(words.destinations, shortened(worstPodsFirst(forecast), podTable)),
	section(words.readyPods, shortened(changingWorkloads(forecast), readyTable)),
];

export const fixBlocks = (fixes: ReadonlyArray<Pick<Fix, 'title' | 'commands'>>): Blocks =>
	fixes.map(({title, commands}) =>
		item(
			words.labelled(words.fix, say(title)),
			commands.map((text) => command(text)),
		),
	);

// Until their callers draw blocks.
const oldSection = (title: string, lines: readonly string[]) => (lines.length > 0 ? ['', title, ...lines] : []);
export {oldSection as section};
