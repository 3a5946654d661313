import type {Forecast, Harm} from '../forecast/types.ts';
import {groupBy} from '../base/collections.ts';
import {hasEmptyDirectory, isActive, isDaemon, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {toleratedSeconds} from '../api/taints.ts';
import {listed} from '../base/text.ts';
import {controllerOf} from '../state/workloads.ts';
import type {Action} from '../operations/action.ts';

/** Harm to bystanders that a plain yes does not cover. */
export type Hazard = {
	readonly workload: string;
	/** The keys of the pods. */
	readonly pods: readonly string[];
	readonly node: string;
	/** One sentence that names the pods. */
	readonly text: string;
};

const forecastHazards = new Map<Harm['type'], string>([
	['drops-to-zero', 'would leave its workload with no ready pod'],
	['budget-broken', 'would break its disruption budget, which a NoExecute taint ignores'],
]);

/** What can be said of one pod without a forecast, and so holds even where the forecast is unknown. */
function ownHazardOf(state: ClusterState, pod: Pod): string | undefined {
	if (isDaemon(pod)) {
		return "is the node's DaemonSet agent";
	}

	if (!pod.owner) {
		return 'would be lost for good: no controller would recreate it';
	}

	if (hasEmptyDirectory(pod)) {
		return 'would lose its emptyDir data';
	}

	return controllerOf(state, pod) ? undefined : `may be lost: what its ${pod.owner.kind} would do is unknown`;
}

function blindSpotsOf(state: ClusterState, node: string): Hazard[] {
	return (['Pod', 'PodDisruptionBudget'] as const)
		.filter((kind) => state.gaps.has(kind))
		.map((kind) => ({
			workload: '',
			pods: [],
			node,
			text: `Not every ${kind} can be seen, so the taint may do harm on ${node} that is not listed here.`,
		}));
}

/** A NoExecute taint cannot spare the pods that do not tolerate it. Every other action chooses its pods, or asks. */
export function hazardsOf(
	state: ClusterState,
	action: Action,
	forecast: Forecast,
	isBystander: (pod: Pod) => boolean,
): Hazard[] {
	if (action.type !== 'taint' || !('add' in action.edit) || action.edit.add.effect !== 'NoExecute') {
		return [];
	}

	const taints = [action.edit.add];
	const hit = action.nodes
		.flatMap((node) => state.podsOn(node))
		.filter((pod) => isActive(pod) && !isMirror(pod) && isBystander(pod))
		.filter((pod) => toleratedSeconds(taints, pod.spec.tolerations) < Infinity);
	const hazards = [...groupBy(hit, (pod) => pod.workload)].flatMap(([workload, pods]) => {
		const reasons = [
			...pods.map((pod) => ownHazardOf(state, pod)),
			...forecast.harms.filter((harm) => harm.workload === workload).map((harm) => forecastHazards.get(harm.type)),
		];
		const reason = reasons.find(Boolean);
		const keys = pods.map((pod) => pod.key);
		return reason ? {workload, pods: keys, node: pods[0]?.node ?? '', text: `${listed(keys)} ${reason}.`} : [];
	});
	return [...hazards, ...blindSpotsOf(state, action.nodes[0] ?? '')];
}
