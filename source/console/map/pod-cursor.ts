import {clamp} from 'es-toolkit';
import type {Pod} from '../../api/records.ts';
import {words as tables} from '../../words/console/tables.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {pendingPods} from '../looks/pending.ts';
import {podStateOf, stateLabel} from '../looks/pod.ts';
import type {Direction, Scene} from '../shell/scene.ts';
import {apart, joined, line, type Line} from '../text/line.ts';
import {bad, faint, heading, inColourOf} from '../text/theme.ts';
import {podsDrawnOn} from './pods.ts';

/** A node's name, or the empty one for the Pending tray, and a place among the pods there. */
export type PodPlace = {readonly host: string; readonly index: number};

/** In the order that they are drawn. A nominated pod is reached in the tray, where it says why it waits. */
export const podsAt = (host: string, scene: Scene): Pod[] =>
	host === '' ? pendingPods(scene) : podsDrawnOn(host, scene).filter((pod) => pod.node === host);

/** Where the pod is now or, if it has gone, the pod that took its place. */
export function locate(key: string, last: PodPlace, scene: Scene): (PodPlace & {readonly pod: Pod}) | undefined {
	const known = scene.state.get('Pod', key);
	const host = known ? (known.node ?? '') : last.host;
	const pods = podsAt(host, scene);
	const found = pods.findIndex((pod) => pod.key === key);
	const index = found === -1 ? Math.min(last.index, pods.length - 1) : found;
	const pod = pods[index];
	return pod && {host, index, pod};
}

/** Up and down run on from one node into the next, and end in the Pending tray. Sideways changes node. */
export function movedPod(from: PodPlace, direction: Direction, nodes: readonly string[], scene: Scene): PodPlace {
	const hosts = [...nodes, ''];
	const here = hosts.indexOf(from.host);
	const firstOf = (candidates: readonly string[], index: number) => {
		const host = candidates.find((name) => podsAt(name, scene).length > 0);
		return host === undefined ? from : {host, index: clamp(index, 0, podsAt(host, scene).length - 1)};
	};

	const before = (index: number) => firstOf(hosts.slice(0, here).toReversed(), index);
	const after = (index: number) => firstOf(hosts.slice(here + 1), index);
	const within = (index: number) => firstOf([from.host], index);
	const moves: Record<Direction, () => PodPlace> = {
		up: () => (from.index > 0 ? within(from.index - 1) : before(Infinity)),
		down: () => (from.index < podsAt(from.host, scene).length - 1 ? within(from.index + 1) : after(0)),
		left: () => before(from.index),
		right: () => after(from.index),
		pageUp: () => within(from.index - 10),
		pageDown: () => within(from.index + 10),
		first: () => firstOf(hosts, 0),
		last: () => firstOf(hosts.toReversed(), Infinity),
	};
	return moves[direction]();
}

/** The pod under the cursor in full, since the map may give it only a glyph. */
export function podLine({host, index, pod}: PodPlace & {readonly pod: Pod}, scene: Scene, width: number): Line {
	const obstacle = scene.blocked.get(pod.uid);
	const name = line(heading(' ▸ '), faint(`${pod.namespace}/`), inColourOf(pod.workload, pod.name));
	const where = host === '' ? tables.pendingPods : tables.podsOn(shortNodeName(scene.state, host));
	const position = tables.position(index + 1, podsAt(host, scene).length);
	const start = joined([name, stateLabel(pod, podStateOf(pod, scene)), obstacle && bad(obstacle)]);
	return apart(start, faint(`${width - pod.key.length >= 55 ? `${where} · ` : ''}${position} `), width);
}
