import type {AnyRecord, Workload} from '../../api/records.ts';
import {failureOf} from '../../state/workloads.ts';
import {ControllerMemory, watch, type Controller, type Task, type World} from '../world.ts';

export type Retry = {readonly task: Task; readonly key: string};

/** By namespace: the controllers that were refused a pod there. */
const retries = new ControllerMemory<readonly Retry[]>();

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
export function retryLater(world: World, namespace: string, retry: Retry): void {
	const others = retries.in(world).get(namespace) ?? [];
	if (!others.some(({task, key}) => task === retry.task && key === retry.key)) {
		retries.in(world).write(namespace, [...others, retry]);
	}
}

function retryRefused(world: World, namespace: string): void {
	const waiting = retries.in(world).get(namespace);
	if (waiting) {
		retries.in(world).write(namespace, undefined);
		for (const {task, key} of waiting) {
			world.enqueue(task, key);
		}
	}
}

export const refusalKeeper: Controller = {
	watches: [
		watch(['PriorityClass'], (world) => {
			for (const namespace of retries.in(world).keys()) {
				retryRefused(world, namespace);
			}
		}),
		watch(['LimitRange', 'ResourceQuota'], (world, before, after) => {
			retryRefused(world, (after ?? before)?.namespace ?? '');
		}),
	],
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
