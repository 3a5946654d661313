// Who a change affects: each workload's figures, and its team.
import {minBy, orderBy} from 'es-toolkit';
import {splitWorkloadId} from '../api/kinds.ts';
import type {Labels} from '../api/objects.ts';
import {traitsOf} from '../api/owners.ts';
import {isAgent} from '../api/pods.ts';
import type {ClusterState} from '../state/state.ts';
import {countHealthy, desiredOf} from '../state/workloads.ts';
import type {Course, Impact} from './types.ts';

export type Affected = Impact & {
	readonly workload: string;
	readonly initial: number;
	readonly lowest: number;
	/** Milliseconds with fewer ready pods than at first, and with none. */
	readonly short: number;
	readonly atZero: number;
	/** It serves, and at some point has no ready pod. A Job only starts again. */
	readonly goesDown: boolean;
	readonly staysDown: boolean;
};

function measure(state: ClusterState, workload: string, impact: Impact, end: number): Affected {
	// A surge's extra pod is ready before the first one leaves, and is no part of the workload's strength.
	const strength = Math.max(countHealthy(state.podsOf(workload)), desiredOf(state, workload)) || Infinity;
	const initial = Math.min(impact.samples[0]?.ready ?? 0, strength);
	const samples = impact.samples.map(({at, ready}) => ({at, ready: Math.min(ready, initial)}));
	const timeUnder = (level: number) =>
		samples.reduce((sum, {at, ready}, index) => sum + (ready < level ? (samples[index + 1]?.at ?? end) - at : 0), 0);
	const lowest = minBy(samples, ({ready}) => ready)?.ready ?? initial;
	const goesDown = initial > 0 && lowest === 0 && !traitsOf(splitWorkloadId(workload)).runsToCompletion;
	return {
		moves: impact.moves,
		samples,
		workload,
		initial,
		lowest,
		short: timeUnder(initial),
		atZero: goesDown ? timeUnder(1) : 0,
		goesDown,
		staysDown: goesDown && samples.at(-1)?.ready === 0,
	};
}

/** A node's own agents are meant to go down with it. */
const runsAgents = (state: ClusterState, workload: string) =>
	splitWorkloadId(workload).kind === 'DaemonSet' || state.podsOf(workload).some((pod) => isAgent(pod));

/** Hardest hit first. `state` is the cluster before the change. */
export const affectedBy = (state: ClusterState, {impacts, end}: Course): Affected[] =>
	orderBy(
		[...impacts]
			.filter(([workload]) => !runsAgents(state, workload))
			.map(([workload, impact]) => measure(state, workload, impact, end)),
		['staysDown', 'goesDown', 'atZero', ({lowest, initial}) => lowest / initial || 0, 'short', 'workload'],
		['desc', 'desc', 'desc', 'asc', 'desc', 'asc'],
	);

type Labelled = {readonly labels: Labels} | undefined;

/** A team is the label's value on the first of a workload, its pods and its namespace to have it. With no label, the namespace. */
export function teamsIn(state: ClusterState, label: string | undefined) {
	const teamOf = (namespace: string, ...holders: Labelled[]) =>
		label === undefined
			? namespace
			: [...holders, state.get('Namespace', namespace)]
					.map((holder) => (holder && Object.hasOwn(holder.labels, label) ? holder.labels[label] : undefined))
					.find(Boolean);
	return {
		ofObject: (object: NonNullable<Labelled> & {readonly namespace: string}) => teamOf(object.namespace, object),
		ofWorkload: (id: string) => teamOf(splitWorkloadId(id).namespace, state.workload(id), ...state.podsOf(id)),
	};
}
