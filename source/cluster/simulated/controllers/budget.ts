import {isDeepStrictEqual} from 'node:util';
import type {AnyRecord, BudgetStatus} from '../../../model/records.ts';
import {budgetStatusOf, disruptionTimeout} from '../../../placement/budgets.ts';
import type {Controller, World} from '../world.ts';
import {hasNewSpec, isWorkload, recountedPodOf} from './changes.ts';

const counts = [
	'observedGeneration',
	'disruptionsAllowed',
	'currentHealthy',
	'desiredHealthy',
	'expectedPods',
] as const;

const isSame = (a: BudgetStatus, b: BudgetStatus) =>
	counts.every((field) => a[field] === b[field]) && isDeepStrictEqual({...a.disruptedPods}, {...b.disruptedPods});

function sync(world: World, key: string): void {
	const budget = world.state.get('PodDisruptionBudget', key);
	if (!budget) {
		return;
	}

	const status = budgetStatusOf(world.state, budget, world.now);
	if (!isSame(status, budget.status)) {
		world.put({...budget, status});
	}

	const disruptions = Object.values(status.disruptedPods ?? {}).map((time) => Date.parse(time));
	if (disruptions.length > 0) {
		world.setTimer(sync, key, Math.max(Math.min(...disruptions) + disruptionTimeout, world.now) + 1);
	}
}

function syncCovering(world: World, pod: Pick<AnyRecord, 'namespace' | 'labels'>): void {
	for (const budget of world.state.budgetsCovering(pod)) {
		world.enqueue(sync, budget.key);
	}
}

export const budgetController: Controller = {
	notice(world, before, after) {
		const record = after ?? before;
		if (after?.kind === 'PodDisruptionBudget') {
			if (hasNewSpec(before, after) || after.status.disruptedPods) {
				world.enqueue(sync, after.key);
			}
		} else if (record?.kind === 'Pod') {
			if (recountedPodOf(before, after)) {
				syncCovering(world, record);
			}

			if (before && before.labels !== record.labels) {
				syncCovering(world, before);
			}
		} else if (record && isWorkload(record) && before?.generation !== after?.generation) {
			syncCovering(world, {namespace: record.namespace, labels: record.spec.template.metadata.labels});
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
