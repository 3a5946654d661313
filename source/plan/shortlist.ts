// Cheap guesses at which nodes are worth forecasting together. They only save forecasts: they decide nothing.
import {sumBy} from 'es-toolkit';
import {isSchedulable} from '../api/nodes.ts';
import {claimsOf, isDaemon, isHealthy, isMirror} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {membersOf} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {controllerOf, countHealthy} from '../state/workloads.ts';
import {hardSpreadsOf} from '../placement/spread-counts.ts';

export const movablePodsOn = (state: ClusterState, node: string): Pod[] =>
	state.podsOn(node).filter((pod) => !isDaemon(pod) && !isMirror(pod));

/** Whether the node may well be trouble even on its own. */
export const looksTroubled = (state: ClusterState, node: string): boolean =>
	movablePodsOn(state, node).some(
		(pod) =>
			!controllerOf(state, pod) ||
			countHealthy(state.podsOf(pod.workload)) <= 1 ||
			state.budgetsCovering(pod).some(({status}, index) => index > 0 || !status.disruptionsAllowed),
	);

export const looksZoneBound = (pod: Pod): boolean => claimsOf(pod).length > 0 || hardSpreadsOf(pod.spec).length > 0;

const watchedResources = ['cpu', 'memory', 'pods'];

/** What a node takes from the cluster's spare room by leaving: its own, and that for its pods. */
function roomLostWith(state: ClusterState, name: string): number[] {
	const node = state.get('Node', name);
	const [all, movable] = [requestedBy(state.podsOn(name)), requestedBy(movablePodsOn(state, name))];
	return watchedResources.map((resource) =>
		node && isSchedulable(node)
			? (node.allocatable[resource] ?? 0) - (all[resource] ?? 0) + (movable[resource] ?? 0)
			: 0,
	);
}

function spareRoom(state: ClusterState): number[] {
	const open = state.nodes().filter((node) => isSchedulable(node));
	const spareOn = ({name, allocatable}: Node, resource: string) =>
		Math.max(0, (allocatable[resource] ?? 0) - (requestedBy(state.podsOn(name))[resource] ?? 0));
	return watchedResources.map((resource) => sumBy(open, (node) => spareOn(node, resource)));
}

export const memberNames = (state: ClusterState): Set<string> => new Set(membersOf(state).map(({name}) => name));

/** As many of the nodes as look able to go together, and at least the first. */
export function screen(state: ClusterState, nodes: Iterable<string>, most: number, accept: readonly string[]) {
	const chosen = new Set<string>();
	let room = spareRoom(state);
	const isLastOut = (pod: Pod) =>
		state.budgetsCovering(pod).length === 0 &&
		!accept.includes(pod.workload) &&
		countHealthy(state.podsOf(pod.workload)) > 1 &&
		state
			.podsOf(pod.workload)
			.every((other) => !isHealthy(other) || other.node === pod.node || chosen.has(other.node ?? ''));
	for (const node of nodes) {
		const lost = roomLostWith(state, node);
		const left = room.map((amount, index) => amount - (lost[index] ?? 0));
		const isWelcome =
			chosen.size < most &&
			left.every((amount) => amount >= 0) &&
			!movablePodsOn(state, node).some((pod) => isLastOut(pod));
		if (chosen.size === 0 || isWelcome) {
			chosen.add(node);
			room = left;
		}
	}

	return [...chosen];
}
