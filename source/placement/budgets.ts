import {traitsOf} from '../api/owners.ts';
import {isActive, isTerminating} from '../api/pods.ts';
import type {Budget, BudgetStatus, Pod, Workload} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import type {ClusterState} from '../state/state.ts';
import {controllerOf, countHealthy, resolveCount} from '../state/workloads.ts';

/** How long an eviction counts against a budget while its pod has not begun to terminate. */
export const disruptionTimeout = 120_000;

const hasFailed = ({conditions}: BudgetStatus) => conditions?.some(({reason}) => reason === 'SyncFailed') ?? false;

/** The controller whose replicas count for a pod: a ReplicaSet's Deployment, if it has one. */
function scaledOwnerOf(state: ClusterState, pod: Pod) {
	const controller = controllerOf(state, pod);
	return controller?.owner?.kind === 'Deployment' ? controllerOf(state, controller) : controller;
}

/** The replicas that the pods' controllers want, or undefined if the disruption controller cannot work them out. */
function expectedScale(state: ClusterState, budget: Budget, pods: readonly Pod[]): number | undefined {
	const counted = new Set<Workload>();
	let seen = 0;
	let unseen: number | undefined;
	// Owners are interned, so each is looked up once, and most budgets cover the pods of only one.
	const first = pods[0]?.owner;
	const families = pods.every(({owner}) => owner === first) ? [pods] : [...groupBy(pods, ({owner}) => owner).values()];
	for (const siblings of families) {
		const sample = siblings[0];
		const {replaces, canScale, operator} = traitsOf(sample?.owner);
		if (sample?.owner && replaces !== 'unknown' && !operator && !canScale) {
			return undefined;
		}

		const owner = sample && scaledOwnerOf(state, sample);
		if (owner) {
			seen += counted.has(owner) ? 0 : (owner.spec.replicas ?? 1);
			counted.add(owner);
		} else if (sample?.owner) {
			unseen = (unseen ?? 0) + siblings.filter((pod) => isActive(pod)).length;
		}
	}

	if (unseen === undefined) {
		return seen;
	}

	// A custom controller, or one that a file lacks: the real budget's last word is the best evidence of its scale.
	return hasFailed(budget.status) ? undefined : Math.max(seen + unseen, budget.status.expectedPods ?? 0);
}

function targetsOf(state: ClusterState, budget: Budget, pods: readonly Pod[]) {
	const {minAvailable, maxUnavailable} = budget.spec;
	if (maxUnavailable === undefined && typeof minAvailable !== 'string') {
		return {expectedPods: minAvailable === undefined ? 0 : pods.length, desiredHealthy: minAvailable ?? 0};
	}

	const expectedPods = expectedScale(state, budget, pods);
	if (expectedPods === undefined) {
		return undefined;
	}

	const desiredHealthy =
		maxUnavailable === undefined
			? resolveCount(minAvailable ?? 0, expectedPods)
			: Math.max(0, expectedPods - resolveCount(maxUnavailable, expectedPods));
	return {expectedPods, desiredHealthy};
}

const allowance = (status: string, reason: string, message = '') => [
	{type: 'DisruptionAllowed', status, reason, message},
];

const [sufficient, insufficient] = [allowance('True', 'SufficientPods'), allowance('False', 'InsufficientPods')];

/** The evictions that were granted and have not yet taken effect, if there are any. */
function stillDisrupted({status: {disruptedPods}}: Budget, pods: readonly Pod[], now: number) {
	const entries =
		disruptedPods &&
		Object.entries(disruptedPods).filter(
			([name, at]) =>
				Date.parse(at) + disruptionTimeout > now && pods.some((pod) => pod.name === name && !isTerminating(pod)),
		);
	return entries?.length ? Object.fromEntries(entries) : undefined;
}

/** The status that the disruption controller would write. */
export function budgetStatusOf(state: ClusterState, budget: Budget, now: number): BudgetStatus {
	const pods = state.podsMatching(budget.namespace, budget.spec.selector);
	const targets = targetsOf(state, budget, pods);
	if (!targets) {
		const message = 'a pod has a controller without a scale to count from; only an integer minAvailable works here';
		const conditions = hasFailed(budget.status) ? budget.status.conditions : allowance('False', 'SyncFailed', message);
		return {...budget.status, disruptionsAllowed: 0, conditions};
	}

	const disruptedPods = stillDisrupted(budget, pods, now);
	const currentHealthy = countHealthy(
		disruptedPods ? pods.filter(({name}) => !Object.hasOwn(disruptedPods, name)) : pods,
	);
	const disruptionsAllowed = targets.expectedPods > 0 ? Math.max(0, currentHealthy - targets.desiredHealthy) : 0;
	const status = {
		observedGeneration: budget.generation,
		disruptionsAllowed,
		currentHealthy,
		expectedPods: targets.expectedPods,
		desiredHealthy: targets.desiredHealthy,
		conditions: disruptionsAllowed > 0 ? sufficient : insufficient,
	};
	return disruptedPods ? {...status, disruptedPods} : status;
}
