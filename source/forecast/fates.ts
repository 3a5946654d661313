import {groupBy} from '../base/collections.ts';
import {message, type Sayable} from '../base/message.ts';
import {isActive, isDaemon, isFinished, isHealthy, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {toleratedSeconds} from '../api/taints.ts';
import type {ClusterState} from '../state/state.ts';
import type {Move} from '../state/timeline.ts';
import {complaintOf} from '../state/unready.ts';
import {controllerOf, failureOf} from '../state/workloads.ts';
import {Sieve} from '../placement/filters/index.ts';
import {Subject} from '../placement/subject.ts';
import type {Obstacle} from '../operations/action.ts';
import type {Cause} from './causes.ts';
import {nodesOf, type Rehearsal} from './rehearse.ts';
import type {Fate} from './types.ts';

type Copy = Rehearsal['cluster'];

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

const shortage = /Insufficient|Too many pods/;
const volumeTie = /PersistentVolume's node affinity|volume node affinity|volume zone/;

/** Whether the scheduler's words blame a rule about pods on other nodes. */
export const turnsOnNeighbours = (said: string): boolean =>
	/topology spread|affinity rules|ReadWriteOncePod/.test(said);

/** Whether the scheduler blames anything that other pods could have taken first. */
export const mayLackRoom = (pod: Pod): boolean =>
	[shortage, volumeTie].some((words) => words.test(schedulerSays(pod) ?? ''));

/** Why a pod has no place. The scheduler names one rule for each node, and a full node may break others too. */
export function pendingCause(state: ClusterState, pod: Pod): Cause {
	const said = schedulerSays(pod) ?? '';
	let isPinned = volumeTie.test(said);
	const sieve = shortage.test(said) ? new Sieve(new Subject(state, pod)) : undefined;
	for (const site of sieve?.sites ?? []) {
		const others = sieve?.everyRejection(site).filter(({reason}) => !shortage.test(reason)) ?? [];
		if (others.length === 0) {
			return 'no-room';
		}

		isPinned ||= others.some(({reason}) => volumeTie.test(reason));
	}

	return isPinned ? 'pinned-volume' : 'placement-rules';
}

/** Why a controller could not create a pod: a quota or a limit range. */
export const creationFailureOf = (state: ClusterState, workload: string): string | undefined =>
	[state.workload(workload), ...state.replicaSetsOf(workload)]
		.map((controller) => controller && failureOf(controller))
		.find(Boolean)?.message;

/** The earlier pod that an ordered StatefulSet needs ready before it makes this one again. */
function awaitedBy(state: ClusterState, pod: Pod): string | undefined {
	const set = controllerOf(state, pod);
	if (set?.kind !== 'StatefulSet' || set.spec.podManagementPolicy === 'Parallel') {
		return undefined;
	}

	const first = set.spec.ordinals?.start ?? 0;
	const keys = Array.from({length: set.spec.replicas ?? 1}, (_, index) => `${set.key}-${first + index}`);
	return keys.slice(0, Math.max(0, keys.indexOf(pod.key))).find((key) => {
		const earlier = state.get('Pod', key);
		return !earlier || !isHealthy(earlier);
	});
}

/** Follows what happened to a pod with what hinders its workload, if anything does. */
function hindered(how: Sayable, {workload}: Pod, cluster: Copy): Sayable | undefined {
	const hindrance = cluster.hindranceOf(workload);
	return hindrance && message('fate-hindered', how, hindrance.text);
}

function unreplacedEnding(pod: Pod, how: Sayable, cluster: Copy): Pick<PodOutcome, 'fate' | 'reason'> {
	const {state} = cluster;
	if (pod.owner && current(state, pod)) {
		const stuck = message('left-but-stuck', how);
		return {fate: 'stuck', reason: hindered(stuck, pod, cluster) ?? stuck};
	}

	const awaited = awaitedBy(state, pod);
	const reason = awaited ? message('replacement-in-order', how, awaited) : pod.owner && hindered(how, pod, cluster);
	if (reason) {
		return {fate: 'pending', reason};
	}

	const failure = creationFailureOf(state, pod.workload);
	if (failure) {
		return {fate: 'pending', reason: message('replacement-refused', how, failure)};
	}

	return pod.owner && !controllerOf(state, pod)
		? {fate: 'lost', reason: message('replacement-unknown', how, pod.owner.kind)}
		: {fate: 'lost', reason: message('replacement-none', how)};
}

/** A pod that the scheduler has not even turned down is held up by something else. */
const whyUnplaced = (how: Sayable, pod: Pod, cluster: Copy): Sayable =>
	(pod.unscheduled ? undefined : hindered(how, pod, cluster)) ?? message('fate-reasons', [how, whyPending(pod)]);

function movedEnding(move: Move, movesByUid: ReadonlyMap<string, Move>, cluster: Copy): PodOutcome {
	// A set visits what is added to it, and only once: the chain of replacements can lead back to an earlier move.
	const chain = new Set([move]);
	let last = move;
	for (const each of chain) {
		last = each;
		chain.add((each.replacement && movesByUid.get(each.replacement.uid)) ?? each);
	}

	const {pod} = move;
	const how = message(`left-by-${move.cause}`);
	const successor = last.replacement && (current(cluster.state, last.replacement) ?? last.replacement);
	if (!successor) {
		return {pod, move, ...unreplacedEnding(last.pod, how, cluster)};
	}

	if (successor.node === undefined) {
		return {pod, move, successor, fate: 'pending', reason: whyUnplaced(how, successor, cluster)};
	}

	const complaint = complaintOf(cluster.state, successor);
	const unready = complaint ? message('replacement-fails', how, complaint) : message('replacement-unready', how);
	const reason =
		successor.isReady || isFinished(successor)
			? how
			: (hindered(message('replacement-unready', how), pod, cluster) ?? unready);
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

/** What keeps a pod on a node whose new taint it does not tolerate. One that is down with its node is harm enough. */
export function taintHindranceOf(pod: Pod, {base, cluster}: Rehearsal) {
	const hindrance = cluster.hindranceOf(pod.workload);
	const mustGo = ({state}: Copy) =>
		toleratedSeconds(state.get('Node', pod.node ?? '')?.taints ?? [], pod.spec.tolerations) !== Infinity;
	const isKept = hindrance?.cause === 'webhook' && current(cluster.state, pod)?.isReady === pod.isReady;
	return isKept && mustGo(cluster) && !mustGo(base.settled) ? hindrance : undefined;
}

function stayingEnding(pod: Pod, rehearsal: Rehearsal): PodOutcome {
	const hindrance = taintHindranceOf(pod, rehearsal);
	return hindrance
		? {pod, fate: 'blocked', reason: hindrance.text}
		: {pod, fate: 'stays', reason: whyStays(pod, rehearsal)};
}

function whyNew(pod: Pod, {state}: Copy): Sayable {
	const complaint = complaintOf(state, pod);
	return complaint ? message('new-pod-fails', complaint) : message('pod-is-new');
}

const newEnding = (pod: Pod, cluster: Copy): PodOutcome =>
	pod.node === undefined
		? {pod, successor: pod, fate: 'pending', reason: whyUnplaced(message('pod-is-new'), pod, cluster)}
		: {pod, successor: pod, fate: 'moved', reason: whyNew(pod, cluster)};

/** Every pod that was on a node acted on, that left any other, or that the actions brought about. */
export function endingsOf(rehearsal: Rehearsal): PodOutcome[] {
	const {base, actions, cluster, timeline, obstacles, createdPods} = rehearsal;
	const before = base.settled.state;
	const movesByUid = new Map(timeline.moves.map((move) => [move.pod.uid, move]));
	const endings = new Map<string, PodOutcome>();
	for (const move of timeline.moves) {
		const pod = current(before, move.pod);
		if (pod) {
			endings.set(pod.key, Object.assign(movedEnding(move, movesByUid, cluster), {pod}));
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
			endings.set(pod.key, stayingEnding(pod, rehearsal));
		}
	}

	const successors = new Set([...endings.values()].map(({successor}) => successor?.key));
	for (const key of createdPods) {
		const pod = cluster.state.get('Pod', key);
		if (pod && (isActive(pod) || pod.failure) && !successors.has(key)) {
			endings.set(key, newEnding(pod, cluster));
		}
	}

	return [...endings.values()];
}
