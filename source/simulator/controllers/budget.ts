import {isDeepStrictEqual} from 'node:util';
import {isActive, isHealthy} from '../../api/pods.ts';
import type {Budget, BudgetStatus} from '../../api/records.ts';
import {budgetStatusOf, disruptionTimeout} from '../../placement/budgets.ts';
import {controllerOf} from '../../state/workloads.ts';
import {taskFor, type Controller, type World} from '../world.ts';
import {hasNewSpec, recountedPodOf} from './changes.ts';

const isSame = (a: BudgetStatus, b: BudgetStatus) =>
	a.currentHealthy === b.currentHealthy &&
	a.desiredHealthy === b.desiredHealthy &&
	a.expectedPods === b.expectedPods &&
	a.disruptionsAllowed === b.disruptionsAllowed &&
	a.observedGeneration === b.observedGeneration &&
	isDeepStrictEqual(a.disruptedPods, b.disruptedPods);

const sync = taskFor('PodDisruptionBudget', (world, budget) => {
	const status = budgetStatusOf(world.state, budget, world.now);
	if (!isSame(status, budget.status)) {
		world.put(budget, {status});
	}

	const disruptions = Object.values(status.disruptedPods ?? {}).map((time) => Date.parse(time));
	if (disruptions.length > 0) {
		world.setTimer(sync, budget.key, Math.max(Math.min(...disruptions) + disruptionTimeout, world.now) + 1);
	}
});

function syncAll(world: World, budgets: readonly Budget[]): void {
	for (const budget of budgets) {
		world.enqueue(sync, budget.key);
	}
}

/** Only an integer `minAvailable` counts pods. The other forms count the replicas that the pods' controllers want. */
const countsPods = ({spec}: Budget) => typeof spec.minAvailable === 'number';

export const budgetController: Controller = {
	onPod(world, old, after) {
		const {state} = world;
		const pod = recountedPodOf(old, after);
		if (!pod) {
			return;
		}

		if (old && old.labels !== pod.labels) {
			syncAll(world, [...state.budgetsCovering(old), ...state.budgetsCovering(pod)]);
			return;
		}

		const isAside = () =>
			!isHealthy(pod) && !(old && isHealthy(old)) && controllerOf(state, pod) && state.countOf(pod.workload) > 1;
		for (const budget of state.budgetsCovering(pod)) {
			if (countsPods(budget) || !isAside()) {
				world.enqueue(sync, budget.key);
			}
		}
	},
	onPodDisruptionBudget(world, before, after) {
		if (after && (hasNewSpec(before, after) || after.status.disruptedPods)) {
			world.enqueue(sync, after.key);
		}
	},
	onWorkload(world, before, after) {
		const workload = after ?? before;
		if (workload && before?.generation !== after?.generation) {
			const {labels} = workload.spec.template.metadata;
			syncAll(world, world.state.budgetsCovering({namespace: workload.namespace, labels}));
		}
	},
	resume(world, {unhealthy}) {
		// Once such a pod is ready, a drain is woken only if the budget had counted it out.
		for (const pod of unhealthy.filter((pod) => isActive(pod))) {
			syncAll(world, world.state.budgetsCovering(pod));
		}

		// A closed budget may have been caught a moment before it opened. An open one is checked at each eviction.
		for (const {key, status, generation} of world.state.all('PodDisruptionBudget')) {
			if (!status.disruptionsAllowed || status.observedGeneration !== generation || status.disruptedPods) {
				world.enqueue(sync, key);
			}
		}
	},
};
