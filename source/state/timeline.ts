import {maxBy} from 'es-toolkit';
import {isWorkloadKind, workloadId} from '../api/kinds.ts';
import {mayReuseName, traitsOf} from '../api/owners.ts';
import {isActive, isDaemon, isHealthy} from '../api/pods.ts';
import type {Change, Pod} from '../api/records.ts';
import {troubleOf} from '../api/trouble.ts';
import {journalPrefix, surgeSuffix} from './indexes.ts';
import {PodNotes, nodeNotes} from './notes.ts';
import type {Readiness} from './readiness.ts';
import type {ClusterState} from './state.ts';
import {controllerOf, desiredOf, healthyIn, ownerIfActive, homeOf} from './workloads.ts';

export type Cause = 'taint' | 'eviction' | 'preemption' | 'node-failure' | 'deletion';

/** A pod left a node for a cause, and its replacement was ready on some node after so long. */
export type Move = {
	readonly type: 'move';
	readonly at: number;
	/** As it was when it began to leave. */
	readonly pod: Pod;
	readonly from: string;
	readonly cause: Cause;
	goneAt?: number;
	/** As it was last seen. */
	replacement?: Pod;
	readyAt?: number;
	/** Its replacement was ready before it left. */
	isSurged?: true;
};

/** Anything else worth a line: `cordon`, `uncordon`, `taint`, `untaint`, `down`, `up`, `nominated`, `failing`, `rejected`, `kubelet`, or a caller's own. */
export type Note = {
	readonly type: 'note';
	readonly at: number;
	readonly verb: string;
	readonly subject: string;
	readonly detail?: string;
};

const causesByReason = new Map<string | undefined, Cause>([
	['DeletionByTaintManager', 'taint'],
	['EvictionByEvictionAPI', 'eviction'],
	['TerminationByKubelet', 'eviction'],
	['PreemptionByScheduler', 'preemption'],
	['DeletionByPodGC', 'node-failure'],
]);

/** A replacement that crashes this soon after it got ready has not ended its move. */
const probation = 120_000;

const healthOf = (pod: Pod | undefined) => Number(pod !== undefined && isHealthy(pod));

/** Where a move waits for its replacement. A DaemonSet's pod comes back to its node. */
const lineOf = (pod: Pod) => (isDaemon(pod) ? `${pod.workload} ${homeOf(pod)}` : pod.workload);

/** Whether a pod can stand for one of another name. */
const canReplace = (pod: Pod) => isDaemon(pod) || !traitsOf(pod.owner).keeps;

/** An operator that brings its pods back under their names may do so in any order. */
const moveEndedBy = (pod: Pod, moves: readonly Move[] | undefined): Move | undefined =>
	(mayReuseName(traitsOf(pod.owner)) ? moves?.find((move) => move.pod.name === pod.name) : undefined) ??
	(canReplace(pod) ? moves?.[0] : undefined);

const isSurging = ({workload, isReady}: Pod, state: ClusterState) =>
	isReady &&
	Object.keys(state.workload(workload)?.labels ?? {}).some(
		(key) => key.startsWith(journalPrefix) && key.endsWith(surgeSuffix),
	);

/** Reduces a cluster's changes to moves and ready counts, for live runs, forecasts and replays alike. */
export class Timeline {
	/** Oldest first. */
	readonly entries: Array<Move | Note> = [];
	readonly readiness = new Map<string, Readiness>();
	/** By the UID of the pod that is leaving, or of a replacement that is not yet ready. */
	readonly #following = new Map<string, Move>();
	/** By the UID of a replacement that has been ready, and may yet crash. */
	readonly #arrived = new Map<string, Move>();
	readonly #podNotes = new PodNotes();
	readonly #unreplaced = new Map<string, Move[]>();
	/** Workloads that were deleted, until their last pod has followed: that is no outage. */
	readonly #deleted = new Set<string>();

