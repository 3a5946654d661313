// What the model cannot bring about, and a roll waits for: the end of a Job, or the move of an unknown operator.
import {pick, omit} from 'es-toolkit';
import {isActive} from '../api/pods.ts';
import type {Budget, Pod} from '../api/records.ts';
import {intern} from '../base/intern.ts';
import {isJobPod, shutBudgetOf, standbysOf} from '../state/awaited.ts';
import {forgetPredecessor} from './controllers/predecessors.ts';
import type {World} from './world.ts';

function finish(world: World, pod: Pod): void {
	world.put(pod, {phase: 'Succeeded', isReady: false, readinessChangedAt: world.now});
	forgetPredecessor(world, pod);
}

/** The role is whatever the budget selects by. */
function swapRoles(world: World, {spec: {selector}}: Budget, one: Pod, other: Pod): void {
	const keys = [...Object.keys(selector?.matchLabels ?? {}), ...(selector?.matchExpressions ?? []).map(({key}) => key)];
	world.put(one, {labels: intern({...omit(one.labels, keys), ...pick(other.labels, keys)})});
	world.put(other, {labels: intern({...omit(other.labels, keys), ...pick(one.labels, keys)})});
}

/** The least that an operator could do to let the pod go: hand its role to a standby, or else spare one pod. */
function release(world: World, pod: Pod): void {
	const {state} = world;
	const [budget, standbys] = [shutBudgetOf(state, pod), standbysOf(state, pod)];
	const heir = standbys.find(({node = ''}) => !state.get('Node', node)?.isCordoned);
	if (budget && heir) {
		swapRoles(world, budget, pod, heir);
	} else if (budget && standbys.length === 0) {
		const minAvailable = Math.max(0, state.podsMatching(budget.namespace, budget.spec.selector).length - 1);
		const spec = {...omit(budget.spec, ['maxUnavailable']), minAvailable};
		world.put(budget, {spec, generation: (budget.generation ?? 0) + 1});
	}
}

/** Has each of these pods finish if it is a Job's, and otherwise be released by its operator. */
export function suppose(world: World, keys: readonly string[]): void {
	for (const key of keys) {
		const pod = world.state.get('Pod', key);
		if (pod && isActive(pod)) {
			(isJobPod(pod) ? finish : release)(world, pod);
			world.react();
		}
	}
}
