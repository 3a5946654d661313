// Operators whose webhook answers an eviction by moving the pod themselves.
import {claimsOf, isActive, isHealthy} from '../../../api/pods.ts';
import type {Pod} from '../../../api/records.ts';
import {ApiError} from '../../../base/errors.ts';
import {message} from '../../../base/message.ts';
import {budgetStatusOf} from '../../../placement/budgets.ts';
import type {PodSet} from '../../../state/operated.ts';
import type {ClusterState} from '../../../state/state.ts';
import {addressOf, webhooksIn, type Webhook} from '../../../state/webhooks.ts';
import {deletePod} from '../../api/removal.ts';
import {ControllerMemory, type Task, type World} from '../../world.ts';
import {backendOf} from '../backends.ts';
import {specAfter} from '../inheritance.ts';
import {generateName, submitPod} from '../new-pods.ts';
import {forgetPredecessor} from '../predecessors.ts';
import {isUnattended, startTimer, taskForSet} from './presence.ts';

export const webhookNamed = (state: ClusterState, name: string): Webhook | undefined =>
	webhooksIn(state).find((each) => each.name === name);

const isDown = (world: World, webhook: Webhook | undefined) =>
	webhook !== undefined && backendOf(world, addressOf(webhook)) === 'down';

/** The pods that their operator has been asked to move, by UID. For a migration, with the key of the new pod. */
const asked = new ControllerMemory<{readonly target?: string}>();

const askedOf = (world: World, pods: readonly Pod[]) =>
	pods.find((pod) => isActive(pod) && asked.in(world).get(pod.uid));

/** One at a time, and only while all the others are ready. */
function nextToRoll(world: World, pods: readonly Pod[]): Pod | undefined {
	const [unready, another] = pods.filter((pod) => !isHealthy(pod));
	return another ? undefined : askedOf(world, unready ? [unready] : pods);
}

const roll = taskForSet((world, set, pods) => {
	const pod = nextToRoll(world, pods);
	if (pod && !isUnattended(world, set, reviewRoll)) {
		// It is an eviction that its operator allowed, and so breaks no budget.
		deletePod(world, pod, {disruption: {reason: 'EvictionByEvictionAPI', message: set.operator.name}});
	}
});

export const reviewRoll: Task = taskForSet((world, set, pods) => {
	if (nextToRoll(world, pods)) {
		startTimer(world, roll, set.key, set.rule.rollsOnEviction!.seconds);
	}
});

export function admitByRolling(world: World, set: PodSet, pod: Pod): void {
	const {state} = world;
	const webhook = webhookNamed(state, set.rule.rollsOnEviction!.webhook);
	if (!webhook || isDown(world, webhook)) {
		return;
	}

	asked.in(world).write(pod.uid, {});
	world.enqueue(reviewRoll, set.key);
	// A budget that never opens is the sign of a webhook that leaves the refusing to it.
	const isLeftToBudget = state.budgetsCovering(pod).some((budget) => {
		const {desiredHealthy = 0, expectedPods = 0} = budgetStatusOf(state, budget, world.now);
		return desiredHealthy >= expectedPods;
	});
	if (!isLeftToBudget) {
		throw new ApiError(500, message('operator-denies-eviction', set.operator.name));
	}
}

const finishMigration = taskForSet((world, _set, pods) => {
	const source = askedOf(world, pods);
	if (source && pods.some((pod) => pod !== source && isHealthy(pod))) {
		world.put(source, {phase: 'Succeeded', isReady: false});
		forgetPredecessor(world, source);
	}
});

export const reviewMigration: Task = taskForSet((world, set, pods) => {
	const source = askedOf(world, pods);
	if (!source) {
		return;
	}

	const {target} = asked.in(world).get(source.uid)!;
	if (target === undefined && !isUnattended(world, set, reviewMigration)) {
		const name = generateName(world, source.namespace, source.name.replace(/-[^-]*$/, ''));
		asked.in(world).write(source.uid, {target: `${source.namespace}/${name}`});
		submitPod(world, {...source, name, node: undefined, spec: specAfter(source.spec, source, true)}, undefined, 2);
	} else if (pods.some((pod) => pod.key === target && isHealthy(pod))) {
		startTimer(world, finishMigration, set.key, set.rule.migratesOnEviction!.seconds);
	}
});

/** Both pods have the disks open while the machine is copied. */
function unsharedClaimOf(state: ClusterState, pod: Pod): string | undefined {
	return claimsOf(pod).find((name) => {
		const modes = state.get('PersistentVolumeClaim', `${pod.namespace}/${name}`)?.spec.accessModes;
		return modes?.includes('ReadWriteMany') === false;
	});
}

export function admitByMigrating(world: World, set: PodSet, pod: Pod): void {
	const {name} = set.operator;
	const claim = unsharedClaimOf(world.state, pod);
	// Only a budget shows that the machine is to be migrated rather than stopped, and newer releases make none.
	const isGuarded = world.state.budgetsCovering(pod).length > 0;
	// It comes with the operator, so a source that does not list it changes nothing.
	const webhook = webhookNamed(world.state, set.rule.migratesOnEviction!.webhook);
	if (!isHealthy(pod) || isDown(world, webhook) || (claim !== undefined && !isGuarded)) {
		return;
	}

	if (claim !== undefined) {
		throw new ApiError(429, message('operator-cannot-migrate', name, claim));
	}

	if (!isGuarded) {
		world.doubt({text: message('operator-strategy-unseen', name, pod.workload), workload: pod.workload});
	}

	if (!asked.in(world).get(pod.uid)) {
		asked.in(world).write(pod.uid, {});
		world.enqueue(reviewMigration, set.key);
	}

	throw new ApiError(429, message('operator-migrating', name));
}
