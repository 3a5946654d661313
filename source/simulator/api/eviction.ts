import {ApiError} from '../../base/errors.ts';
import {isActive} from '../../api/pods.ts';
import type {Budget, BudgetStatus, Pod} from '../../api/records.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import type {RemovalOptions} from '../../cluster/cluster.ts';
import {checkNamespace} from '../admission/namespace.ts';
import {doubtHealth} from '../controllers/health.ts';
import type {World} from '../world.ts';
import {deletePod} from './removal.ts';
import {checkUid, existing} from './statuses.ts';

const disruption = {reason: 'EvictionByEvictionAPI', message: 'Eviction API: evicting'};

function isSpared(pod: Pod, budget: Budget, {currentHealthy = 0, desiredHealthy = 0}: BudgetStatus): boolean {
	const isAlwaysAllowed = budget.spec.unhealthyPodEvictionPolicy === 'AlwaysAllow';
	return !pod.isReady && (isAlwaysAllowed || (currentHealthy >= desiredHealthy && desiredHealthy > 0));
}

/** The budget that pays for the pod's eviction, if one has to. Throws if it cannot. */
function payerOf(world: World, pod: Pod): Budget | undefined {
	if (!isActive(pod) || pod.phase === 'Pending') {
		return undefined;
	}

	world.relyOn('PodDisruptionBudget');
	const [budget, another] = world.state.budgetsCovering(pod);
	if (another) {
		const message = 'This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.';
		throw new ApiError(500, message);
	}

	const status = budget && budgetStatusOf(world.state, budget, world.now);
	if (!status || isSpared(pod, budget, status)) {
		return undefined;
	}

	if (!status.disruptionsAllowed) {
		for (const covered of world.state.podsMatching(budget.namespace, budget.spec.selector)) {
			doubtHealth(world, covered);
		}

		const {desiredHealthy = 0, currentHealthy = 0} = status;
		const message = `The disruption budget ${budget.name} needs ${desiredHealthy} healthy pods and has ${currentHealthy} currently`;
		throw new ApiError(429, "Cannot evict pod as it would violate the pod's disruption budget.", {
			causes: [{reason: 'DisruptionBudget', message}],
		});
	}

	return budget;
}

export function evictPod(world: World, target: Pod, {isDryRun, gracePeriodSeconds}: RemovalOptions): void {
	checkNamespace(world, target);
	const pod = existing(world, target);
	const payer = payerOf(world, pod);
	// The server spends the budget before it looks at the UID, and the entry then stands until it times out.
	if (payer && !isDryRun && target.uid !== pod.uid) {
		const disruptedPods = {...payer.status.disruptedPods, [pod.name]: new Date(world.now).toISOString()};
		world.put(payer, {status: {...payer.status, disruptedPods}});
	}

	checkUid(pod, target.uid);
	if (!isDryRun) {
		deletePod(world, pod, {gracePeriodSeconds, disruption});
	}
}
