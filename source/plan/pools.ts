import {lastingTaintsOf, poolNameOf} from '../api/node-pools.ts';
import {rolesOf} from '../api/nodes.ts';
import {isActive} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {formatTaint} from '../api/taints.ts';
import {groupBy} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import {compareText} from '../base/text.ts';
import {awaitedOn, isJobPod, pleaOf, standbysOf} from '../state/awaited.ts';
import type {ClusterState} from '../state/state.ts';
import {desiredOf} from '../state/workloads.ts';
import {memberNames, movablePodsOn} from './shortlist.ts';

/** The taints that keep pods off a node for good, as one word. Nodes that share it can take each other's pods. */
export const barOf = memoize((node: Node): string =>
	lastingTaintsOf(node)
		.filter(({effect}) => effect !== 'PreferNoSchedule')
		.map((taint) => formatTaint(taint))
		.toSorted(compareText)
		.join(','),
);

const poolKeyOf = (node: Node | undefined): string =>
	node ? (poolNameOf(node) ?? ` ${rolesOf(node).toSorted(compareText).join(',')} ${barOf(node)}`) : '';

/** Each move costs a Job its work, and a single replica its service. */
export const isDelicate = (state: ClusterState, pod: Pod): boolean =>
	isActive(pod) && (isJobPod(pod) || pleaOf(pod) !== undefined || desiredOf(state, pod.workload) === 1);

export const delicateOn = (state: ClusterState, node: string): number =>
	movablePodsOn(state, node).filter((pod) => isDelicate(state, pod)).length;

/** A roll waits for its Jobs to end, or for its primary to switch over to a node that is done. So it goes last. */
export const isLate = (state: ClusterState, node: string): boolean =>
	awaitedOn(state, node).length > 0 || movablePodsOn(state, node).some((pod) => standbysOf(state, pod).length > 0);

export type Pool = {readonly nodes: readonly string[]; readonly isControlPlane: boolean};

/** In the order of a roll: the control plane, then the pools, with those that will be waited for last. */
export function poolsOf(state: ClusterState, nodes: readonly string[]): Pool[] {
	const members = memberNames(state);
	const workers = nodes.filter((node) => !members.has(node));
	const pools = [...groupBy(workers, (node) => poolKeyOf(state.get('Node', node)))].map(([key, own]) => ({
		key,
		nodes: own,
		lateness: own.filter((node) => isLate(state, node)).length / own.length,
		isAllDelicate: own.every((node) => delicateOn(state, node) > 0),
	}));
	pools.sort(
		(a, b) => a.lateness - b.lateness || Number(a.isAllDelicate) - Number(b.isAllDelicate) || compareText(a.key, b.key),
	);
	return [
		{nodes: nodes.filter((node) => members.has(node)), isControlPlane: true},
		...pools.map((pool) => ({nodes: pool.nodes, isControlPlane: false})),
	];
}
