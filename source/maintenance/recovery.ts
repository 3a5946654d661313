import type {Forecast, WorkloadForecast} from '../forecast/types.ts';
import {isWorkloadKind, splitWorkloadId} from '../api/kinds.ts';
import type {ClusterState} from '../state/state.ts';
import {listed} from '../base/text.ts';
import {countHealthy, desiredOf} from '../state/workloads.ts';
import type {PlanRun} from './plan-run.ts';

/** How many ready pods each workload should have. */
export type Targets = ReadonlyArray<readonly [workload: string, ready: number]>;

/** A workload that has been scaled down, has finished or was deleted since is not waited for. */
function wanted(state: ClusterState, workload: string, ready: number): number {
	const {kind} = splitWorkloadId(workload);
	if (kind === 'Pod' || kind === 'DaemonSet') {
		return 0;
	}

	return isWorkloadKind(kind) ? Math.min(ready, desiredOf(state, workload)) : ready;
}

/** Resolves with why not, if the workloads do not get there in time. */
export async function awaitReady(roll: PlanRun, targets: Targets): Promise<string | undefined> {
	return roll.waitOut(() => {
		const {state} = roll.cluster;
		const short = targets
			.map(([workload, ready]) => ({
				workload,
				has: countHealthy(state.podsOf(workload)),
				needs: wanted(state, workload, ready),
			}))
			.filter(({has, needs}) => has < needs);
		return listed(short.map(({workload, has, needs}) => `${workload} has ${has} of ${needs} ready`)) || undefined;
	});
}

/** The model cannot say what an operator does, so its pods are expected to be replaced. */
const whileOut = ({workload, initialReady, finalReady}: WorkloadForecast) =>
	isWorkloadKind(splitWorkloadId(workload).kind) ? Math.min(initialReady, finalReady) : initialReady;

export const targetsWhileOut = ({workloads}: Forecast): Targets =>
	workloads.map((each) => [each.workload, whileOut(each)]);

export const targetsOnceBack = ({workloads}: Forecast): Targets =>
	workloads.map(({workload, initialReady}) => [workload, initialReady]);
