import {rolesOf} from '../../api/nodes.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {memoize, memoizePair} from '../../base/memo.ts';
import {words} from '../../words/console/map.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {
	buildOf,
	cursor,
	isHealthyMark,
	markOf,
	nodeLooks,
	nodeName,
	remarksOn,
	shareIn,
	shareOf,
	taintsOf,
} from '../looks/node.ts';
import type {Scene} from '../shell/scene.ts';
import {apart, fitted, joined, line, lineWidth, styled, type Line, type Size, type Style} from '../text/line.ts';
import {accent, bold, faint, gauge, level, loadColour, markLabel, percent, selection} from '../text/theme.ts';
import {labelKeysFor, labelsOn} from './labels.ts';
import {lab, wideCard} from './layout.ts';
import {namedPods, podsByWorkload, podStrip} from './pods.ts';

const block = (share: number) => styled(level(share), {colour: loadColour(share)});

function gauges(node: Node, {state}: Scene, width: number): Line {
	const barWidth = Math.min(16, Math.floor((width - 18) / 2));
	const bar = (share: number) => (barWidth >= 4 ? gauge(share, barWidth) : barWidth >= 1 && block(share));
	const one = (label: string, share: number) => joined([faint(label), bar(share), percent(share).padEnd(4)], ' ');
	const both = line(one('cpu', shareOf(state, node, 'cpu')), ' ', one(words.memory, shareOf(state, node, 'memory')));
	return line(both.slice(0, -1), both.at(-1)?.text.trimEnd());
}

function title(node: Node, scene: Scene, {isSelected, build}: {isSelected: boolean; build: Line}, width: number): Line {
	const mark = markOf(node, scene);
	const status = styled(mark.text, {colour: mark.colour, isBold: !isHealthyMark(mark)});
	const room = width - lineWidth(status) - 1;
	const name = nodeName(node, scene, isSelected, room);
	const roles = faint(rolesOf(node).join(','));
	const starts = [[roles, build], [build], [roles]].map((notes) =>
		joined([name, ...notes.filter((note) => lineWidth(note) > 0)], ' '),
	);
	return apart(starts.find((start) => lineWidth(start) <= room) ?? name, status, width);
}

/** The title, then the gauges, pool and version as far as `spare` rows hold them. A lesson has no use for the last two. */
function heading(
	node: Node,
	scene: Scene,
	isSelected: boolean,
	{width, spare}: {width: number; spare: number},
): Line[] {
	const build = scene.spotlight === undefined ? buildOf(node) : [];
	const bars = gauges(node, scene, width >= wideCard ? width - 24 : width);
	const titled = (build: Line = []) => title(node, scene, {isSelected, build}, width);
	if (spare > 0 && (build.length === 0 || lineWidth(bars) + lineWidth(build) < width)) {
		return [titled(), apart(bars, build, width)];
	}

	// A second row is not worth one of the last rows of pods. A lab's nodes are all alike, and do without.
	return spare > 2
		? [titled(), bars, build]
		: [titled(scene.state.count('Node') > lab.nodes ? build : []), ...(spare > 0 ? [bars] : [])];
}

/** The cards of the nodes on screen. Pods are named on all of them, or on none. */
export function cards(nodes: readonly Node[], scene: Scene, selected: Node | undefined, size: Size): Map<Node, Line[]> {
	const width = size.width - 1;
	const {height} = size;
	const keys = labelKeysFor(nodes, scene);
	const drafts = nodes.map((node) => {
		const labels = labelsOn(node, keys, width);
		const remarks = height > 2 ? remarksOn(node, labels, width, Math.floor((height - 1) / 2)) : [];
		// On a short card the pods matter more than the gauges.
		const spare = height - remarks.length - (scene.spotlight ? 5 : 3);
		const top = [...heading(node, scene, node === selected, {width, spare}), ...remarks];
		const room = {width, height: Math.max(0, height - top.length)};
		return {node, top, room, named: room.height > 0 ? namedPods(node, scene, room) : undefined};
	});
	const areNamed = drafts.every(({named}) => named);
	const rowsOf = ({node, top, room, named}: (typeof drafts)[number]) => {
		const pods = areNamed && named ? named : podsByWorkload(node, scene, room);
		return [...top, ...pods].map((row, index) => line(cursor(index === 0 && node === selected), row));
	};

	return new Map(drafts.map((draft) => [draft.node, rowsOf(draft)]));
}

