import {groupBy, unique} from '../base/collections.ts';
import {isWorkloadKind, workloadId} from '../api/kinds.ts';
import {isHealthy} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {compareText} from '../base/text.ts';
import type {Action} from '../operations/action.ts';
import {desiredOf, healthyIn} from '../state/workloads.ts';
import {creationFailureOf, type PodOutcome} from './fates.ts';
import {goesWithNode, type Rehearsal} from './rehearse.ts';
import type {WorkloadForecast} from './types.ts';

/** One workload's part in a rehearsal. */
export type Touched = WorkloadForecast & {
	/** Without the agents of a node that is out, which count for nothing. */
	readonly endings: readonly PodOutcome[];
	/** How many of its ready pods are such agents. */
	readonly agentsOut: number;
};

/** A workload whose every new pod is refused shows in no pod's fate. */
function namedBy(action: Action): string[] {
	const objects = action.type === 'apply' ? action.objects.filter(({kind}) => isWorkloadKind(kind)) : [];
	const applied = objects.map(({kind, metadata}) => workloadId(metadata.namespace ?? '', kind, metadata.name ?? ''));
	return action.type === 'scale' ? [action.workload] : applied;
}

export function touchedBy(rehearsal: Rehearsal, all: readonly PodOutcome[]): Touched[] {
	const {base, cluster, timeline, nodesOut, bystanders} = rehearsal;
	const [before, after] = [base.settled.state, cluster.state];
	const byWorkload = groupBy(all, ({pod}) => pod.workload);
	const refused = rehearsal.actions.flatMap((action) => namedBy(action)).filter((id) => creationFailureOf(after, id));
	const workloads = unique([...byWorkload.keys(), ...timeline.readiness.keys(), ...refused]).toSorted(compareText);
	return workloads
		.filter((workload) => !bystanders?.has(workload))
		.map((workload) => {
			const own = byWorkload.get(workload) ?? [];
			const initialReady = healthyIn(before, workload);
			// Other controllers want fewer pods once they have lost some, which would hide the loss.
			const hasReplicas = after.workload(workload)?.spec.replicas !== undefined;
			return {
				workload,
				desired: Math.max(desiredOf(after, workload), hasReplicas ? 0 : desiredOf(before, workload)),
				initialReady,
				minReady: Math.min(initialReady, timeline.readiness.get(workload)?.lowest ?? initialReady),
				finalReady: healthyIn(after, workload),
				endings: own.filter(({pod}) => !goesWithNode(pod, nodesOut)),
				agentsOut: own.filter(({pod}) => goesWithNode(pod, nodesOut) && isHealthy(pod)).length,
			};
		});
}

export const podsIn = (all: ReadonlyArray<{readonly pod: Pod}>): Pod[] => all.map(({pod}) => pod);

export const keysOf = (all: ReadonlyArray<{readonly key: string}>): string[] => all.map(({key}) => key);

/** The fields of a risk that say what it concerns. */
export function about(workload: string, pods: readonly Pod[] = [], budgets: readonly string[] = []) {
	return {workload, pods: keysOf(pods), budgets};
}
