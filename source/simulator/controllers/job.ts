import {isActive, isFinished} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {failureOf, ownerIdOf} from '../../state/workloads.ts';
import {warn} from '../events.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {leaverOf} from './changes.ts';
import {isDead} from './health.ts';
import {indexLabel, indexOf, parseIndexes, standingAfter, type Job, type Loss} from './job-failures.ts';
import {createPod, lacksTooMany} from './new-pods.ts';
import {predecessorsOf, retirePod} from './predecessors.ts';
import {reportStatus} from './refusals.ts';
import {podsOwnedBy, syncFor, syncOnNewSpec} from './workloads.ts';

/** By the job's id: pods that left and are not yet counted. */
const losses = new ControllerMemory<readonly Loss[]>();

/** By the job's UID: those that were counted, and its status before them. */
const histories = new ControllerMemory<{readonly status: Job['status']; readonly losses: readonly Loss[]}>();

/** It neither counts nor replaces a pod that is still terminating. */
const awaitsEnd = ({spec}: Job) => spec.podFailurePolicy !== undefined || spec.podReplacementPolicy === 'Failed';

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

	return Math.max(0, Math.min(parallelism, completions - succeeded - parseIndexes(job.status.failedIndexes).length));
}

/** That of a pod that was lost, or else the first that has not been run. */
function nextIndexOf(world: World, job: Job, id: string): number {
	const holders = podsOwnedBy(world, job).filter((pod) => isActive(pod) || pod.phase === 'Succeeded');
	const taken = new Set([...parseIndexes(job.status.failedIndexes), ...holders.map((pod) => indexOf(pod))]);
	const lost = predecessorsOf(world, id).map(({pod}) => indexOf(pod));
	let index = lost.find((each) => each >= 0 && !taken.has(each)) ?? 0;
	while (taken.has(index)) {
		index++;
	}

	return index;
}

const sync = syncFor((world, job: Job, id) => {
	const pods = podsOwnedBy(world, job);
	const wanted = wantedBy(job, pods);
	for (const pod of pods.filter((pod) => isActive(pod)).slice(wanted)) {
		retirePod(world, pod);
	}

	const present = pods.filter((pod) => (awaitsEnd(job) ? !isFinished(pod) : isActive(pod))).length;
	const labels = {'job-name': job.name, 'batch.kubernetes.io/job-name': job.name};
	const isBackingOff = world.hasTimer(sync, id);
	if (isBackingOff || lacksTooMany(world, job, wanted - present)) {
		return;
	}

	const refusals: Array<string | undefined> = [];
	for (let count = present; count < wanted; count++) {
		const index = job.spec.completionMode === 'Indexed' ? nextIndexOf(world, job, id) : undefined;
		const replaces = (pod: Pod) => !(indexLabel in pod.labels) || indexOf(pod) === index;
		const particulars = index === undefined ? {labels} : {labels: {...labels, [indexLabel]: String(index)}, replaces};
		refusals.push(createPod(world, job, sync, particulars));
	}

	// With some of its pods, a Job is only slower.
	const failure = present === 0 && refusals.every(Boolean) ? refusals[0] : undefined;
	if (failure ?? failureOf(job)) {
		reportStatus(world, job, failure);
	}
});

type Standing = ReturnType<typeof standingAfter>;

const harmOf = ({reason, failedIndexes}: Standing) => (reason ? Infinity : failedIndexes.length);

/** A container that is told to stop exits with 143, or 137 if it has to be killed. The milder outcome is the sure one. */
function sureStanding(world: World, id: string, job: Job, lost: readonly Loss[]): Standing {
	const [stopped, killed] = [standingAfter(job, lost, 143), standingAfter(job, lost, 137)];
	if (harmOf(stopped) !== harmOf(killed)) {
		world.doubt({text: message('exit-code-decides', id), workload: id});
	}

	return harmOf(killed) < harmOf(stopped) ? killed : stopped;
}

/** A pod that is taken from a job counts as a failure, unless its policy says otherwise. */
function countLosses(world: World, id: string): void {
	const job = world.state.workload(id) as Job | undefined;
	const missed = new Set(predecessorsOf(world, id).map(({pod}) => pod.uid));
	const lost =
		losses
			.in(world)
			.write(id, undefined)
			?.filter(({pod}) => missed.has(pod.uid)) ?? [];
	if (!job || isOver(job) || lost.length === 0) {
		return;
	}

	const earlier = histories.in(world).get(job.uid) ?? {status: job.status, losses: []};
	const all = [...earlier.losses, ...lost];
	histories.in(world).write(job.uid, {...earlier, losses: all});
	const {failed, failedIndexes, reason} = sureStanding(world, id, {...job, status: earlier.status}, all);
	const status = {...job.status, failed, ...(failedIndexes.length > 0 && {failedIndexes: failedIndexes.join(',')})};
	if (reason) {
		world.put(job, {status: {...status, conditions: [{type: 'Failed', status: 'True', reason}]}});
		warn(world, job, reason, 'The job has failed, and its pods are not replaced');
		world.enqueue(sync, id);
	} else {
		world.put(job, {status});
		// With a limit for each index, each backs off by itself.
		const streak = job.spec.backoffLimitPerIndex === undefined ? failed : 1;
		world.setTimer(sync, id, world.now + Math.min(10_000 * 2 ** Math.max(0, streak - 1), 600_000));
	}
}

export const jobController: Controller = {
	onPod(world, before, after) {
		if (before?.owner?.kind !== 'Job') {
			return;
		}

		const id = ownerIdOf(before);
		const job = world.state.workload(id) as Job | undefined;
		const hasEnded = !isFinished(before) && (!after || isFinished(after));
		if (job && awaitsEnd(job) ? hasEnded : leaverOf(before, after)) {
			const hasExited = before.phase === 'Running' && !isDead(world, before.node);
			losses.in(world).write(id, [...(losses.in(world).get(id) ?? []), {pod: after ?? before, hasExited}]);
			world.enqueue(countLosses, id);
		}

		if (hasEnded) {
			world.enqueue(sync, id);
		}
	},
	onJob: syncOnNewSpec(sync),
};
