import {minBy} from 'es-toolkit/array';
import type {ClusterState} from '../state/state.ts';
import type {Readiness} from '../state/readiness.ts';
import {Timeline, type Move} from '../state/timeline.ts';
import {desiredOf} from '../state/workloads.ts';
import {replace, type Recording} from './recording.ts';

export function timelineOf(recording: Recording): Timeline {
	const timeline = new Timeline();
	const state = recording.state.fork();
	for (const entry of recording.entries) {
		if (entry.type === 'change') {
			replace(state, entry.before, entry.after);
			timeline.apply(entry, state);
		} else if (entry.type === 'note') {
			timeline.note(entry);
		}
	}

	return timeline;
}

function moveAt(move: Move, now: number, state: ClusterState): Move {
	const ifPast = (at: number | undefined) => (at !== undefined && at <= now ? at : undefined);
	const readyAt = ifPast(move.readyAt);
	const current = move.replacement && state.get('Pod', move.replacement.key);
	const starting = current?.uid === move.replacement?.uid ? current : undefined;
	const replacement = readyAt === undefined ? starting : move.replacement;
	return {...move, goneAt: ifPast(move.goneAt), readyAt, replacement};
}

function readinessAt(readiness: Readiness, now: number, state: ClusterState): Readiness {
	const {workload, initial} = readiness;
	const samples = readiness.samples.filter(({at}) => at <= now);
	const lowest = Math.min(initial, minBy(samples, ({ready}) => ready)?.ready ?? initial);
	const desired = state.workload(workload) ? desiredOf(state, workload) : readiness.desired;
	return {workload, initial, lowest, current: samples.at(-1)?.ready ?? initial, desired, samples};
}

/** A timeline as it stood earlier, when the cluster was in `state`: far cheaper than reducing the changes again. */
export function rewind(whole: Timeline, now: number, state: ClusterState): Timeline {
	const timeline = new Timeline();
	for (const entry of whole.entries.filter(({at}) => at <= now)) {
		timeline.entries.push(entry.type === 'move' ? moveAt(entry, now, state) : entry);
	}

	for (const [workload, readiness] of whole.readiness) {
		if (readiness.samples.some(({at}) => at <= now)) {
			timeline.readiness.set(workload, readinessAt(readiness, now, state));
		}
	}

	return timeline;
}
