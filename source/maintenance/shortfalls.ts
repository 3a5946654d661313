import {unique} from '../base/collections.ts';
import {isServing} from '../plan/harm.ts';
import type {ClusterState} from '../state/state.ts';
import {desiredOf, healthyIn} from '../state/workloads.ts';

export type Shortfall = {readonly workload: string; readonly ready: number; readonly desired: number};

/** The workloads that a roll leaves less ready than it found them. An audit is silent on one that is at zero. */
export const shortfallsSince = (first: ClusterState, last: ClusterState): Shortfall[] =>
	unique(first.all('Pod').map(({workload}) => workload))
		.filter((workload) => isServing(workload))
		.map((workload) => ({workload, ready: healthyIn(last, workload), desired: desiredOf(last, workload)}))
		.filter(({workload, ready, desired}) => ready < Math.min(desired, healthyIn(first, workload)));
