import {mapValues, pick, sumBy, uniq} from 'es-toolkit';
import type {Resources} from '../api/quantity.ts';
import {groupBy} from '../base/collections.ts';
import {scopes, type Scope, type Survival} from '../capacity/losses.ts';
import type {Headroom, Unplaced} from '../capacity/outlook.ts';
import type {Afterwards, Resize} from '../capacity/resize.ts';
import type {Count, Counts, Smallest} from '../capacity/smallest.ts';
import {common} from '../words/report/common.ts';
import {words as forecastWords} from '../words/report/forecast.ts';
import {words} from '../words/report/resize.ts';
import {titleOf} from './audit.ts';
import {item, section, table, type Block, type Blocks} from './blocks.ts';
import {forecastJson} from './forecast-json.ts';
import {forecastBlocks} from './forecast.ts';

const units: Readonly<Record<string, {readonly of: number; readonly suffix: string; readonly noun: string}>> = {
	cpu: {of: 1000, suffix: '', noun: ' CPU'},
	memory: {of: 2 ** 30, suffix: 'Gi', noun: ''},
	pods: {of: 1, suffix: '', noun: ' pods'},
};

const amountOf = (resources: Resources, name: string) =>
	`${Number(((resources[name] ?? 0) / units[name]!.of).toFixed(1))}${units[name]!.suffix}`;

const sizeOf = (size: Resources = {}) =>
	Object.entries(units)
		.flatMap(([name, {noun}]) => (name in size ? amountOf(size, name) + noun : []))
		.join(', ');

export const resizeTitle = (pool: string, {options: {nodes, count, size}}: Resize): string =>
	words.title(pool, nodes.length, count, sizeOf(size));

const podsIn = (unplaced: readonly Unplaced[]) => sumBy(unplaced, ({pods}) => pods);

const unplacedLines = (unplaced: readonly Unplaced[]): Blocks =>
	[...groupBy(unplaced, ({cause}) => cause)].map(([cause, own]) =>
		forecastWords.labelled(
			titleOf(cause),
			forecastWords.listed(own.map(({workload, pods}) => `${workload} (${pods})`)),
		),
	);

function headroomRow({zone, nodes}: Headroom, now: Headroom | undefined): string[] {
	const share = ({free, allocatable}: Headroom, name: string) => {
		const percent = Math.floor((100 * free[name]!) / Math.max(1, allocatable[name]!));
		return words.share(amountOf(free, name), amountOf(allocatable, name), percent);
	};

	const shares = Object.keys(units).map((name) => (now ? share(now, name) : '-'));
	return [zone ?? '-', `${nodes} → ${now?.nodes ?? 0}`, ...shares];
}

function survivalBlock(scope: Scope, {survives, verdict, tried, fatal, unplaced, atAnySize, risks}: Survival): Block {
	const stranded = atAnySize.map(({workload}) => workload);
	if (!survives) {
		const lines = [...unplacedLines(unplaced), stranded.length > 0 && words.alsoAtAnySize(stranded)];
		return item(words.fails[scope](fatal, tried, podsIn(unplaced)), lines, 'bad');
	}

	const details = [
		stranded.length > 0 && words.atAnySize(stranded),
		verdict !== 'safe' && words.otherHarm(common.verdicts[verdict], uniq(risks.map(({cause}) => cause))),
	];
	return item(words.survives[scope], details, verdict === 'safe' ? 'good' : 'warning');
}

function afterwardsBlocks(before: readonly Headroom[], afterwards: Afterwards): Blocks {
	const {unplaced, headroom} = afterwards;
	const rowOf = (old: Headroom) =>
		headroomRow(
			old,
			headroom.find(({zone}) => zone === old.zone),
		);
	return [
		unplaced.length > 0
			? item(words.overflows(podsIn(unplaced)), unplacedLines(unplaced), 'bad')
			: item(words.fits, [], 'good'),
		table(words.headroomColumns, before.map(rowOf)),
		...scopes.map((scope) => unplaced.length === 0 && afterwards[scope] && survivalBlock(scope, afterwards[scope])),
	];
}

/** The verdict of the way there, then the pool as it ends. Pods that simply move are left to the JSON. */
export function resizeBlocks({forecast, added, removed, before, afterwards, atMaximum}: Resize): Blocks {
	const [first] = added;
	return [
		forecastBlocks(forecast)[0],
		'',
		first && words.adds(added.length, sizeOf(first.model.allocatable)),
		removed.length > 0 ? words.removes(removed) : !first && words.unchanged,
		section(forecast.verdict === 'blocked' ? words.asIfLetGo : words.afterwards, [
			...afterwardsBlocks(before, afterwards),
			!atMaximum && words.noAutoscaler,
		]),
		atMaximum && section(words.atMaximum(atMaximum.scales.length), afterwardsBlocks(before, atMaximum)),
	];
}

export function smallestBlock({before}: Resize, smallest: Smallest): Block {
	const {safe, atMaximum, mostTried} = smallest;
	const cell = (count: Count) => (count === 'none' ? words.none(mostTried) : String(count ?? words.notSought));
	const aims = ['fits', 'survivesNode', ...(before.some(({zone}) => zone) ? (['survivesZone'] as const) : [])] as const;
	const rows = aims.map((aim) => [words.aims[aim], cell(smallest[aim]), cell(atMaximum?.[aim])]);
	const shown = [[words.aims.safe, cell(safe), ''], ...rows].map((row) => row.slice(0, atMaximum ? 3 : 2));
	return section(words.smallest, [table(words.countColumns.slice(0, atMaximum ? 3 : 2), shown, !atMaximum)]);
}

const survivalJson = (survival: Survival | undefined) =>
	survival && {
		...pick(survival, ['survives', 'verdict', 'fatal', 'unplaced', 'atAnySize']),
		reasons: survival.risks.map(({verdict, cause, workload, text}) => ({
			verdict,
			cause,
			workload: workload || undefined,
			text,
		})),
	};

const numberOf = (count: Count) => (count === 'none' ? undefined : count);

const afterwardsJson = ({unplaced, headroom, node, zone}: Afterwards, counts: Counts) => ({
	fits: unplaced.length === 0,
	unplaced,
	headroom,
	nodeLoss: survivalJson(node),
	zoneLoss: survivalJson(zone),
	fewest: mapValues(pick(counts, ['fits', 'survivesNode', 'survivesZone']), numberOf),
});

export const resizeJson = ({forecast, options, added, removed, afterwards, atMaximum}: Resize, smallest: Smallest) => ({
	...forecastJson(forecast),
	nodes: {before: options.nodes.length, after: options.count, added: added.map(({name}) => name), removed},
	smallestSafe: numberOf(smallest.safe),
	...afterwardsJson(afterwards, smallest),
	atMaximum: atMaximum && {
		replicas: Object.fromEntries(atMaximum.scales.map(({workload, replicas}) => [workload, replicas])),
		...afterwardsJson(atMaximum, smallest.atMaximum!),
	},
});
