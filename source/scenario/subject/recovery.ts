import {isActive, isTerminating} from '../../api/pods.ts';
import {RefusalError} from '../../base/errors.ts';
import {message, messageKey, type Sayable} from '../../base/message.ts';
import {creationFailureOf} from '../../forecast/fates.ts';
import {SimulatedCluster} from '../../simulator/index.ts';
import {countHealthy, desiredOf} from '../../state/workloads.ts';
import type {RunState, Turn} from '../play/run-state.ts';
import type {Checkpoint} from '../progress.ts';
import {ailmentOf} from './fitness.ts';
import type {Subject} from './subject.ts';

/** How long past its threshold a workload that is on its way back is waited for, so as to have a figure. */
export const overtime = 60_000;

/** Longer than Kubernetes takes to give up on a stopped machine's pods. */
const outagePatience = 600_000;

function holdupOf(subject: Subject, {cluster}: Turn): Sayable | undefined {
	const {state} = cluster;
	const {pods, id, stoppedNodes} = subject;
	const stranded = pods.find(({node = ''}) => stoppedNodes.has(node));
	const starting = pods.filter((pod) => isActive(pod) && !pod.isReady && !stoppedNodes.has(pod.node ?? ''));
	const late = starting.find(({unscheduled}) => unscheduled) ?? starting[0];
	const leaving = pods.find((pod) => isTerminating(pod));
	const holdups = [
		cluster instanceof SimulatedCluster && cluster.hindranceOf(id)?.text,
		late && ailmentOf(state, late),
		creationFailureOf(state, id),
		stranded && message(isTerminating(stranded) ? 'subject-stuck' : 'subject-stranded', stranded.name, stranded.node),
		leaving && message('saw-pod-status', leaving.name, 'Terminating'),
	];
	return holdups.find(Boolean) || undefined;
}

/** Stopped machines had other workloads' pods too. */
const areOthersBack = ({stoppedNodes}: Subject, {chronicle, cluster}: RunState) =>
	stoppedNodes.size === 0 || chronicle.summary(cluster.now()).every((row) => row.secondsToRecover !== undefined);

/** Waits for the subject to be whole again, and throws why it is not. */
export async function awaitRecovery(turn: Turn, subject: Subject): Promise<void> {
	const {cluster, chronicle, signal} = turn;
	const title = message('title-recovery', subject.id);
	let saw: Sayable = '';
	const look = (otherwise: Checkpoint['result']) => {
		const {isWhole, readiness} = subject;
		const before = messageKey(saw);
		saw = message('saw-recovery', readiness.current, readiness.desired, isWhole ? undefined : holdupOf(subject, turn));
		if (isWhole || otherwise === 'failed' || messageKey(saw) !== before) {
			turn.show({checkpoints: [{title, saw, result: isWhole ? 'passed' : otherwise}]});
		}

		return isWhole && cluster.link.status === 'current';
	};

	const limit = Math.max(chronicle.since, subject.readiness.samples[1]?.at ?? 0) + subject.thresholds.maxRecovery;
	await cluster.until(() => look('running'), {deadline: limit + 1, signal});
	// A replacement with no place may be waiting for the very nodes that the drill keeps closed.
	const isHopeless = () => subject.pods.some((pod) => isActive(pod) && pod.unscheduled);
	const deadline = Math.max(limit + overtime, subject.stoppedNodes.size > 0 ? chronicle.since + outagePatience : 0);
	await cluster.until(() => look('running') || isHopeless(), {deadline, signal});
	if (!look('failed')) {
		throw new RefusalError(
			cluster.link.status === 'stale' ? message('checkpoint-blind', cluster.link.reason) : message('saw-at-end', saw),
		);
	}

	await cluster.until(() => areOthersBack(subject, turn), {deadline: cluster.now() + overtime, signal});
}

/** After the cleanup, which may be what lets a subject recover. The next drill must find it whole. */
export async function awaitReturn(runState: RunState, signal: AbortSignal | undefined): Promise<void> {
	const {cluster, subjects} = runState;
	const isBack = ({isDisturbed, pods, id}: Subject) =>
		!isDisturbed || countHealthy(pods) >= desiredOf(cluster.state, id);
	const isOver = () =>
		cluster.link.status === 'stale' ||
		[...subjects.values()].every((subject) => isBack(subject) && areOthersBack(subject, runState));
	if (!isOver()) {
		// An interruption ends the wait, and changes no verdict.
		await cluster.until(isOver, {deadline: cluster.now() + overtime, signal}).catch(() => undefined);
	}
}
