import {zip} from 'es-toolkit';
import {isNodeReady} from '../api/nodes.ts';
import type {Node} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import {ApiError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import {byZone} from '../forecast/zones.ts';
import type {SimulatedCluster} from '../simulator/index.ts';
import {launch, namesOf, remove, steerAway} from './machines.ts';
import {Play, type PlayOptions} from './play-state.ts';
import type {Roll} from './types.ts';
import {RollingWindow, soak} from './window.ts';

/** The largest of each zone in turn, since a spare must take all that any one node holds. */
function modelsForSpares(play: Play, nodes: readonly Node[], count: number): Node[] {
	const sizeOf = ({allocatable}: Node) => allocatable.cpu ?? 0;
	const largestFirst = (a: Node, b: Node) => sizeOf(b) - sizeOf(a) || compareText(a.name, b.name);
	const zones = [...byZone(play.origin, nodes.toSorted(largestFirst)).values()].toSorted(([a], [b]) =>
		largestFirst(a!, b!),
	);
	return zip(...zones)
		.flat()
		.filter((node) => node !== undefined)
		.slice(0, count);
}

/** The roll at the pace that is left to it, where nodes that are out already count. Undefined if it cannot start. */
function asItStarts(play: Play, roll: Roll, nodes: readonly Node[]): Roll | undefined {
	const {platform, pace} = roll;
	const isOut = (node: Node) => !isNodeReady(node) || (platform.method === 'in-place' && node.isCordoned);
	const out = platform.countsNodesOut ? namesOf(nodes.filter((node) => isOut(node))) : [];
	const atOnce = roll.isFrozen ? 0 : pace.atOnce - out.length;
	if (atOnce > 0) {
		return out.length > 0 ? {...roll, pace: {...pace, atOnce}} : roll;
	}

	const reason = roll.isFrozen ? message('pool-is-frozen', roll.name) : message('nodes-use-up-limit', out);
	play.holdUp({roll, node: out[0] ?? nodes[0]!.name, ending: 'stall', obstacles: [], reason});
	return play.isHalted ? undefined : roll;
}

async function rollPool(play: Play, given: Roll): Promise<void> {
	const all = given.nodes.flatMap((name) => play.origin.get('Node', name) ?? []);
	const roll = asItStarts(play, given, all);
	if (!roll) {
		return;
	}

	const isInPlace = roll.platform.method === 'in-place';
	// Nothing runs on a dead node that could restart it.
	const nodes = isInPlace ? all.filter((node) => isNodeReady(node)) : all;
	await steerAway(play, roll);
	const spares = isInPlace ? await launch(play, roll, modelsForSpares(play, nodes, roll.pace.surge)) : [];
	const windows = [
		...(roll.platform.zoneByZone ? [...byZone(play.origin, nodes).values()] : [nodes]).map(
			(own) => new RollingWindow(play, roll, own, isInPlace ? 'reboot' : 'replace'),
		),
		new RollingWindow(play, roll, spares, 'retire'),
	];
	for (const window of windows) {
		await (play.isHalted || window.run());
	}

	const kept = windows.flatMap((window) => window.kept);
	if (kept.length > 0 && !play.isHalted) {
		await soak(play, roll, kept);
		await remove(play, roll, kept);
	}
}

async function tryPool(play: Play, roll: Roll): Promise<void> {
	try {
		await rollPool(play, roll);
	} catch (error) {
		if (!(error instanceof ApiError)) {
			throw error;
		}

		play.refuse(roll, roll.nodes, error);
	}
}

/** The pools that are rolled side by side, turn after turn. */
export const turnsOf = (rolls: readonly Roll[]): Roll[][] => [
	...groupBy(rolls, (roll) => (roll.platform.poolsAtOnce && !roll.isControlPlane ? roll.platform.name : roll)).values(),
];

/**
Upgrades a simulated cluster as its platforms would, taking each roll's nodes in the order given. It waits only on the
cluster's clock, so at a real pace a wait with no end lasts until the signal aborts.
*/
export async function playUpgrade(cluster: SimulatedCluster, rolls: readonly Roll[], options: PlayOptions = {}) {
	const play = new Play(cluster, options);
	try {
		for (const turn of turnsOf(rolls)) {
			await Promise.all(play.isHalted ? [] : turn.map(async (roll) => tryPool(play, roll)));
			options.signal?.throwIfAborted();
		}
	} finally {
		play.close();
	}

	return play;
}
