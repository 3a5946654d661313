import {unique} from '../base/collections.ts';
import {zoneKeyOf} from '../api/nodes.ts';
import {isActive, isHealthy} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {counted} from '../base/text.ts';
import {budgetStatusOf} from '../placement/budgets.ts';
import type {Cause} from './causes.ts';
import {whyPending} from './fates.ts';
import type {Rehearsal} from './rehearse.ts';
import type {Touched} from './touched.ts';

export type Diagnosis = {readonly cause: Cause; readonly text: string};

/** Why a pod has no place, from the scheduler's own words. */
export function pendingCause(pod: Pod): Cause {
	const message = whyPending(pod);
	if (/PersistentVolume's node affinity|volume node affinity|volume zone/.test(message)) {
		return 'pinned-volume';
	}

	return /Insufficient|Too many pods/.test(message) ? 'no-room' : 'placement-rules';
}

/** Why a budget still allows no eviction when all has come to rest. */
export function diagnoseBudget(key: string, {cluster}: Rehearsal): Diagnosis {
	const {state} = cluster;
	const budget = state.get('PodDisruptionBudget', key);
	const status = budget ? budgetStatusOf(state, budget, cluster.now()) : {};
	const {currentHealthy = 0, desiredHealthy = 0, expectedPods = 0} = status;
	if (!budget || expectedPods === 0) {
		return {cause: 'closed-budget', text: `Budget ${key} cannot count its pods, so it allows no eviction.`};
	}

	const demand = `Budget ${key} needs ${desiredHealthy} of ${counted(expectedPods, 'pod')} ready`;
	if (desiredHealthy >= expectedPods) {
		return {cause: 'closed-budget', text: `${demand}, so it never allows an eviction.`};
	}

	if (currentHealthy > desiredHealthy) {
		return {cause: 'timeout', text: `${demand}, and the timeout passes while the drain waits for it.`};
	}

	const pending = state.podsMatching(budget.namespace, budget.spec.selector).find((pod) => isActive(pod) && !pod.node);
	return pending
		? {cause: pendingCause(pending), text: `${demand}, and waits for one that has no place: ${whyPending(pending)}`}
		: {cause: 'unready-pods', text: `${demand} and has ${currentHealthy}, so it allows no eviction.`};
}

/** Why a workload loses all its ready pods at once. */
export function diagnoseZero({workload, desired}: Touched, before: ClusterState): Diagnosis {
	const drop = `${workload} drops to zero ready pods`;
	const ready = before.podsOf(workload).filter((pod) => isHealthy(pod));
	const nodes = unique(ready.map((pod) => pod.node ?? ''));
	const zoneKey = zoneKeyOf(before.nodes());
	const zones = unique(nodes.map((node) => labelOf(before.get('Node', node)?.labels ?? {}, zoneKey)));
	if (desired === 1) {
		return {cause: 'single-replica', text: `${drop}: it has a single replica.`};
	}

	if (nodes.length === 1) {
		return {cause: 'one-node', text: `${drop}: all those that are ready are on ${nodes[0]}.`};
	}

	return zones.length === 1 && zones[0] !== undefined
		? {cause: 'one-zone', text: `${drop}: all those that are ready are in zone ${zones[0]}.`}
		: {cause: 'all-replicas', text: `${drop}: all ${ready.length} go together.`};
}
