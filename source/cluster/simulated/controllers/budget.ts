import {isDeepStrictEqual} from 'node:util';
import {isHealthy} from '../../../model/pods.ts';
import type {Budget, BudgetStatus, Pod} from '../../../model/records.ts';
import {controllerOf} from '../../../model/workloads.ts';
import {budgetStatusOf, disruptionTimeout} from '../../../placement/budgets.ts';
import type {Controller, World} from '../world.ts';
import {hasNewSpec, isWorkload, ofKind, recountedPodOf} from './changes.ts';

const counts = [
	'observedGeneration',
	'disruptionsAllowed',
	'currentHealthy',
	'desiredHealthy',
	'expectedPods',
] as const;

const isSame = (a: BudgetStatus, b: BudgetStatus) =>
	counts.every((field) => a[field] === b[field]) && isDeepStrictEqual(a.disruptedPods, b.disruptedPods);

function sync(world: World, key: string): void {
	const budget = world.state.get('PodDisruptionBudget', key);
	if (!budget) {
		return;
	}

	const status = budgetStatusOf(world.state, budget, world.now);
	if (!isSame(status, budget.status)) {
		world.put(budget, {status});
	}

	const disruptions = Object.values(status.disruptedPods ?? {}).map((time) => Date.parse(time));
	if (disruptions.length > 0) {
		world.setTimer(sync, key, Math.max(Math.min(...disruptions) + disruptionTimeout, world.now) + 1);
	}
}

function syncAll(world: World, budgets: readonly Budget[]): void {
	for (const budget of budgets) {
		world.enqueue(sync, budget.key);
	}
}

/** Only an integer `minAvailable` counts pods. The other forms count the replicas that the pods' controllers want. */
const countsPods = ({spec}: Budget) => typeof spec.minAvailable === 'number';

function noticePod(world: World, old: Pod | undefined, pod: Pod): void {
	const {state} = world;
	if (old && old.labels !== pod.labels) {
		syncAll(world, [...state.budgetsCovering(old), ...state.budgetsCovering(pod)]);
		return;
	}

	const isAside =
		!isHealthy(pod) && !(old && isHealthy(old)) && controllerOf(state, pod) && state.podsOf(pod.workload).length > 1;
	syncAll(
		world,
		state.budgetsCovering(pod).filter((budget) => !isAside || countsPods(budget)),
	);
}

export const budgetController: Controller = {
	notice(world, before, after) {
		const record = after ?? before;
		if (after?.kind === 'PodDisruptionBudget') {
			if (hasNewSpec(before, after) || after.status.disruptedPods) {
				world.enqueue(sync, after.key);
			}
		} else if (record?.kind === 'Pod' && recountedPodOf(before, after)) {
			noticePod(world, ofKind('Pod', before), record);
		} else if (record && isWorkload(record) && before?.generation !== after?.generation) {
			const {labels} = record.spec.template.metadata;
			syncAll(world, world.state.budgetsCovering({namespace: record.namespace, labels}));
		}
	},
	resume(world) {
		// A closed budget may have been caught a moment before it opened. An open one is checked at each eviction.
		for (const {key, status, generation} of world.state.all('PodDisruptionBudget')) {
			if (!status.disruptionsAllowed || status.observedGeneration !== generation || status.disruptedPods) {
				world.enqueue(sync, key);
			}
		}
	},
};
