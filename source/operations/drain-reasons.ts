// What a drain says of a pod that has not gone.
import {isTerminating} from '../api/pods.ts';
import type {Budget, Pod} from '../api/records.ts';
import {message, type Message} from '../base/message.ts';
import {because, describeUnready, failingAmong, isOnDeadNode, podsUnder} from '../state/unready.ts';
import type {Actor, Obstacle} from './action.ts';
import type {Tally} from './evict.ts';

export function describeClosed({name}: Budget, tally: Tally | undefined): Message {
	if (!tally) {
		return message('budget-unprocessed', name);
	}

	const {needed, healthy} = tally;
	return healthy > needed ? message('budget-allows-none', name) : message('budget-has-no-spare', name, needed, healthy);
}

/** Adds the failing pods that keep a budget shut. A forecast has a diagnosis of its own. */
export function withCulprits({cluster: {state}, isRehearsal}: Actor, obstacle: Obstacle): Obstacle {
	const [key = ''] = obstacle.cause === 'budget' && !isRehearsal ? (obstacle.budgets ?? []) : [];
	const budget = state.get('PodDisruptionBudget', key);
	if (!budget) {
		return obstacle;
	}

	const culprits = failingAmong(state, podsUnder(state, budget)).map((pod) => describeUnready(state, pod));
	return {...obstacle, reason: because(obstacle.reason, culprits)};
}

export function lingering({cluster: {state}}: Actor, pod: Pod, reason: Message): Obstacle {
	const down = isOnDeadNode(state, pod) ? [message('node-is-down', pod.node ?? '')] : [];
	return {pod, cause: 'terminating', reason: because(reason, down)};
}

/** `pod` is as it was before it was asked to go. */
export function reportLeaving(actor: Actor, pod: Pod): void {
	if (isTerminating(pod)) {
		actor.report?.({type: 'blocked', ...lingering(actor, pod, message('pod-already-terminating'))});
		return;
	}

	actor.report?.({type: 'evicted', pod});
	if (isOnDeadNode(actor.cluster.state, pod)) {
		actor.report?.({type: 'blocked', ...lingering(actor, pod, message('pod-still-terminating'))});
	}
}
