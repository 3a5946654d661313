import {isActive, isFinished} from '../../api/pods.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {idOf} from '../../api/kinds.ts';
import {warn} from '../events.ts';
import {ControllerMemory, watch, type Controller, type World} from '../world.ts';
import {ownerKeyOf} from '../../state/workloads.ts';
import {leaverOf, watchSpec} from './changes.ts';
import {createPod, lacksTooMany} from './creation.ts';
import {podsOwnedBy} from './ownership.ts';
import {predecessorsOf, retirePod} from './predecessors.ts';

type Job = Workload<'Job'>;

/** By the job's key: pods that left and are not yet counted. */
const losses = new ControllerMemory<readonly Pod[]>();

const endings = new Set(['Complete', 'Failed', 'FailureTarget', 'SuccessCriteriaMet']);
const isOver = (job: Job) => job.status.conditions?.some(({type, status}) => status === 'True' && endings.has(type));

function wantedBy(job: Job, pods: readonly Pod[]): number {
	const {parallelism = 1, completions, suspend} = job.spec;
	if (suspend === true || isOver(job)) {
		return 0;
	}

	const succeeded = Math.max(job.status.succeeded ?? 0, pods.filter((pod) => pod.phase === 'Succeeded').length);
	if (completions === undefined) {
		return succeeded > 0 ? pods.filter((pod) => isActive(pod)).length : parallelism;
	}

	return Math.max(0, Math.min(parallelism, completions - succeeded));
}

function sync(world: World, key: string): void {
	const job = world.state.get('Job', key);
	if (!job || job.deletesAt !== undefined) {
		return;
	}

	const pods = podsOwnedBy(world, job);
	const wanted = wantedBy(job, pods);
	for (const pod of pods.filter((pod) => isActive(pod)).slice(wanted)) {
		retirePod(world, pod);
	}

	const policy = job.spec.podReplacementPolicy ?? (job.spec.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed');
	const present = pods.filter((pod) => (policy === 'Failed' ? !isFinished(pod) : isActive(pod))).length;
	const labels = {'job-name': job.name, 'batch.kubernetes.io/job-name': job.name};
	const isBackingOff = world.hasTimer(sync, key);
	if (isBackingOff || lacksTooMany(world, job, wanted - present)) {
		return;
	}

	for (let count = present; count < wanted; count++) {
		createPod(world, job, {task: sync, key: job.key}, {labels});
	}
}

function actionFor(job: Job, pod: Pod): string {
	const rule = job.spec.podFailurePolicy?.rules?.find(({onPodConditions}) =>
		onPodConditions?.some(({type}) => type === 'DisruptionTarget'),
	);
	return (pod.disruption && rule?.action) ?? 'Count';
}

/** A pod that is taken from a job counts as a failure, unless its policy says otherwise. */
function countLosses(world: World, key: string): void {
	const job = world.state.get('Job', key);
	const lost = losses.in(world).write(key, undefined) ?? [];
	if (!job || isOver(job)) {
		return;
	}

	const missed = new Set(predecessorsOf(world, idOf(job)).map(({pod}) => pod.uid));
	const actions = lost.filter((pod) => missed.has(pod.uid)).map((pod) => actionFor(job, pod));
	if (actions.length === 0) {
		return;
	}

	const failed = (job.status.failed ?? 0) + actions.filter((action) => action !== 'Ignore').length;
	if (actions.includes('FailJob') || failed > (job.spec.backoffLimit ?? 6)) {
		const reason = actions.includes('FailJob') ? 'PodFailurePolicy' : 'BackoffLimitExceeded';
		world.put(job, {status: {...job.status, failed, conditions: [{type: 'Failed', status: 'True', reason}]}});
		warn(world, job, reason, 'The job has failed, and its pods are not replaced');
		world.enqueue(sync, key);
	} else {
		world.put(job, {status: {...job.status, failed}});
		world.setTimer(sync, key, world.now + Math.min(10_000 * 2 ** Math.max(0, failed - 1), 600_000));
	}
}

function noticePod(world: World, before: Pod | undefined, after: Pod | undefined): void {
	if (before?.owner?.kind !== 'Job') {
		return;
	}

	const key = ownerKeyOf(before);
	if (leaverOf(before, after)) {
		losses.in(world).write(key, [...(losses.in(world).get(key) ?? []), after ?? before]);
		world.enqueue(countLosses, key);
	} else if (!after && !isFinished(before)) {
		world.enqueue(sync, key);
	}
}

export const jobController: Controller = {
	watches: [
		watch(['Pod'], noticePod),
		watchSpec(['Job'], (world, after) => {
			world.enqueue(sync, after.key);
		}),
	],
};
