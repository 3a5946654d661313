import {rolesOf} from '../../api/nodes.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {memoize} from '../../base/memo.ts';
import {words} from '../../words/console/map.ts';
import {cursor, markOf, nodeLooks, nodeName, remarksOn, shareOf, taintsOf} from '../looks/node.ts';
import type {Scene} from '../shell/scene.ts';
import {apart, fitted, joined, line, lineWidth, styled, type Line, type Size, type Style} from '../text/line.ts';
import {accent, bold, faint, gauge, level, loadColour, markLabel, percent, selection} from '../text/theme.ts';
import {namedPods, podsByWorkload, podStrip} from './pods.ts';

const block = (share: number) => styled(level(share), {colour: loadColour(share)});

function gauges(node: Node, {state}: Scene, width: number): Line {
	const barWidth = Math.min(16, Math.floor((width - 18) / 2));
	const bar = (share: number) => (barWidth >= 4 ? gauge(share, barWidth) : barWidth >= 1 && block(share));
	const one = (label: string, share: number) => joined([faint(label), bar(share), percent(share).padEnd(4)], ' ');
	const both = line(one('cpu', shareOf(state, node, 'cpu')), ' ', one(words.memory, shareOf(state, node, 'memory')));
	return line(both.slice(0, -1), both.at(-1)?.text.trimEnd());
}

function title(node: Node, scene: Scene, isSelected: boolean, width: number): Line {
	const mark = markOf(node, scene);
	const status = styled(mark.text, {colour: mark.colour, isBold: mark !== nodeLooks.ready});
	const room = width - lineWidth(status) - 1;
	const name = nodeName(node, scene, isSelected, room);
	const roles = rolesOf(node).join(',');
	return apart(line(name, lineWidth(name) + roles.length < room && faint(` ${roles}`)), status, width);
}

/** Whether a card's last row is given up to part it from the next. */
export const hasRule = ({height}: Size): boolean => height > 5;

/** The cards of the nodes on screen. Pods are named on all of them, or on none. */
export function cards(nodes: readonly Node[], scene: Scene, selected: Node | undefined, size: Size): Map<Node, Line[]> {
	const width = size.width - 1;
	const height = size.height - Number(hasRule(size));
	const drafts = nodes.map((node) => {
		const remarks = height > 2 ? remarksOn(node, width, Math.max(1, Math.floor((height - 2) / 2))) : [];
		// On a short card the pods matter more than the gauges.
		const bars = height - remarks.length >= 4 ? [gauges(node, scene, width)] : [];
		const top = [title(node, scene, node === selected, width), ...bars, ...remarks];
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

/** One node on one line: its state, name, requested CPU and memory, and pods. */
export function row(node: Node, scene: Scene, isSelected: boolean, room: {width: number; nameWidth: number}): Line {
	const mark = markOf(node, scene);
	const nameWidth = Math.min(room.nameWidth, room.width - 11);
	const isWide = room.width - nameWidth >= 36;
	const start = line(
		cursor(isSelected),
		styled(`${mark.glyph} `, {colour: mark.colour}),
		fitted(nodeName(node, scene, isSelected, nameWidth), nameWidth + 1),
		joined([load(node, scene, 'cpu', isWide), load(node, scene, 'memory', isWide)], ' '),
		faint(String(scene.filter.podsOn(scene.state, node.name).length).padStart(3)),
		' ',
	);
	const remark = isWide && mark !== nodeLooks.ready && styled(`${mark.text} `, {colour: mark.colour});
	const used = line(start, remark);
	return line(used, room.width - lineWidth(used) > 2 && podStrip(node, scene, room.width - lineWidth(used)));
}

const isStirred = memoize((pods: readonly Pod[]) => pods.some((pod) => !isHealthy(pod)));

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

	const share = Math.max(shareOf(scene.state, node, 'cpu'), shareOf(scene.state, node, 'memory'));
	return styled(level(share).repeat(width), {colour: loadColour(share)});
}

/** The selected node in full, under a map too dense to say much of it. */
export function closeUp(node: Node, scene: Scene, width: number): Line[] {
	const pods = words.pods(scene.filter.podsOn(scene.state, node.name).length);
	return [
		joined([
			line(' ', bold(accent(node.name))),
			markLabel(markOf(node, scene)),
			gauges(node, scene, width >= 120 ? 39 : 27),
			pods,
			faint(rolesOf(node).join(',')),
			...taintsOf(node),
		]),
		line(' ', podsByWorkload(node, scene, {width: width - 2, height: 1})[0]),
	];
}
