import {isWorkloadKind, splitWorkloadId} from '../api/kinds.ts';
import {groupBy} from '../base/collections.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Forecast} from '../forecast/types.ts';
import type {ClusterState} from '../state/state.ts';
import {countHealthy, desiredOf} from '../state/workloads.ts';
import type {Target} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import {whyShort} from './roots.ts';

/** A workload that has been scaled down, has finished or was deleted since is not waited for. */
const wanted = (state: ClusterState, workload: string, ready: number) =>
	isWorkloadKind(splitWorkloadId(workload).kind) ? Math.min(ready, desiredOf(state, workload)) : ready;

/** Resolves with why not, if the workloads do not get to that many ready pods in time. */
export async function awaitReady(
	roll: PlanRun,
	counts: ReadonlyArray<readonly [workload: string, ready: number, ...rest: number[]]>,
	brake?: AbortSignal,
): Promise<Sayable | undefined> {
	const short = new Map<string, Sayable>();
	const complaint = () => {
		const {state} = roll.cluster;
		short.clear();
		for (const [workload, ready] of counts) {
			const [has, needs] = [countHealthy(state.podsOf(workload)), wanted(state, workload, ready)];
			if (has < needs) {
				short.set(workload, message('workload-short', workload, has, needs));
			}
		}

		return short.size > 0 ? message('several', [...short.values()]) : undefined;
	};

	const roots = () => whyShort(roll.cluster, [...short.keys()]);
	return roll.waitOut(complaint, brake, {nodes: roll.nodesAt('recovering'), roots});
}

/**
For each node of a wave, the workloads that its drain disturbs. Each answers for the victims on other nodes too.

Whoever owns it, a pod that the model cannot place while the node is out comes back only with the node. One whose
replacement is refused does not come back at all, and if that was accepted it is not waited for.
*/
export function targetsOf({pods, workloads, excused}: Forecast, nodes: readonly string[]): (node: string) => Target[] {
	const leaving = groupBy(
		pods.filter(({fate, from}) => fate !== 'stays' && from !== undefined),
		({workload}) => workload,
	);
	const isBare = (workload: string) => splitWorkloadId(workload).kind === 'Pod';
	const refusals = excused.filter(
		({verdict, cause}) => verdict === 'degraded' && (cause === 'pod-security' || cause === 'missing-reference'),
	);
	const lost = new Set(refusals.map(({workload}) => workload));
	return (node) =>
		workloads
			.filter(({workload}) => leaving.get(workload)?.some(({from = ''}) => from === node || !nodes.includes(from)))
			.filter(({workload}) => !isBare(workload))
			.map(({workload, initialReady, finalReady}) => {
				const whileOut = Math.min(initialReady, finalReady);
				return [workload, whileOut, lost.has(workload) ? whileOut : initialReady];
			});
}

/** Waits for all that these finished nodes held, but for what may need a node that is still out. */
export async function awaitRecovery(roll: PlanRun, nodes: readonly string[]): Promise<Sayable | undefined> {
	const unfinished = [...roll.entries.values()].filter(({step}) => step !== 'done');
	const excused = new Set(unfinished.flatMap(({targets = []}) => targets.map(([workload]) => workload)));
	const owed = nodes.flatMap((node) => roll.entries.get(node)?.targets ?? []);
	return awaitReady(
		roll,
		owed.flatMap(([workload, , onceBack]) => (excused.has(workload) ? [] : [[workload, onceBack] as const])),
	);
}
