import {poolNameOf} from '../../api/node-pools.ts';
import {isControlPlane, isNodeReady} from '../../api/nodes.ts';
import type {Node, Pod} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {cordonTaint, formatTaint} from '../../api/taints.ts';
import {journalOn} from '../../operations/journal-format.ts';
import type {ClusterState} from '../../state/state.ts';
import {words} from '../../words/console/map.ts';
import type {Scene} from '../shell/scene.ts';
import {flowed, folded, line, lineWidth, styled, wrapped, type Line} from '../text/line.ts';
import {bold, faint, heading, selection, warn, type Mark} from '../text/theme.ts';
import {shortNodeName} from './node-names.ts';

export const nodeLooks = {
	down: {glyph: '✕', text: 'NotReady', colour: 'red'},
	off: {glyph: '✕', text: words.nodeStates.off, colour: 'red'},
	draining: {glyph: '▼', text: words.nodeStates.draining, colour: 'yellow'},
	cordoned: {glyph: '⊘', text: words.nodeStates.cordoned, colour: 'yellow'},
	pressure: {glyph: '!', text: words.nodeStates.pressure, colour: 'yellow'},
	tainted: {glyph: '◇', text: words.nodeStates.tainted, colour: 'green'},
	ready: {glyph: '●', text: 'Ready', colour: 'green'},
} as const satisfies Record<string, Mark>;

/** A taint is no fault: such a node reads Ready, and only its glyph differs. */
const readyWithTaint: Mark = {...nodeLooks.tainted, text: nodeLooks.ready.text};

export const isHealthyMark = (mark: Mark): boolean => mark === nodeLooks.ready || mark === readyWithTaint;

/** Its pool and its kubelet's version. */
export const buildOf = (node: Node): Line => faint([poolNameOf(node), node.kubeletVersion].filter(Boolean).join(' '));

/** Without the one that only repeats a cordon. */
export const taintsOf = ({taints}: Node): Line[] =>
	taints
		.filter(({key}) => key !== cordonTaint.key)
		.map((taint) => styled(formatTaint(taint), {colour: taint.effect === 'NoExecute' ? 'red' : 'magenta'}));

/** Taints are shown whole where there is room, as their ends tell them apart. */
export function remarksOn(node: Node, labels: readonly Line[], width: number, most: number): Line[] {
	const items = [...taintsOf(node), ...node.conditions.map((condition) => warn(condition)), ...labels];
	const whole = items.some((item) => lineWidth(item) > width) ? items.flatMap((item) => wrapped(item, width, 1)) : [];
	return folded(whole.length > 0 && whole.length <= most ? whole : flowed(items, width), most, width);
}

/** A simulated machine that was stopped, which Kubernetes takes a while to notice. */
export const isPoweredOff = (node: Node): boolean =>
	journalOn(node).changes.some(({field, written}) => field === 'power' && written === 'off');

export function statusOf(node: Node, scene: Scene): Mark {
	if (!isNodeReady(node)) {
		return nodeLooks.down;
	}

	if (isPoweredOff(node)) {
		return nodeLooks.off;
	}

	if (node.isCordoned) {
		return scene.draining.has(node.name) ? nodeLooks.draining : nodeLooks.cordoned;
	}

	if (node.conditions.some((condition) => condition.endsWith('Pressure'))) {
		return nodeLooks.pressure;
	}

	return node.taints.some((taint) => taint.key !== cordonTaint.key) ? readyWithTaint : nodeLooks.ready;
}

export const markOf = (node: Node, scene: Scene): Mark => scene.overlay?.nodes.get(node.name) ?? statusOf(node, scene);

/** The share of a node's resource that these pods request. */
export function shareIn(pods: readonly Pod[], node: Node, resource: 'cpu' | 'memory'): number {
	const allocatable = node.allocatable[resource];
	return allocatable ? (requestedBy(pods)[resource] ?? 0) / allocatable : 0;
}

export const shareOf = (state: ClusterState, node: Node, resource: 'cpu' | 'memory'): number =>
	shareIn(state.podsOn(node.name), node, resource);

export const cursor = (isSelected: boolean): Line => (isSelected ? heading('▸') : line(' '));

export function nodeName(node: Node, scene: Scene, isSelected: boolean, width = Infinity): Line {
	const isMarked = scene.marked.has(node.name);
	const name = shortNodeName(scene.state, node.name, width - Number(isMarked));
	const plain = isControlPlane(node) ? line(name) : bold(name);
	return line(isMarked && bold(warn('*')), isSelected ? styled(name, selection) : plain);
}
