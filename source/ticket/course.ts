import {maxBy, sumBy} from 'es-toolkit';
import {splitWorkloadId} from '../api/kinds.ts';
import {traitsOf} from '../api/owners.ts';
import {isAgent} from '../api/pods.ts';
import {groupBy, tally} from '../base/collections.ts';
import type {Move, Timeline} from '../state/timeline.ts';
import type {Course, Impact, Wave} from './types.ts';

/** What a timeline shows of each workload, on an axis that starts at `zero`. */
export function impactsIn(timeline: Timeline, zero: number): Map<string, Impact> {
	const moves = tally(timeline.moves, ({pod}) => pod.workload);
	const impacts = new Map<string, Impact>();
	for (const {workload, samples, lowest, initial, desired} of timeline.readiness.values()) {
		// A Job that ends, or a workload that is scaled down, has fewer pods through no fault of the change.
		const isShort = lowest < Math.min(initial, desired) && !traitsOf(splitWorkloadId(workload)).runsToCompletion;
		if (moves.has(workload) || isShort) {
			const shifted = samples.map(({at, ready}) => ({at: at - zero, ready}));
			impacts.set(workload, {moves: moves.get(workload) ?? 0, samples: shifted});
		}
	}

	return impacts;
}

/** How long these moves would wait for pods that use their whole grace period. Pods that keep their name go in turn. */
export function graceOf(moves: readonly Move[]): number {
	const timeOf = ({pod}: Move) => pod.spec.terminationGracePeriodSeconds * 1000;
	const evicted = moves.filter(({pod}) => !isAgent(pod));
	let longest = 0;
	for (const own of groupBy(evicted, ({pod}) => pod.workload).values()) {
		const isInTurn = traitsOf(own[0]!.pod.owner).replaces === 'once-gone';
		longest = Math.max(longest, isInTurn ? sumBy(own, timeOf) : timeOf(own[0]!));
	}

	return longest;
}

/** The course of a change that one timeline followed from `startedAt`, on its cluster's clock, to the end. */
export function courseOf(timeline: Timeline, startedAt: number, waves: readonly Wave[]): Course {
	const movesFrom = groupBy(timeline.moves, ({from}) => from);
	const impacts = impactsIn(timeline, startedAt);
	const ends = [...waves.map(({end}) => end), ...[...impacts.values()].map(({samples}) => samples.at(-1)?.at ?? 0)];
	return {
		waves: waves.map((wave) => ({slack: graceOf(wave.nodes.flatMap((node) => movesFrom.get(node) ?? [])), ...wave})),
		impacts,
		end: Math.max(0, maxBy(ends, (end) => end) ?? 0),
	};
}
