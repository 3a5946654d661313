import {idOf} from '../../api/kinds.ts';
import type {AnyRecord, Meta, Workload} from '../../api/records.ts';
import {failureOf} from '../../state/workloads.ts';
import {ControllerMemory, type Controller, type Task, type World} from '../world.ts';

/** By namespace: the controllers that were refused a pod there. */
const retries = new ControllerMemory<ReadonlyArray<{task: Task; id: string}>>();

/** By workload UID: refusals that the copied cluster showed and the model cannot explain, such as a webhook's. */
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

/** Runs the task again when a quota's usage or limits, a limit range or a priority class changes. */
export function retryLater(world: World, workload: Workload, task: Task): void {
	const id = idOf(workload);
	const others = retries.in(world).get(workload.namespace) ?? [];
	if (!others.some((other) => other.id === id)) {
		retries.in(world).write(workload.namespace, [...others, {task, id}]);
	}
}

function retryRefused(world: World, namespace: string): void {
	const waiting = retries.in(world).get(namespace) && retries.in(world).write(namespace, undefined);
	for (const {task, id} of waiting ?? []) {
		world.enqueue(task, id);
	}
}

function noticeRule(world: World, before: Meta | undefined, after: Meta | undefined): void {
	retryRefused(world, (after ?? before)?.namespace ?? '');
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
			const isExplained = message.includes('quota') && world.state.quotasIn(workload.namespace).length > 0;
			if (reason === 'FailedCreate' && !isExplained) {
				standingRefusals.in(world).write(workload.uid, message);
			}
		}
	},
};
