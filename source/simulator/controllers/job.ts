import {isActive, isFinished} from '../../api/pods.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {ownerIdOf} from '../../state/workloads.ts';
import {warn} from '../events.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {leaverOf} from './changes.ts';
import {createPod, lacksTooMany} from './new-pods.ts';
import {predecessorsOf, retirePod} from './predecessors.ts';
import {podsOwnedBy, syncFor, syncOnNewSpec} from './workloads.ts';

type Job = Workload<'Job'>;

/** By the job's id: pods that left and are not yet counted. */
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

const sync = syncFor((world, job: Job, id) => {
	const pods = podsOwnedBy(world, job);
	const wanted = wantedBy(job, pods);
	for (const pod of pods.filter((pod) => isActive(pod)).slice(wanted)) {
		retirePod(world, pod);
	}

	const policy = job.spec.podReplacementPolicy ?? (job.spec.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed');
	const present = pods.filter((pod) => (policy === 'Failed' ? !isFinished(pod) : isActive(pod))).length;
	const labels = {'job-name': job.name, 'batch.kubernetes.io/job-name': job.name};
	const isBackingOff = world.hasTimer(sync, id);
	if (isBackingOff || lacksTooMany(world, job, wanted - present)) {
		return;
	}

	for (let count = present; count < wanted; count++) {
		createPod(world, job, sync, {labels});
	}
});

function actionFor(job: Job, pod: Pod): string {
	const rule = job.spec.podFailurePolicy?.rules?.find(({onPodConditions}) =>
		onPodConditions?.some(({type}) => type === 'DisruptionTarget'),
	);
	return (pod.disruption && rule?.action) ?? 'Count';
}

/** A pod that is taken from a job counts as a failure, unless its policy says otherwise. */
function countLosses(world: World, id: string): void {
	const job = world.state.workload(id) as Job | undefined;
	const lost = losses.in(world).write(id, undefined) ?? [];
	if (!job || isOver(job)) {
		return;
	}

	const missed = new Set(predecessorsOf(world, id).map(({pod}) => pod.uid));
	const actions = lost.filter((pod) => missed.has(pod.uid)).map((pod) => actionFor(job, pod));
	if (actions.length === 0) {
		return;
	}

	const failed = (job.status.failed ?? 0) + actions.filter((action) => action !== 'Ignore').length;
	if (actions.includes('FailJob') || failed > (job.spec.backoffLimit ?? 6)) {
		const reason = actions.includes('FailJob') ? 'PodFailurePolicy' : 'BackoffLimitExceeded';
		world.put(job, {status: {...job.status, failed, conditions: [{type: 'Failed', status: 'True', reason}]}});
		warn(world, job, reason, 'The job has failed, and its pods are not replaced');
		world.enqueue(sync, id);
	} else {
		world.put(job, {status: {...job.status, failed}});
		world.setTimer(sync, id, world.now + Math.min(10_000 * 2 ** Math.max(0, failed - 1), 600_000));
	}
}

export const jobController: Controller = {
	onPod(world, before, after) {
		if (before?.owner?.kind !== 'Job') {
			return;
		}

		const id = ownerIdOf(before);
		if (leaverOf(before, after)) {
			losses.in(world).write(id, [...(losses.in(world).get(id) ?? []), after ?? before]);
			world.enqueue(countLosses, id);
		} else if (!after && !isFinished(before)) {
			world.enqueue(sync, id);
		}
	},
	onJob: syncOnNewSpec(sync),
};
