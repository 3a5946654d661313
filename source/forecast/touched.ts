import {groupBy, unique} from '../base/collections.ts';
import {isHealthy} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {compareText} from '../base/text.ts';
import {readinessOf, type PodOutcome} from './fates.ts';
import {goesWithNode, type Rehearsal} from './rehearse.ts';
import type {Risk, WorkloadForecast} from './types.ts';

/** One workload's part in a rehearsal. */
export type Touched = WorkloadForecast & {
	/** Without the agents of a node that is out, which count for nothing. */
	readonly endings: readonly PodOutcome[];
	/** How many of its ready pods are such agents. */
	readonly agentsOut: number;
};

export function touchedBy(rehearsal: Rehearsal, endings: readonly PodOutcome[]): Touched[] {
	const byWorkload = groupBy(endings, ({pod}) => pod.workload);
	const workloads = unique([...byWorkload.keys(), ...rehearsal.timeline.readiness.keys()]).toSorted(compareText);
	return workloads.map((workload) => {
		const own = byWorkload.get(workload) ?? [];
		const {desired, initialReady, minReady, finalReady} = readinessOf(workload, rehearsal);
		const endings = own.filter(({pod}) => !goesWithNode(pod, rehearsal.nodesOut));
		const agentsOut = own.filter(({pod}) => goesWithNode(pod, rehearsal.nodesOut) && isHealthy(pod)).length;
		// Spelled out, since V8 gives each object that starts with a spread a hidden class of its own.
		return {workload, desired, initialReady, minReady, finalReady, endings, agentsOut};
	});
}

export const podsIn = (all: ReadonlyArray<{readonly pod: Pod}>): Pod[] => all.map(({pod}) => pod);

export const keysOf = (all: ReadonlyArray<{readonly key: string}>): string[] => all.map(({key}) => key);

/** The fields of a risk that say what it concerns. */
export const about = (
	workload: string,
	pods: readonly Pod[] = [],
	budgets: readonly string[] = [],
): Pick<Risk, 'workload' | 'pods' | 'budgets'> => ({workload, pods: keysOf(pods), budgets});
