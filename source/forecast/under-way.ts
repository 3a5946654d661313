// Tells what a cluster was going to do anyway from what an action makes it do.
import {remove} from 'es-toolkit';
import {isActive} from '../api/pods.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Obstacle} from '../operations/action.ts';
import type {SimulatedCluster} from '../simulator/index.ts';
import type {ClusterState} from '../state/state.ts';
import type {Move} from '../state/timeline.ts';
import {countHealthy} from '../state/workloads.ts';
import {observe, type Seen} from './observe.ts';

/** All that happens to a cluster that is left alone. */
export type UnderWay = {
	readonly seen: Seen;
	/** By the pod's UID. */
	readonly moves: ReadonlyMap<string, Move>;
	/** Those whose pods change. */
	readonly workloads: readonly string[];
	readonly end: ClusterState;
};

/** Notes when each workload's pods last changed. Any other change is noted under the empty name. */
export function followChanges(cluster: Cluster) {
	const changedAt = new Map<string, number>();
	const stop = cluster.subscribe(({at, before, after}) => {
		const record = after ?? before;
		changedAt.set(record?.kind === 'Pod' ? record.workload : '', at);
	});
	const lastOutside = (workloads: ReadonlySet<string> | undefined, earliest: number) =>
		Math.max(earliest, ...[...changedAt].flatMap(([id, at]) => (id === '' || workloads?.has(id) ? [] : at)));
	return {changedAt, lastOutside, stop};
}

/** Lets a cluster come to rest. */
export async function leaveAlone(cluster: SimulatedCluster, signal: AbortSignal | undefined) {
	const {seen, stop} = observe(cluster, new Set());
	const changes = followChanges(cluster);
	const start = cluster.now();
	const ending = await cluster.settle({signal});
	stop();
	changes.stop();
	const moves = new Map(seen.timeline.moves.map((move) => [move.pod.uid, move]));
	const workloads = [...changes.changedAt.keys()].filter(Boolean);
	const underWay: UnderWay = {seen, moves, workloads, end: cluster.state};
	return {ending, underWay: cluster.now() > start ? underWay : undefined};
}

/** Equal for two ends of a workload that differ only in its pods' names and places. */
function outcomeOf(workload: string, state: ClusterState, {timeline}: Seen): string {
	const pods = state.podsOf(workload);
	const active = pods.filter((pod) => isActive(pod)).length;
	const lowest = timeline.readiness.get(workload)?.lowest;
	return `${state.workload(workload)?.generation} ${active} ${countHealthy(pods)} ${lowest}`;
}

/** Takes out of `seen` what would have happened anyway. Returns the workloads to which nothing else did. */
export function setAside(alone: UnderWay, seen: Seen, end: ClusterState, obstacles: readonly Obstacle[]): Set<string> {
	const {timeline, createdPods, breaches, deletedClaims} = seen;
	const isInevitable = ({pod, at, cause}: Move) => {
		const anyway = alone.moves.get(pod.uid);
		return anyway?.cause === cause && anyway.at <= at;
	};

	remove(timeline.entries, (entry) => entry.type === 'move' && isInevitable(entry));
	const disturbed = new Set([...timeline.moves, ...obstacles].map(({pod}) => pod.workload));
	const bystanders = new Set(
		alone.workloads.filter(
			(id) => !disturbed.has(id) && outcomeOf(id, end, seen) === outcomeOf(id, alone.end, alone.seen),
		),
	);
	for (const workload of bystanders) {
		timeline.readiness.delete(workload);
	}

	// Unless an action asked for them, the new pods of such a workload count only as those that replace its moves.
	const unedited = new Set(
		alone.workloads.filter((id) => end.workload(id)?.generation === alone.end.workload(id)?.generation),
	);
	const replacements = new Set(timeline.moves.map(({replacement}) => replacement?.key));
	for (const key of createdPods) {
		if (!replacements.has(key) && unedited.has(end.get('Pod', key)?.workload ?? '')) {
			createdPods.delete(key);
		}
	}

	remove(
		breaches,
		({pod, budget, healthy}) =>
			bystanders.has(pod.workload) ||
			alone.seen.breaches.some((old) => old.pod.uid === pod.uid && old.budget === budget && old.healthy <= healthy),
	);
	remove(deletedClaims, ({key}) => alone.seen.deletedClaims.some((claim) => claim.key === key));
	return bystanders;
}
