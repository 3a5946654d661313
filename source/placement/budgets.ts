import type {Owner} from '../api/objects.ts';
import {traitsOf} from '../api/owners.ts';
import {isHealthy, isTerminating} from '../api/pods.ts';
import type {Budget, BudgetStatus, Pod, Workload} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {controllerOf, countHealthy, ownerIfActive, resolveCount} from '../state/workloads.ts';

/** How long an eviction counts against a budget while its pod has not begun to terminate. */
export const disruptionTimeout = 120_000;

export const hasFailed = ({conditions}: BudgetStatus): boolean =>
	conditions?.some(({reason}) => reason === 'SyncFailed') ?? false;

/** The controller whose replicas count for a pod: a ReplicaSet's Deployment, if it has one. */
function scaledOwnerOf(state: ClusterState, namespace: string, owner: Owner) {
	const controller = controllerOf(state, {namespace, owner});
	return controller?.owner?.kind === 'Deployment' ? controllerOf(state, controller) : controller;
}

const ownerOf = ({owner}: Pod) => owner;

export function lacksScale(owner: Owner): boolean {
	const {replaces, canScale, operator} = traitsOf(owner);
	return replaces !== 'unknown' && !operator && !canScale;
}

/** The replicas that the pods' controllers want, or undefined if the disruption controller cannot work them out. */
function expectedScale(state: ClusterState, budget: Budget): number | undefined {
	const {namespace, spec} = budget;
	const counted = new Set<Workload>();
	let seen = 0;
	let unseen: number | undefined;
	let active: ReadonlyMap<Owner, number> | undefined;
	// Owners are interned, so each is looked up once.
	for (const owner of state.tallyMatching(namespace, spec.selector, ownerOf).keys()) {
		if (lacksScale(owner)) {
			return undefined;
		}

		const scaled = scaledOwnerOf(state, namespace, owner);
		if (scaled) {
			seen += counted.has(scaled) ? 0 : (scaled.spec.replicas ?? 1);
			counted.add(scaled);
		} else {
			active ??= state.tallyMatching(namespace, spec.selector, ownerIfActive);
			unseen = (unseen ?? 0) + (active.get(owner) ?? 0);
		}
	}

	if (unseen === undefined) {
		return seen;
	}

	// A custom controller, or one that a file lacks: the real budget's last word is the best evidence of its scale.
	return hasFailed(budget.status) ? undefined : Math.max(seen + unseen, budget.status.expectedPods ?? 0);
}

function targetsOf(state: ClusterState, budget: Budget, podCount: number) {
	const {minAvailable, maxUnavailable} = budget.spec;
	if (maxUnavailable === undefined && typeof minAvailable !== 'string') {
		return {expectedPods: minAvailable === undefined ? 0 : podCount, desiredHealthy: minAvailable ?? 0};
	}

	const expectedPods = expectedScale(state, budget);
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
	const {namespace, spec} = budget;
	const health = state.tallyMatching(namespace, spec.selector, isHealthy);
	const healthy = health.get(true) ?? 0;
	const targets = targetsOf(state, budget, healthy + (health.get(false) ?? 0));
	if (!targets) {
		const message = 'a pod has a controller without a scale to count from; only an integer minAvailable works here';
		const conditions = hasFailed(budget.status) ? budget.status.conditions : allowance('False', 'SyncFailed', message);
		return {...budget.status, disruptionsAllowed: 0, conditions};
	}

	const pods = budget.status.disruptedPods && state.podsMatching(namespace, spec.selector);
	const disruptedPods = pods && stillDisrupted(budget, pods, now);
	const currentHealthy = disruptedPods
		? countHealthy(pods.filter(({name}) => !Object.hasOwn(disruptedPods, name)))
		: healthy;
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
