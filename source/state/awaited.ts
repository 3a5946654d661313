// What a roll waits for on a cordoned node, before it evicts anything else.
import {traitsOf} from '../api/owners.ts';
import {isActive, isDaemon, isHealthy, isMirror} from '../api/pods.ts';
import {doNotEvictAnnotations} from '../api/read/annotations.ts';
import type {Budget, Pod} from '../api/records.ts';
import {customOwnerOf, setsOf} from './operated.ts';
import type {ClusterState} from './state.ts';

export const isJobPod = ({owner}: Pod): boolean => traitsOf(owner).runsToCompletion === true;

/** The annotation by which a pod asks not to be evicted, as `key=value`. */
export const pleaOf = ({annotations}: Pod): string | undefined =>
	Object.entries(doNotEvictAnnotations)
		.find(([key, value]) => annotations[key] === value)
		?.join('=');

/** A node's running Jobs and do-not-disrupt pods. */
export const awaitedOn = (state: ClusterState, node: string): Pod[] =>
	state
		.podsOn(node)
		.filter((pod) => isActive(pod) && !isDaemon(pod) && !isMirror(pod) && (isJobPod(pod) || pleaOf(pod)));

const demandsAll = ({status: {desiredHealthy = 0, expectedPods = 0}}: Budget) => desiredHealthy >= expectedPods;

export const shutBudgetOf = (state: ClusterState, pod: Pod): Budget | undefined =>
	state.budgetsCovering(pod).find((budget) => demandsAll(budget));

/** If an operator's pod is held by a budget for its role, the ready ones beside it that could take that role. */
export function standbysOf(state: ClusterState, pod: Pod): Pod[] {
	const budget = shutBudgetOf(state, pod);
	return budget &&
		(setsOf(pod).some(({rule}) => rule.switchover) || (customOwnerOf(state, pod) ?? customOwnerOf(state, budget)))
		? state.podsOf(pod.workload).filter((other) => isHealthy(other) && !shutBudgetOf(state, other))
		: [];
}
