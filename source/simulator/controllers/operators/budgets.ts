// Operators that drop, widen or hold back a budget as their pods come and go.
import {claimsOf, isFinished, isHealthy} from '../../../api/pods.ts';
import type {Budget, Pod} from '../../../api/records.ts';
import {labelOf} from '../../../api/selector.ts';
import {ApiError} from '../../../base/errors.ts';
import {memoize} from '../../../base/memo.ts';
import {message} from '../../../base/message.ts';
import {podsInSet, type PodSet} from '../../../state/operated.ts';
import type {ClusterState} from '../../../state/state.ts';
import {ControllerMemory, type Task, type World} from '../../world.ts';
import {isUnattended, startTimer, taskForSet} from './presence.ts';

/** The budgets that were dropped, by the key of their pod. */
const released = new ControllerMemory<readonly Budget[]>();

/** By node: the set whose budget there waits for volumes to leave. */
export const awaitedNodes = new ControllerMemory<string>();

const driversOf = memoize(
	(volumes: ReturnType<typeof volumesOf>) => new Set(volumes.map(({spec}) => spec.csi?.driver)),
);
const volumesOf = (state: ClusterState) => state.all('PersistentVolume');

const hasVolumesOf = (state: ClusterState, driver: string | undefined) =>
	driver !== undefined && driversOf(volumesOf(state)).has(driver);

const usesDriver = (state: ClusterState, pod: Pod, driver: string | undefined) =>
	claimsOf(pod).some((name) => {
		const volume = state.get('PersistentVolumeClaim', `${pod.namespace}/${name}`)?.spec.volumeName;
		return state.get('PersistentVolume', volume ?? '')?.spec.csi?.driver === driver;
	});

const isCordoned = ({state}: World, {node = ''}: Pod) => state.get('Node', node)?.isCordoned === true;
const isGuarded = (world: World, pod: Pod) => isCordoned(world, pod) && world.state.budgetsCovering(pod).length > 0;

const release = taskForSet((world, set, pods) => {
	const {state} = world;
	const {driver} = set.rule.releasesBudget!;
	const holdsData = hasVolumesOf(state, driver);
	const hasPeer = pods.some((pod) => isHealthy(pod) && !isCordoned(world, pod));
	for (const pod of pods.filter((pod) => isGuarded(world, pod))) {
		const isInUse =
			holdsData && state.podsOn(pod.node!).some((each) => !isFinished(each) && usesDriver(state, each, driver));
		awaitedNodes.in(world).write(pod.node!, isInUse ? set.key : undefined);
		if (isInUse || (holdsData && !hasPeer) || isUnattended(world, {...set, sample: pod}, reviewRelease)) {
			continue;
		}

		const budgets = state.budgetsCovering(pod);
		released.in(world).write(pod.key, budgets);
		for (const budget of budgets) {
			world.remove(budget);
		}
	}
});

export const reviewRelease: Task = taskForSet((world, set, pods) => {
	for (const pod of pods.filter((pod) => isHealthy(pod) && !isCordoned(world, pod))) {
		for (const budget of released.in(world).get(pod.key) ?? []) {
			world.put(budget);
		}

		released.in(world).write(pod.key, undefined);
	}

	if (pods.some((pod) => isGuarded(world, pod))) {
		startTimer(world, release, set.key, set.rule.releasesBudget!.seconds);
	}
});

/** At the eviction, since a node that was cordoned beforehand has its budget dropped before any forecast starts. */
export function doubtRelease(world: World, {operator, rule}: PodSet, {key, node = '', workload}: Pod): void {
	if (released.in(world).get(key) && hasVolumesOf(world.state, rule.releasesBudget?.driver)) {
		world.doubt({text: message('operator-copies-unseen', operator.name, node), workload});
	}
}

/** A set that has lost a pod and is not yet whole and settled again. */
type Upset = {
	/** How many pods it had, and how many of them in the failure domain that went first. */
	readonly size: number;
	readonly sizeOfDomain: number;
	readonly domain: string | undefined;
	/** Its budget as it was, once that has been widened. */
	readonly budget?: Budget;
};

const upsets = new ControllerMemory<Upset>();

export function domainOf(state: ClusterState, {rule}: PodSet, {node = ''}: Pod): string {
	return labelOf(state.get('Node', node)?.labels ?? {}, rule.oneDomain?.topologyKey ?? '') ?? node;
}

/** Takes a pod as it was just before it stopped being ready. */
export function noteLoss(world: World, set: PodSet, lost: Pod): void {
	if (!upsets.in(world).get(set.key)) {
		const pods = [lost, ...podsInSet(world.state, set).filter((pod) => isHealthy(pod))];
		const domain = set.rule.oneDomain && domainOf(world.state, set, lost);
		const sizeOfDomain = pods.filter((pod) => domainOf(world.state, set, pod) === domain).length;
		upsets.in(world).write(set.key, {size: pods.length, sizeOfDomain, domain});
	}
}

function respecify(world: World, {key}: Budget, spec: Budget['spec']): void {
	const budget = world.state.get('PodDisruptionBudget', key);
	if (budget) {
		world.put(budget, {spec, generation: (budget.generation ?? 0) + 1});
	}
}

const settle = taskForSet((world, set, pods) => {
	const {budget} = upsets.in(world).get(set.key) ?? {};
	upsets.in(world).write(set.key, undefined);
	if (budget) {
		respecify(world, budget, budget.spec);
	}

	// The real operator edits the budget, which is what wakes a drain.
	for (const each of pods[0] ? world.state.budgetsCovering(pods[0]) : []) {
		world.put(each);
	}
});

export const reviewUpset: Task = taskForSet((world, set, pods) => {
	const upset = upsets.in(world).get(set.key);
	if (!upset) {
		return;
	}

	if (pods.filter((pod) => isHealthy(pod)).length >= upset.size) {
		startTimer(world, settle, set.key, set.rule.settles?.seconds ?? 0);
		return;
	}

	world.cancelTimer(settle, set.key);
	const [budget] = upset.sizeOfDomain > 1 && !upset.budget ? world.state.budgetsCovering(set.sample) : [];
	const allowed = budget?.spec.maxUnavailable;
	if (budget && typeof allowed === 'number' && allowed > 0 && !isUnattended(world, set, reviewUpset)) {
		upsets.in(world).write(set.key, {...upset, budget});
		respecify(world, budget, {...budget.spec, maxUnavailable: allowed - 1 + upset.sizeOfDomain});
	}
});

/** Refuses what the operator's own budgets would, while another failure domain is down or the set is settling. */
export function admitWhileUpset(world: World, set: PodSet, pod: Pod): void {
	const upset = upsets.in(world).get(set.key);
	if (!upset || !isHealthy(pod) || world.state.budgetsCovering(pod).length === 0) {
		return;
	}

	if (upset.domain === undefined ? world.hasTimer(settle, set.key) : upset.domain !== domainOf(world.state, set, pod)) {
		throw new ApiError(429, message('operator-awaits-recovery', set.operator.name, set.name, upset.domain));
	}
}
