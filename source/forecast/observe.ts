import {isDaemon, isHealthy, isMirror} from '../api/pods.ts';
import type {AnyRecord, Change, Pod} from '../api/records.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {budgetStatusOf} from '../placement/budgets.ts';
import {Timeline} from '../state/timeline.ts';

export type Seen = ReturnType<typeof observe>['seen'];

/** The loss of a pod that left a budget with fewer healthy ones than it demands. */
type Breach = {readonly budget: string; readonly pod: Pod; readonly healthy: number; readonly needed: number};

/** A node's own agents are meant to go down with it. */
export const goesWithNode = (pod: Pod, nodesOut: ReadonlySet<string>): boolean =>
	(isDaemon(pod) || isMirror(pod)) && nodesOut.has(pod.node ?? '');

/** The pod that a change takes out of service, unless by an eviction, which its budget has allowed. */
function unaskedLoss({before, after}: Change): Pod | undefined {
	if (before?.kind !== 'Pod' || !isHealthy(before)) {
		return undefined;
	}

	const isAsked = after?.kind === 'Pod' && (isHealthy(after) || after.disruption?.reason === 'EvictionByEvictionAPI');
	return isAsked ? undefined : before;
}

const breachesBy = (pod: Pod, cluster: Cluster): Breach[] =>
	cluster.state.budgetsCovering(pod).flatMap((budget) => {
		const status = budgetStatusOf(cluster.state, budget, cluster.now());
		const {currentHealthy: healthy = 0, desiredHealthy: needed = 0} = status;
		return healthy < needed ? {budget: budget.key, pod, healthy, needed} : [];
	});

export const isLive = (record: AnyRecord | undefined): boolean =>
	record !== undefined && record.deletesAt === undefined;

/** Notes what happens to a cluster until it is stopped. */
export function observe(cluster: Cluster, nodesOut: ReadonlySet<string>) {
	const timeline = new Timeline();
	const createdPods = new Set<string>();
	const breaches: Breach[] = [];
	const deletedClaims: AnyRecord[] = [];
	const stop = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
		if (change.after?.kind === 'Pod' && change.after.uid !== change.before?.uid) {
			createdPods.add(change.after.key);
		}

		if (change.before?.kind === 'PersistentVolumeClaim' && isLive(change.before) && !isLive(change.after)) {
			deletedClaims.push(change.before);
		}

		const lost = unaskedLoss(change);
		if (lost && !goesWithNode(lost, nodesOut)) {
			breaches.push(...breachesBy(lost, cluster));
		}
	});
	return {seen: {timeline, createdPods, deletedClaims, breaches}, stop};
}
