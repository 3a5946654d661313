import {clamp, maxBy, range, sum} from 'es-toolkit';
import {domainOf} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {memoize} from '../../base/memo.ts';
import {compareText} from '../../base/text.ts';
import type {Direction} from '../shell/scene.ts';
import type {Size} from '../text/line.ts';

export const densities = ['cards', 'rows', 'cells'] as const;
export type Density = (typeof densities)[number];

/** The nodes that share a label's value; `value` is undefined for those without the label. */
export type Group = {readonly value: string | undefined; readonly nodes: readonly Node[]};

/** Panels side by side, in bands; in each panel, a grid of equal tiles. */
export type MapLayout = {
	readonly groups: readonly Group[];
	readonly density: Density;
	readonly panelsAcross: number;
	readonly bands: number;
	readonly tilesAcross: number;
	/** As many as a panel shows without scrolling. */
	readonly tilesDown: number;
	readonly tile: Size & {readonly gap: number};
};

type Position = {readonly group: number; readonly index: number};

const narrowestPanel = 26;
const smallestCard = {width: 30, height: 4};
/** A lab keeps its cards even where they shrink to a name and a row of pods. */
export const lab = {nodes: 9, card: {width: 24, height: 2}};
const mostRows = 400;
/** From these widths, a node's pool and version need no line of their own. */
export const wideCard = 56;
const wideRow = 60;

const groupings = memoize((_: readonly Node[]) => new Map<string, Group[]>());

const byValue = (a: Group, b: Group) =>
	Number(a.value === undefined) - Number(b.value === undefined) || compareText(a.value ?? '', b.value ?? '');

export function groupsOf(nodes: readonly Node[], key: string): readonly Group[] {
	const known = groupings(nodes);
	const groups =
		known.get(key) ??
		[...groupBy(nodes, (node) => domainOf(node, key))].map(([value, nodes]) => ({value, nodes})).toSorted(byValue);
	known.set(key, groups);
	return groups;
}

/** How many fit, and at least one. */
const timesIn = (room: number, size: number) => Math.max(1, Math.floor(room / size));

/** Roughly: a narrow card gives one more row to its node, and a workload takes some twenty columns. */
const workloadsHeld = ({width, height}: Size) => (height - (width > wideCard ? 3 : 4)) * timesIn(width + 1, 20);

function tiled(density: Density, most: number, inner: Size, smallest: Size) {
	const grid = (across: number, gap: number, height: number) => ({
		density,
		tilesAcross: across,
		tilesDown: timesIn(inner.height, height),
		tile: {width: Math.floor((inner.width - gap * (across - 1)) / across), height, gap},
	});
	const fewestAcross = (height: number, width: number) =>
		clamp(Math.ceil(most / timesIn(inner.height, height)), 1, timesIn(inner.width, width));

	if (density === 'cards') {
		const cardsAcross = (across: number) => {
			const height = Math.max(smallest.height, Math.floor(inner.height / Math.ceil(most / across)));
			return grid(across, 1, Math.min(inner.height, height));
		};

		// A lab's tall cards can name their pods, so they go side by side before they get short.
		const tallest = cardsAcross(fewestAcross(10, smallest.width));
		const wider = smallest === lab.card ? [] : range(1, tallest.tilesAcross).map((across) => cardsAcross(across));
		const whole = wider.filter(({tilesAcross, tilesDown}) => tilesAcross * tilesDown >= most);
		return maxBy([tallest, ...whole], ({tile}) => workloadsHeld(tile)) ?? tallest;
	}

	if (density === 'rows') {
		// With room to spare, a narrow row takes a second line for what a wide one has on its first.
		return grid(fewestAcross(1, 30), 1, inner.width < wideRow && most * 2 <= inner.height ? 2 : 1);
	}

	const cellWidth = [4, 3, 2].find((width) => most <= Math.floor((inner.width - 1) / width) * inner.height) ?? 1;
	return {...grid(timesIn(inner.width - 1, cellWidth), 0, 1), tile: {width: cellWidth, height: 1, gap: 0}};
}

/** Without a `density`, the most detailed one that suits the number of nodes and the room. */
export function layOut(groups: readonly Group[], size: Size, density?: Density): MapLayout {
	const mostAcross = timesIn(size.width, narrowestPanel);
	const bandsNeeded = Math.ceil(groups.length / mostAcross);
	const bands = clamp(bandsNeeded, 1, timesIn(size.height, 4));
	const panelsAcross = clamp(Math.ceil(groups.length / bands), 1, mostAcross);
	const inner = {
		width: Math.floor(size.width / panelsAcross) - 3,
		height: Math.max(1, Math.floor(size.height / bands) - 2),
	};
	const counts = groups.map((group) => group.nodes.length);
	const most = Math.max(1, ...counts);
	const total = sum(counts);
	const smallest = total <= lab.nodes ? lab.card : smallestCard;
	const cards = tiled('cards', most, inner, smallest);
	const areCardsBest = cards.tilesAcross * cards.tilesDown >= most && cards.tile.height >= smallest.height;
	const dense = total <= mostRows ? 'rows' : 'cells';
	return {groups, panelsAcross, bands, ...tiled(density ?? (areCardsBest ? 'cards' : dense), most, inner, smallest)};
}

/** Where the node is, or the first place if it is not on the map. */
export function positionOf(groups: readonly Group[], name: string | undefined): Position {
	for (const [group, {nodes}] of groups.entries()) {
		const index = nodes.findIndex((node) => node.name === name);
		if (index !== -1) {
			return {group, index};
		}
	}

	return {group: 0, index: 0};
}

export const nodeAt = (groups: readonly Group[], {group, index}: Position): Node | undefined =>
	groups[group]?.nodes[index];

/** Sideways keeps the row. Up and down run on into the next panel, so that either pair of keys reaches every node. */
export function moved({groups, tilesAcross, tilesDown}: MapLayout, from: Position, direction: Direction): Position {
	const lastOf = (group: number) => (groups[group]?.nodes.length ?? 1) - 1;
	const at = (group: number, index: number) =>
		group in groups ? {group, index: clamp(index, 0, lastOf(group))} : from;
	const {group, index} = from;
	const column = index % tilesAcross;
	const rowStart = index - column;
	const moves: Record<Direction, Position> = {
		left: column > 0 ? at(group, index - 1) : at(group - 1, rowStart + tilesAcross - 1),
		right: column < tilesAcross - 1 && index < lastOf(group) ? at(group, index + 1) : at(group + 1, rowStart),
		up: rowStart > 0 ? at(group, index - tilesAcross) : at(group - 1, Infinity),
		down: rowStart + tilesAcross <= lastOf(group) ? at(group, index + tilesAcross) : at(group + 1, 0),
		pageUp: at(group, index - tilesAcross * tilesDown),
		pageDown: at(group, index + tilesAcross * tilesDown),
		first: at(0, 0),
		last: at(groups.length - 1, Infinity),
	};
	return moves[direction];
}
