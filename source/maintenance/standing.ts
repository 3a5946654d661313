// How far a plan has come, for whoever else looks at the cluster. Its runner says so with each renewal of the lock.
import {maxBy} from 'es-toolkit';
import type {Node} from '../api/records.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {isRunning} from '../operations/run.ts';
import {lockKey, notesOn, progressIn} from './node-progress.ts';
import type {NodeStep} from './progress.ts';

/** It holds no command and no output, as snapshots keep it. */
export type Standing = {
	readonly done: number;
	/** Unknown if an earlier release left the notes. */
	readonly total?: number;
	readonly wave?: number;
	readonly waves?: number;
	readonly inHand: ReadonlyArray<{readonly name: string; readonly stage: NodeStep | 'gate' | 'unfinished'}>;
	readonly upgrade?: {readonly upgraded: number; readonly total: number};
};

/** Three times a lock's lifetime, since the two clocks need not agree. */
const longestSilence = 60_000;

const isCount = (value: unknown) => value === undefined || typeof value === 'number';

/** Anyone who may patch a node can have written it. */
function readStanding(lock: string): Standing | undefined {
	try {
		const {done, total, wave, waves, inHand, upgrade} = JSON.parse(lock.slice(lock.indexOf('{'))) as Standing;
		const isSound =
			typeof done === 'number' &&
			[total, wave, waves, upgrade?.upgraded, upgrade?.total].every((value) => isCount(value)) &&
			inHand.every(({name, stage}) => typeof name === 'string' && typeof stage === 'string');
		return isSound ? {done, total, wave, waves, inHand, upgrade} : undefined;
	} catch {
		return undefined;
	}
}

function standingIn(notes: ReturnType<typeof progressIn>): Standing {
	const unfinished = notes.filter(({entry}) => entry.step !== 'done');
	return {
		done: notes.length - unfinished.length,
		total: maxBy(notes, ({at}) => at)?.entry.total,
		inHand: unfinished.map(({node}) => ({name: node, stage: 'unfinished'})),
	};
}

/**
The plan that is running on a live cluster, or else the last that was left unfinished.

One that has `died` left its lock, and its process is gone. One that is `silent` has not renewed it, which is all that can
be known of another machine.
*/
export function planOn(cluster: Cluster) {
	const {state, identity, link} = cluster;
	const marked = identity.mode === 'live' ? state.journalled() : [];
	const nodes = marked.filter((record): record is Node => record.kind === 'Node');
	const lock = maxBy(notesOn(nodes, lockKey), ({at}) => at);
	const notes = progressIn({nodes: () => nodes});
	const last = lock ?? maxBy(notes, ({at}) => at);
	if (!last) {
		return undefined;
	}

	const {run, at} = last;
	const isSilent = link.status === 'current' && cluster.now() - at > longestSilence;
	const fate = lock ? (isRunning(run, at) === false ? 'died' : isSilent ? 'silent' : 'running') : 'stopped';
	const standing = (lock && readStanding(lock.value)) ?? standingIn(notes.filter((note) => note.run.id === run.id));
	return {state: fate, run, lastSeenAt: at, ...standing} as const;
}

export type PlanOn = NonNullable<ReturnType<typeof planOn>>;