	constructor(
		/** The most entries, workloads and samples of each to keep, for a timeline that stays open for hours. */
		readonly limit = Infinity,
	) {}

	get moves(): Move[] {
		return this.entries.filter((entry) => entry.type === 'move');
	}

	/** Takes one change, with the state as it is just after it. */
	apply({at, before, after}: Change, state: ClusterState): void {
		const record = after ?? before;
		if (before?.kind === 'Node' && after?.kind === 'Node') {
			for (const note of nodeNotes(before, after)) {
				this.note({at, subject: after.name, ...note});
			}
		} else if (record?.kind === 'Pod' && this.#deleted.has(record.workload)) {
			this.#noteDeletion(record.workload, state);
		} else if (record?.kind === 'Pod') {
			this.#applyPod(at, before as Pod | undefined, after as Pod | undefined, state);
		} else if (record && isWorkloadKind(record.kind)) {
			this.#applyWorkload(workloadId(record.namespace, record.kind, record.name), state);
		}
	}

	note(note: Omit<Note, 'type'>): void {
		this.#add({type: 'note', ...note});
	}

	#track(workload: string, at: number, initial: number, desired: number): void {
		const samples = [{at, ready: initial}];
		this.readiness.set(workload, {workload, initial, lowest: initial, current: initial, desired, samples});
		if (this.readiness.size > this.limit) {
			const [oldest = ''] = this.readiness.keys();
			this.readiness.delete(oldest);
		}
	}

	#applyWorkload(workload: string, state: ClusterState): void {
		if (!state.workload(workload)) {
			this.readiness.delete(workload);
			this.#noteDeletion(workload, state);
			return;
		}

		this.#deleted.delete(workload);
		const readiness = this.readiness.get(workload);
		if (readiness) {
			readiness.desired = desiredOf(state, workload);
		}
	}

	#noteDeletion(workload: string, state: ClusterState): void {
		if (state.countOf(workload) > 0) {
			this.#deleted.add(workload);
		} else {
			this.#deleted.delete(workload);
		}
	}

	#applyPod(at: number, before: Pod | undefined, after: Pod | undefined, state: ClusterState): void {
		// After a gap in the watch, one change can swap a pod for another of the same name.
		const same = after?.uid === before?.uid ? after : undefined;
		const note = this.#podNotes.on(before, after);
		if (note) {
			this.note({at, ...note});
		}

		const isMove = before && isActive(before) && !(same && isActive(same)) && this.#leave(at, same ?? before, state);
		if (before && !same) {
			this.#forget(at, before);
		}

		if (after && isActive(after)) {
			this.#arrive(at, same && before, after);
		}

		const step = healthOf(after) - healthOf(before);
		if (isMove || step !== 0) {
			this.#count((after ?? before)?.workload ?? '', at, step, state);
		}
	}

	#forget(at: number, {uid}: Pod): void {
		const ended = this.#following.get(uid);
		if (ended) {
			ended.goneAt = at;
		}

		this.#following.delete(uid);
		this.#arrived.delete(uid);
	}

	#count(workload: string, at: number, step: number, state: ClusterState): void {
		// A pod that turns ready is no disruption, and no reason to start following its workload.
		if (step <= 0 && !this.readiness.has(workload)) {
			this.#track(workload, at, healthyIn(state, workload) - step, desiredOf(state, workload));
		}

		const readiness = this.readiness.get(workload);
		if (readiness && step !== 0) {
			readiness.current += step;
			readiness.lowest = Math.min(readiness.lowest, readiness.current);
			if (readiness.samples.push({at, ready: readiness.current}) > this.limit) {
				readiness.samples.shift();
			}
		}
	}

	/** Whether the pod's leaving is a move: scaling down, finishing, failing, being rejected and tidying up are not. */
	#leave(at: number, pod: Pod, state: ClusterState): boolean {
		const ending = pod.phase === 'Failed' ? troubleOf(pod)?.kind : undefined;
		const cause = causesByReason.get(pod.disruption?.reason) ?? (ending === 'evicted' ? 'eviction' : undefined);
		// A replacement that never got ready hands its move on to the next one.
		const interrupted = this.#following.get(pod.uid);
		if (interrupted) {
			this.#following.delete(pod.uid);
			interrupted.replacement = undefined;
			this.#awaitReplacement(interrupted);
		}

		if (
			pod.node === undefined ||
			ending === 'rejected' ||
			(!cause && (ending !== undefined || !isWanted(pod, state)))
		) {
			// When a surge ends, the ReplicaSet may keep a later pod rather than the one that stood in.
			const surged = this.#arrived.get(pod.uid);
			if (surged?.isSurged) {
				this.#findStandIn(surged, state);
			}

			return false;
		}

		const move: Move = {type: 'move', at, pod, from: pod.node, cause: cause ?? 'deletion'};
		this.#add(move);
		this.#following.set(pod.uid, move);
		if (!interrupted && !(isSurging(pod, state) && this.#findStandIn(move, state))) {
			this.#awaitReplacement(move);
		}

		return true;
	}

	/** In a surge the replacement comes first: the youngest ready pod that stands for no other. Returns whether there is one. */
	#findStandIn(move: Move, state: ClusterState): boolean {
		const free = state.podsOf(move.pod.workload).filter((pod) => isHealthy(pod) && !this.#arrived.has(pod.uid));
		const standIn = maxBy(free, ({createdAt = 0}) => createdAt);
		if (standIn) {
			Object.assign(move, {replacement: standIn, readyAt: move.at, isSurged: true});
			this.#arrived.set(standIn.uid, move);
		}

		return standIn !== undefined;
	}

	#awaitReplacement(move: Move): void {
		this.#unreplaced.set(lineOf(move.pod), [...(this.#unreplaced.get(lineOf(move.pod)) ?? []), move]);
	}

	#stopAwaiting(move: Move): void {
		const others = this.#unreplaced.get(lineOf(move.pod))?.filter((other) => other !== move) ?? [];
		if (others.length > 0) {
			this.#unreplaced.set(lineOf(move.pod), others);
		} else {
			this.#unreplaced.delete(lineOf(move.pod));
		}
	}

	#arrive(at: number, before: Pod | undefined, pod: Pod): void {
		const arrived = before && this.#arrived.get(pod.uid);
		if (arrived && at - (arrived.readyAt ?? at) < probation && troubleOf(pod)) {
			arrived.readyAt = undefined;
			this.#arrived.delete(pod.uid);
			this.#following.set(pod.uid, arrived);
		}

		const move = before ? this.#following.get(pod.uid) : moveEndedBy(pod, this.#unreplaced.get(lineOf(pod)));
		if (!move) {
			return;
		}

		if (!before) {
			this.#stopAwaiting(move);
			this.#following.set(pod.uid, move);
		}

		move.replacement = pod;
		if (pod.isReady) {
			move.readyAt = at;
			this.#arrived.set(pod.uid, move);
			this.#following.delete(pod.uid);
		}
	}

	#add(entry: Move | Note): void {
		const dropped = this.entries.push(entry) > this.limit ? this.entries.shift() : undefined;
		if (dropped?.type === 'move') {
			this.#stopAwaiting(dropped);
		}
	}
}

/** Whether a pod that was deleted with no stated cause is missed by its controller, or by its user if it has none. */
function isWanted(pod: Pod, state: ClusterState): boolean {
	if (pod.phase === 'Succeeded' || state.get('Namespace', pod.namespace)?.deletesAt !== undefined) {
		return false;
	}

	const controller = controllerOf(state, pod);
	if (!controller) {
		return pod.owner?.kind !== 'ReplicaSet';
	}

	const siblings = state.tallyOf(pod.workload, ownerIfActive).get(pod.owner!) ?? 0;
	return siblings < (controller.spec.replicas ?? Infinity);
}
