// What fits once a pool is resized, and what it has to spare.
import {sumBy} from 'es-toolkit';
import {isActive} from '../api/pods.ts';
import type {Resources} from '../api/quantity.ts';
import type {Node, Pod} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import type {Sayable} from '../base/message.ts';
import type {Cause} from '../forecast/causes.ts';
import {pendingCause, whyPending} from '../forecast/fates.ts';
import type {Base} from '../forecast/rehearse.ts';
import {byZone} from '../forecast/zones.ts';
import type {ClusterState} from '../state/state.ts';
import {takesPods} from './pool.ts';

/** A workload's pods that find no node. */
export type Unplaced = {
	readonly workload: string;
	readonly pods: number;
	readonly cause: Cause;
	readonly reason: Sayable;
};

export type Outlook = {readonly base: Base; readonly nodes: readonly Node[]; readonly unplaced: readonly Unplaced[]};

export type Headroom = {
	/** Unset for nodes that name none. */
	readonly zone: string | undefined;
	readonly nodes: number;
	readonly allocatable: Resources;
	readonly free: Resources;
};

export const isWaiting = (pod: Pod): boolean => isActive(pod) && pod.node === undefined;

const waitingIn = (state: ClusterState, workload: string) => state.podsOf(workload).filter((pod) => isWaiting(pod));

/** Those of these workloads that have more pods waiting for a node than in the best of the `others`. */
export function unplacedSince(
	others: readonly ClusterState[],
	after: ClusterState,
	workloads: readonly string[],
): Unplaced[] {
	return workloads.flatMap((workload) => {
		const waiting = waitingIn(after, workload);
		const pod = waiting.at(-1);
		const pods = waiting.length - Math.min(...others.map((state) => waitingIn(state, workload).length));
		return pod && pods > 0 ? {workload, pods, cause: pendingCause(after, pod), reason: whyPending(pod)} : [];
	});
}

export function outlookOf(
	others: readonly ClusterState[],
	base: Base,
	names: readonly string[],
	touched: readonly string[],
): Outlook {
	const {state} = base.settled;
	const nodes = names.flatMap((name) => state.get('Node', name) ?? []);
	return {base, nodes, unplaced: unplacedSince(others, state, touched)};
}

const eachResource = (amountOf: (resource: string) => number): Resources =>
	Object.fromEntries(['cpu', 'memory', 'pods'].map((resource) => [resource, amountOf(resource)]));

export function headroomOf(state: ClusterState, nodes: readonly Node[]): Headroom[] {
	const spareOn = (node: Node, resource: string) =>
		takesPods(node) ? (node.allocatable[resource] ?? 0) - (requestedBy(state.podsOn(node.name))[resource] ?? 0) : 0;
	return [...byZone(state, nodes)].map(([zone, own]) => ({
		zone: zone || undefined,
		nodes: own.length,
		allocatable: eachResource((resource) => sumBy(own, ({allocatable}) => allocatable[resource] ?? 0)),
		free: eachResource((resource) => sumBy(own, (node) => Math.max(0, spareOn(node, resource)))),
	}));
}
