import {idOf} from '../../api/kinds.ts';
import type {AnyRecord, Meta, Pod, Workload} from '../../api/records.ts';
import {addressOf, webhooksIn, type Webhook} from '../../state/webhooks.ts';
import {failureOf} from '../../state/workloads.ts';
import {ControllerMemory, type Controller, type Task, type World} from '../world.ts';
import {backendOf} from './backends.ts';

/** By namespace: the controllers that were refused a pod there. */
const retries = new ControllerMemory<ReadonlyArray<{task: Task; id: string}>>();

/** By workload UID: refusals that the copied cluster showed and the model cannot explain, such as a webhook's denial. */
export const standingRefusals = new ControllerMemory<string>();

/** Notes that a controller has acted on a workload's spec, and whether it was refused a pod. */
export function reportStatus(world: World, workload: AnyRecord & Workload, failure?: string): void {
	const {status, generation} = workload;
	const isSame = (failure === undefined) === (failureOf(workload) === undefined);
	if (!isSame || status.observedGeneration !== generation) {
		const others = status.conditions?.filter(({type}) => type !== 'ReplicaFailure') ?? [];
		const own = failure ? [{type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: failure}] : [];
		const conditions = isSame ? status.conditions : [...others, ...own];
		world.put(workload, {status: {...status, observedGeneration: generation, conditions}});
	}
}

/** Runs the task again when something that admission reads changes, or a webhook answers again. */
export function retryLater(world: World, subject: Workload | Pod, task: Task): void {
	const id = subject.kind === 'Pod' ? subject.key : idOf(subject);
	const others = retries.in(world).get(subject.namespace) ?? [];
	if (!others.some((other) => other.id === id)) {
		retries.in(world).write(subject.namespace, [...others, {task, id}]);
	}
}

export function retryRefused(world: World, namespace: string): void {
	const waiting = retries.in(world).get(namespace) && retries.in(world).write(namespace, undefined);
	for (const {task, id} of waiting ?? []) {
		world.enqueue(task, id);
	}
}

function noticeRule(world: World, before: Meta | undefined, after: Meta | undefined): void {
	retryRefused(world, (after ?? before)?.namespace ?? '');
}

/** Whether the model would refuse the pod by itself, and so knows when that ends. */
function isExplained(world: World, {namespace}: Workload, message: string): boolean {
	const isDown = (webhook: Webhook) =>
		message.includes(`failed calling webhook "${webhook.name}"`) && backendOf(world, addressOf(webhook)) === 'down';
	const isQuota = message.includes('quota') && world.state.quotasIn(namespace).length > 0;
	return isQuota || webhooksIn(world.state).some((webhook) => isDown(webhook));
}

export const refusalKeeper: Controller = {
	onPriorityClass(world) {
		for (const namespace of retries.in(world).keys()) {
			retryRefused(world, namespace);
		}
	},
	onLimitRange: noticeRule,
	onResourceQuota: noticeRule,
	resume(world) {
		for (const workload of [...world.state.all('ReplicaSet'), ...world.state.all('ReplicationController')]) {
			const {reason, message = ''} = failureOf(workload) ?? {};
			if (reason === 'FailedCreate' && !isExplained(world, workload, message)) {
				standingRefusals.in(world).write(workload.uid, message);
			}
		}
	},
};
