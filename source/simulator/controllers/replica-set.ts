import {sumBy} from 'es-toolkit';
import {idOf} from '../../api/kinds.ts';
import type {Owner} from '../../api/objects.ts';
import {isActive} from '../../api/pods.ts';
import {workloadOf} from '../../api/read/pod.ts';
import type {Pod, RecordOf} from '../../api/records.ts';
import {matching} from '../../api/selector.ts';
import {groupBy} from '../../base/collections.ts';
import {failureOf, ownerIdOf, ownerIfActive, podWorkloadOf} from '../../state/workloads.ts';
import {inform} from '../events.ts';
import type {Controller, World} from '../world.ts';
import {longestList} from '../../state/record-index.ts';
import {leaverOf} from './changes.ts';
import {createPod, lacksTooMany} from './new-pods.ts';
import {retirePod} from './predecessors.ts';
import {reportStatus} from './refusals.ts';
import {isOwnedBy, podsOwnedBy, syncFor, syncOnNewSpec} from './workloads.ts';

type ReplicaSet = RecordOf<'ReplicaSet' | 'ReplicationController'>;

const costOf = (pod: Pod) => Number(pod.annotations['controller.kubernetes.io/pod-deletion-cost']) || 0;

/** The least useful first: unplaced, not started, not ready, cheap, crowded, young. */
function inDeletionOrder(world: World, pods: readonly Pod[]): Pod[] {
	const related = world.state.podsOf(pods[0]?.workload ?? '').filter((pod) => isActive(pod));
	const byNode = groupBy(related, (pod) => pod.node);
	const measures: Array<(pod: Pod) => number> = [
		(pod) => Number(pod.node !== undefined),
		(pod) => Number(pod.phase === 'Running'),
		(pod) => Number(pod.isReady),
		costOf,
		(pod) => -(byNode.get(pod.node)?.length ?? 0),
		(pod) => -(pod.readinessChangedAt ?? 0),
		(pod) => -pod.restarts,
		(pod) => -(pod.createdAt ?? 0),
	];
	return pods.toSorted((a, b) => measures.map((measure) => measure(a) - measure(b)).find(Boolean) ?? 0);
}

/** Lets go of the pods whose labels no longer match. Returns the others. */
function claimPods(world: World, set: ReplicaSet): readonly Pod[] {
	const pods = podsOwnedBy(world, set).filter((pod) => isActive(pod));
	const kept = matching(set.spec.selector ?? {}, pods);
	for (const pod of kept.length < pods.length ? pods.filter((pod) => !kept.includes(pod)) : []) {
		world.put(pod, {owner: undefined, workload: workloadOf({...pod, owner: undefined})});
	}

	return kept;
}

/** How many pods it has, if it is plain that it need let go of none. */
function countPods({state}: World, set: ReplicaSet): number | undefined {
	const id = podWorkloadOf(set);
	const ownIn = (counts: ReadonlyMap<Owner, number>) =>
		sumBy([...counts], ([owner, count]) => (isOwnedBy({owner}, set) ? count : 0));
	const isPlain = state.countOf(id) > longestList && (id === idOf(set) || state.countOf(idOf(set)) === 0);
	const count = isPlain ? ownIn(state.tallyOf(id, ownerIfActive)) : undefined;
	return isPlain && count === ownIn(state.tallyOf(id, ownerIfActive, set.spec.selector)) ? count : undefined;
}

const sync = syncFor((world, set: ReplicaSet) => {
	const surplus = (countPods(world, set) ?? claimPods(world, set).length) - (set.spec.replicas ?? 1);
	if (lacksTooMany(world, set, -surplus)) {
		return;
	}

	for (const pod of surplus > 0 ? inDeletionOrder(world, claimPods(world, set)).slice(0, surplus) : []) {
		retirePod(world, pod);
		inform(world, set, 'SuccessfulDelete', `Deleted pod: ${pod.name}`);
	}

	let failure: string | undefined;
	for (let missing = -surplus; missing > 0 && failure === undefined; missing--) {
		failure = createPod(world, set, sync);
	}

	reportStatus(world, set, failure);
});

export const replicaSetController: Controller = {
	onPod(world, before, after) {
		const isOwn = before?.owner?.kind === 'ReplicaSet' || before?.owner?.kind === 'ReplicationController';
		if (isOwn && (leaverOf(before, after) ?? (after && before.labels !== after.labels))) {
			world.enqueue(sync, ownerIdOf(before));
		}
	},
	onReplicaSet: syncOnNewSpec(sync),
	onReplicationController: syncOnNewSpec(sync),
	resume(world, {replicas}) {
		const sets = [...world.state.all('ReplicaSet'), ...world.state.all('ReplicationController')];
		for (const set of world.state.gaps.has('Pod') ? [] : sets) {
			if ((replicas.get(set.uid) ?? 0) !== (set.spec.replicas ?? 1) || failureOf(set)) {
				world.enqueue(sync, idOf(set));
			}
		}
	},
};