function load(node: Node, scene: Scene, resource: 'cpu' | 'memory', isWide: boolean): Line {
	const share = shareOf(scene.state, node, resource);
	return line(block(share), isWide && faint(percent(share).padStart(4)));
}

type RowRoom = {
	readonly width: number;
	readonly nameWidth: number;
	readonly nameRoom: number;
	readonly buildWidth: number;
};

/** The columns that line these nodes' rows up. */
export function rowRoom(nodes: readonly Node[], {state, marked}: Scene, {width, height}: Size): RowRoom {
	const most = width - 11;
	const star = Number(marked.size > 0);
	const nameWidth = Math.max(0, ...nodes.map(({name}) => shortNodeName(state, name, most - star).length)) + star;
	const buildWidth =
		height === 1 && width - nameWidth > 36 ? Math.max(0, ...nodes.map((node) => lineWidth(buildOf(node)))) : 0;
	return {width, nameWidth, nameRoom: most - star, buildWidth: width - nameWidth - buildWidth >= 30 ? buildWidth : 0};
}

/** One node on one line: its state, name, requested CPU and memory, and pods. */
export function row(node: Node, scene: Scene, isSelected: boolean, room: RowRoom): Line {
	const mark = markOf(node, scene);
	const {nameWidth, nameRoom} = room;
	const isWide = room.width - nameWidth - room.buildWidth >= 36;
	const start = line(
		cursor(isSelected),
		styled(`${mark.glyph} `, {colour: mark.colour}),
		fitted(nodeName(node, scene, isSelected, nameRoom + Number(scene.marked.has(node.name))), nameWidth + 1),
		joined([load(node, scene, 'cpu', isWide), load(node, scene, 'memory', isWide)], ' '),
		faint(String(scene.filter.podsOn(scene.state, node.name).length).padStart(3)),
		' ',
	);
	const remark = isWide && !isHealthyMark(mark) && styled(`${mark.text} `, {colour: mark.colour});
	const used = line(start, room.buildWidth > 0 && fitted(buildOf(node), room.buildWidth + 1), remark);
	return line(used, room.width - lineWidth(used) > 2 && podStrip(node, scene, room.width - lineWidth(used)));
}

const isStirred = memoize((pods: readonly Pod[]) => pods.some((pod) => !isHealthy(pod)));

/** A thousand cells are drawn at every key, and few have changed. They are one to three columns wide. */
const loadCells = memoizePair((node: Node, pods: readonly Pod[]) => {
	const share = Math.max(shareIn(pods, node, 'cpu'), shareIn(pods, node, 'memory'));
	return [1, 2, 3].map((width) => styled(level(share).repeat(width), {colour: loadColour(share)}));
});

/** One node in a column or three: what is amiss with it, or else how full it is. */
export function cell(node: Node, scene: Scene, isSelected: boolean, width: number): Line {
	const sign = (glyph: string, style: Style) => styled((width > 2 ? ` ${glyph}` : glyph).padEnd(width), style);
	if (isSelected) {
		return sign('▸', selection);
	}

	if (scene.marked.has(node.name)) {
		return sign('*', {colour: 'yellow', isBold: true});
	}

	const mark = markOf(node, scene);
	if (mark !== nodeLooks.ready) {
		return sign(mark.glyph, {colour: mark.colour});
	}

	if (scene.overlay?.arrivals?.has(node.name)) {
		return sign('+', {colour: 'cyan', isBold: true});
	}

	if (isStirred(scene.filter.podsOn(scene.state, node.name))) {
		return sign('◐', {colour: 'cyan'});
	}

	return loadCells(node, scene.state.podsOn(node.name))[width - 1] ?? [];
}

/** A node on one line, for above its pods. */
export function summary(node: Node, scene: Scene, width: number): Line {
	const isWide = width >= 120;
	return joined([
		bold(accent(isWide ? node.name : shortNodeName(scene.state, node.name))),
		markLabel(markOf(node, scene)),
		isWide && gauges(node, scene, 39),
		words.pods(scene.filter.podsOn(scene.state, node.name).length),
		buildOf(node),
		...taintsOf(node),
		...labelsOn(node, labelKeysFor([node], scene), width),
		!isWide && gauges(node, scene, 0),
		faint(rolesOf(node).join(',')),
	]);
}

/** The selected node in full, under a map too dense to say much of it. */
export const closeUp = (node: Node, scene: Scene, {width, height}: Size): Line[] =>
	[summary(node, scene, width), ...podsByWorkload(node, scene, {width: width - 2, height: height - 1})].map((row) =>
		line(' ', row),
	);
