// Cheap guesses at which nodes are worth forecasting together. They only save forecasts: they decide nothing.
import {sumBy} from 'es-toolkit';
import {isSchedulable} from '../api/nodes.ts';
import {isKnownOperator} from '../api/owners.ts';
import {claimsOf, isAgent, isHealthy} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {membersOf} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {usageOf, type Usage} from '../state/usage.ts';
import {controllerOf, healthyIn} from '../state/workloads.ts';
import {hardSpreadsOf} from '../placement/spread-counts.ts';
import {smallCluster} from '../placement/ties.ts';

export const movablePodsOn = (state: ClusterState, node: string): Pod[] =>
	state.podsOn(node).filter((pod) => !isAgent(pod));

/** Whether the node may well be trouble even on its own. In a large cluster, a known operator is expected to cope. */
export const looksTroubled = (state: ClusterState, node: string): boolean =>
	movablePodsOn(state, node).some(
		(pod) =>
			!(state.count('Node') > smallCluster && isKnownOperator(pod.owner)) &&
			(!controllerOf(state, pod) ||
				healthyIn(state, pod.workload) <= 1 ||
				state.budgetsCovering(pod).some(({status}, index) => index > 0 || !status.disruptionsAllowed)),
	);

export const looksZoneBound = (pod: Pod): boolean => claimsOf(pod).length > 0 || hardSpreadsOf(pod.spec).length > 0;

/** Processor, memory and places for pods. */
const roomOn = ({allocatable: {cpu = 0, memory = 0, pods = 0}}: Node, used: Usage) => [
	cpu - used.cpu,
	memory - used.memory,
	pods - used.count,
];

/** What a node takes from the cluster's spare room by leaving: its own, and that for its pods. */
function roomLostWith(state: ClusterState, name: string): number[] {
	const node = state.get('Node', name);
	return node && isSchedulable(node) ? roomOn(node, usageOf(state.podsOn(name).filter((pod) => isAgent(pod)))) : [];
}

function spareRoom(state: ClusterState): number[] {
	const rooms = state
		.nodeInfos()
		.filter(({node}) => isSchedulable(node))
		.map(({node, usage}) => roomOn(node, usage));
	return [0, 1, 2].map((index) => sumBy(rooms, (room) => Math.max(0, room[index]!)));
}

export const memberNames = (state: ClusterState): Set<string> => new Set(membersOf(state).map(({name}) => name));

/** As many of the nodes as look able to go together, and at least the first. */
export function screen(state: ClusterState, nodes: Iterable<string>, most: number, accept: readonly string[]) {
	const chosen = new Set<string>();
	let room = spareRoom(state);
	const isLastOut = (pod: Pod) =>
		state.budgetsCovering(pod).length === 0 &&
		!accept.includes(pod.workload) &&
		healthyIn(state, pod.workload) > 1 &&
		state
			.podsOf(pod.workload)
			.every((other) => !isHealthy(other) || other.node === pod.node || chosen.has(other.node ?? ''));
	for (const node of nodes) {
		if (chosen.size >= Math.max(1, most)) {
			break;
		}

		const lost = roomLostWith(state, node);
		const left = room.map((amount, index) => amount - (lost[index] ?? 0));
		const isWelcome = left.every((amount) => amount >= 0) && !movablePodsOn(state, node).some((pod) => isLastOut(pod));
		if (chosen.size === 0 || isWelcome) {
			chosen.add(node);
			room = left;
		}
	}

	return [...chosen];
}
