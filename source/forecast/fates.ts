import {groupBy} from '../base/collections.ts';
import {message, type Sayable} from '../base/message.ts';
import {isActive, isDaemon, isFinished, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import type {Move} from '../state/timeline.ts';
import {controllerOf, failureOf} from '../state/workloads.ts';
import type {Obstacle} from '../operations/action.ts';
import type {Cause} from './causes.ts';
import {nodesOf, type Rehearsal} from './rehearse.ts';
import type {Fate} from './types.ts';

/** What became of one pod. */
export type PodOutcome = {
	readonly pod: Pod;
	readonly fate: Fate;
	readonly reason: Sayable;
	/** How it left, if it did. */
	readonly move?: Move;
	/** The pod that stands for it at the end: its last replacement, or itself if it is new. */
	readonly successor?: Pod;
};

/** The pod as it is in that state, unless another has taken its name. */
export function current(state: ClusterState, pod: Pod): Pod | undefined {
	const now = state.get('Pod', pod.key);
	return now?.uid === pod.uid ? now : undefined;
}

/** The scheduler's first sentence; the rest is about preemption. */
const schedulerSays = (pod: Pod) => pod.unscheduled?.message.split(/(?<=\.) /)[0];

export const whyPending = (pod: Pod): Sayable => schedulerSays(pod) ?? message('never-scheduled');

/** Why a pod has no place, from the scheduler's own words. */
export function pendingCause(pod: Pod): Cause {
	const said = schedulerSays(pod) ?? '';
	if (/PersistentVolume's node affinity|volume node affinity|volume zone/.test(said)) {
		return 'pinned-volume';
	}

	return /Insufficient|Too many pods/.test(said) ? 'no-room' : 'placement-rules';
}

/** Why a controller could not create a pod: a quota or a limit range. */
export const creationFailureOf = (state: ClusterState, workload: string): string | undefined =>
	[state.workload(workload), ...state.replicaSetsOf(workload)]
		.map((controller) => controller && failureOf(controller))
		.find(Boolean)?.message;

function unreplacedEnding(pod: Pod, how: Sayable, state: ClusterState): Pick<PodOutcome, 'fate' | 'reason'> {
	if (pod.owner && current(state, pod)) {
		return {fate: 'stuck', reason: message('left-but-stuck', how)};
	}

	const failure = creationFailureOf(state, pod.workload);
	if (failure) {
		return {fate: 'pending', reason: message('replacement-refused', how, failure)};
	}

	return pod.owner && !controllerOf(state, pod)
		? {fate: 'lost', reason: message('replacement-unknown', how, pod.owner.kind)}
		: {fate: 'lost', reason: message('replacement-none', how)};
}

function movedEnding(move: Move, movesByUid: ReadonlyMap<string, Move>, state: ClusterState): PodOutcome {
	let last = move;
	for (let next: Move | undefined = move; next; next = next.replacement && movesByUid.get(next.replacement.uid)) {
		last = next;
	}

	const {pod} = move;
	const how = message(`left-by-${move.cause}`);
	const successor = last.replacement && (current(state, last.replacement) ?? last.replacement);
	if (!successor) {
		return {pod, move, ...unreplacedEnding(last.pod, how, state)};
	}

	if (successor.node === undefined) {
		return {pod, move, successor, fate: 'pending', reason: message('fate-reasons', [how, whyPending(successor)])};
	}

	const reason = successor.isReady || isFinished(successor) ? how : message('replacement-unready', how);
	return {pod, move, successor, fate: 'moved', reason};
}

function whyStays(pod: Pod, {cluster, obstacles}: Rehearsal): Sayable {
	if (pod.isReady && !current(cluster.state, pod)?.isReady) {
		return message('stays-down');
	}

	if (isDaemon(pod) || isMirror(pod)) {
		return message(isDaemon(pod) ? 'stays-daemon' : 'stays-mirror');
	}

	const isRefused = obstacles.some((obstacle) => obstacle.cause === 'refused' && obstacle.pod.node === pod.node);
	return message(isRefused ? 'stays-refused' : 'stays-unaffected');
}

const newEnding = (pod: Pod): PodOutcome =>
	pod.node === undefined
		? {pod, successor: pod, fate: 'pending', reason: message('fate-reasons', [message('pod-is-new'), whyPending(pod)])}
		: {pod, successor: pod, fate: 'moved', reason: message('pod-is-new')};

/** Every pod that was on a node acted on, that left any other, or that the actions brought about. */
export function endingsOf(rehearsal: Rehearsal): PodOutcome[] {
	const {base, actions, cluster, timeline, obstacles, createdPods} = rehearsal;
	const before = base.settled.state;
	const movesByUid = new Map(timeline.moves.map((move) => [move.pod.uid, move]));
	const endings = new Map<string, PodOutcome>();
	for (const move of timeline.moves) {
		const pod = current(before, move.pod);
		if (pod) {
			endings.set(pod.key, Object.assign(movedEnding(move, movesByUid, cluster.state), {pod}));
		}
	}

	for (const [key, own] of groupBy(obstacles, ({pod}) => pod.key)) {
		const [{pod, cause}] = own as [Obstacle];
		if (cause !== 'terminating') {
			const reasons = own.map(({reason}) => reason);
			endings.set(key, {pod, fate: 'blocked', reason: message('fate-reasons', reasons)});
		} else if (!endings.has(key)) {
			endings.set(key, {pod, fate: 'stuck', reason: message('pod-stuck')});
		}
	}

	for (const pod of nodesOf(actions).flatMap((node) => before.podsOn(node))) {
		if (isActive(pod) && !endings.has(pod.key) && current(cluster.state, pod)) {
			endings.set(pod.key, {pod, fate: 'stays', reason: whyStays(pod, rehearsal)});
		}
	}

	const successors = new Set([...endings.values()].map(({successor}) => successor?.key));
	for (const key of createdPods) {
		const pod = cluster.state.get('Pod', key);
		if (pod && isActive(pod) && !successors.has(key)) {
			endings.set(key, newEnding(pod));
		}
	}

	return [...endings.values()];
}
