// Which workloads a drain may give extra replicas, and why not the others.
import {hostnameLabel} from '../../api/nodes.ts';
import {claimsOf, isDaemon, isHealthy} from '../../api/pods.ts';
import {traitsOf} from '../../api/owners.ts';
import type {Budget, Pod, Workload} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {message, type Message} from '../../base/message.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import {isOperatorManaged} from '../../state/operated.ts';
import {autoscalersOf, type PodAutoscaler} from '../../state/pod-autoscalers.ts';
import type {ClusterState} from '../../state/state.ts';
import {countHealthy, resolveCount} from '../../state/workloads.ts';
import type {Action} from '../action.ts';
import {classifyPods} from '../drain-filters.ts';
import {countBeforeSurge} from './counts.ts';

/** A workload with ready pods to move. */
type Mover = {
	readonly workload: string;
	readonly pods: readonly Pod[];
	/** A plain eviction would leave it with no ready pod, or would never be allowed. */
	readonly isNeeded: boolean;
};

export type Candidate = Mover & {
	readonly deployment: Workload;
	readonly autoscaler: PodAutoscaler | undefined;
	/** Its own count, without what an interrupted surge has left. */
	readonly replicas: number;
};

export type Barred = Mover & {readonly bar: Message};

/** A claim that cannot be read may be such a disk too. */
function hasSingleAttachDisk(state: ClusterState, pod: Pod): boolean {
	const ephemeral = pod.spec.volumes?.flatMap(({name, ephemeral}) => (ephemeral ? `${pod.name}-${name}` : [])) ?? [];
	const isShared = (name: string) =>
		state
			.get('PersistentVolumeClaim', `${pod.namespace}/${name}`)
			?.spec.accessModes?.some((mode) => mode.endsWith('Many'));
	const isInline = pod.spec.volumes?.some(
		(volume) =>
			volume.awsElasticBlockStore ??
			[volume.gcePersistentDisk, volume.iscsi, volume.rbd].some((disk) => disk && !disk.readOnly),
	);
	return Boolean(isInline) || claimsOf(pod).some((name) => !ephemeral.includes(name) && !isShared(name));
}

/** A budget that counts from the replicas asks for more as they grow. */
function opensWithOneMore({spec: {minAvailable = 0, maxUnavailable}}: Budget, expected: number): boolean {
	const total = expected + 1;
	return maxUnavailable === undefined
		? resolveCount(minAvailable, total) < total
		: resolveCount(maxUnavailable, total) > 0;
}

function barOn(state: ClusterState, deployment: Workload, pod: Pod): Message | undefined {
	const [autoscaler, rival] = autoscalersOf(state, pod.workload);
	const [budget, overlapping] = state.budgetsCovering(pod);
	const keeper = deployment.owner ?? autoscaler?.owner;
	const isShut = budget && !opensWithOneMore(budget, budgetStatusOf(state, budget, 0).expectedPods ?? 0);
	const bars = [
		deployment.spec.strategy?.type === 'Recreate' && message('surge-bar-recreate'),
		hasSingleAttachDisk(state, pod) && message('surge-bar-disk'),
		keeper && message('surge-bar-owner', keeper.kind, keeper.name),
		[deployment, pod].some((each) => isOperatorManaged(state, each)) && message('surge-bar-operator'),
		rival && message('surge-bar-autoscalers'),
		overlapping && message('surge-bar-overlap'),
		isShut && message('surge-bar-budget', budget.key),
	];
	return bars.find((bar) => typeof bar === 'object');
}

function isSurgeNeeded(state: ClusterState, pods: readonly Pod[], surplus: number): boolean {
	const [pod] = pods as [Pod];
	const all = state.podsOf(pod.workload);
	const [budget] = state.budgetsCovering(pod);
	const {desiredHealthy = 0, expectedPods = Infinity} = budget ? budgetStatusOf(state, budget, 0) : {};
	const isKeptUp = desiredHealthy > expectedPods - pods.length;
	return desiredHealthy >= expectedPods - surplus || (countHealthy(all) - surplus <= pods.length && !isKeptUp);
}

function consider(state: ClusterState, pods: readonly Pod[], run?: string): Candidate | Barred {
	const [pod] = pods as [Pod];
	const {workload} = pod;
	const deployment = state.workload(workload);
	if (deployment?.kind !== 'Deployment') {
		const bar = message(deployment?.kind === 'StatefulSet' ? 'surge-bar-stateful' : 'surge-bar-kind');
		return {workload, pods, isNeeded: isSurgeNeeded(state, pods, 0), bar};
	}

	const replicas = countBeforeSurge(deployment, 'replicas', run);
	const mover = {workload, pods, isNeeded: isSurgeNeeded(state, pods, (deployment.spec.replicas ?? 1) - replicas)};
	// The extra pod is placed as if the old one stayed, so it may not go where that leaves a gap.
	const isSpread = pod.spec.topologySpreadConstraints?.some(({topologyKey}) => topologyKey !== hostnameLabel);
	const bar = barOn(state, deployment, pod) ?? (isSpread && !mover.isNeeded ? message('surge-bar-spread') : undefined);
	return bar ? {...mover, bar} : {...mover, deployment, autoscaler: autoscalersOf(state, workload)[0], replicas};
}

const isServing = (pod: Pod) =>
	isHealthy(pod) && pod.owner !== undefined && !isDaemon(pod) && !traitsOf(pod.owner).runsToCompletion;

/** Sorts the workloads of pods that are to be evicted together. */
export function sortForSurge(state: ClusterState, pods: readonly Pod[], run?: string) {
	const serving = pods.filter((pod) => isServing(pod));
	const all = [...groupBy(serving, ({workload}) => workload).values()].map((own) => consider(state, own, run));
	return {candidates: all.filter((each) => 'deployment' in each), barred: all.filter((each) => 'bar' in each)};
}

/** What an action would surge if it began now, and what it would not. */
export function surgesOf(state: ClusterState, action: Action): ReturnType<typeof sortForSurge> {
	const nodes = action.type === 'drain' && action.options.surge ? action.nodes : [];
	const options = action.type === 'drain' ? action.options : {};
	const pods = nodes.flatMap((node) => classifyPods(state, node, options, 0).evict);
	return sortForSurge(state, pods);
}
