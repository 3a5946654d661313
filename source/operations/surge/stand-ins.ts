// How the extra pods of a surged Deployment are getting on.
import {isActive, isHealthy} from '../../api/pods.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {message, type Message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {complaintOf} from '../../state/unready.ts';
import {failureOf} from '../../state/workloads.ts';

/** Why an old pod has to stay. */
export type Hold = {
	readonly reason: Message;
	/** The extra pod that has no place. */
	readonly unplaced?: Pod;
	/** The extra pod has no place, or is refused. */
	readonly hasNoRoom?: boolean;
	readonly isRollingOut?: boolean;
};

const activeSetsOf = (state: ClusterState, workload: string) =>
	state.replicaSetsOf(workload).filter(({spec}) => (spec.replicas ?? 1) > 0);

/** A change of count is then shared between the old and the new version, and taking it back could stop either. */
export const isRollingOut = (state: ClusterState, workload: string): boolean =>
	activeSetsOf(state, workload).length > 1;

const refusalOf = (state: ClusterState, workload: string) =>
	activeSetsOf(state, workload)
		.map((set) => failureOf(set)?.message)
		.find(Boolean);

const isObserved = ({generation = 0, status}: Workload) => (status.observedGeneration ?? generation) >= generation;

/** A count that was lowered and raised again may still cost a ready pod, until both controllers have seen the last. */
export function isSettledAt(state: ClusterState, workload: string, count: number): boolean {
	const chain = [state.workload(workload), ...activeSetsOf(state, workload)];
	return chain.every((each) => each && isObserved(each) && (each.spec.replicas ?? 1) >= count);
}

/** Until its ReplicaSet has seen a pod leave, it would take a lower count out of the pods that stay. */
export function hasCaughtUp(state: ClusterState, workload: string): boolean {
	const wanted = state.workload(workload)?.spec.replicas ?? 0;
	return state.podsOf(workload).filter((pod) => isActive(pod)).length >= wanted || Boolean(refusalOf(state, workload));
}

/** When each ready pod will have been so for `minReadySeconds`. */
export function availabilityOf(state: ClusterState, workload: string): number[] {
	const delay = (state.workload(workload)?.spec.minReadySeconds ?? 0) * 1000;
	const ready = state.podsOf(workload).filter((pod) => isHealthy(pod));
	return ready.map(({readinessChangedAt = 0}) => (delay > 0 ? readinessChangedAt + delay : 0));
}

export function whyNotReady(state: ClusterState, workload: string): Hold {
	const unready = state.podsOf(workload).filter((pod) => isActive(pod) && !pod.isReady);
	const unplaced = unready.find(({node, nominatedNode, unscheduled}) => !node && !nominatedNode && unscheduled);
	if (unplaced?.unscheduled) {
		const [said = ''] = unplaced.unscheduled.message.split(/(?<=\.) /);
		return {reason: message('surge-no-place', said), unplaced, hasNoRoom: true};
	}

	const refusal = refusalOf(state, workload);
	if (refusal) {
		return {reason: message('surge-pod-refused', refusal), hasNoRoom: true};
	}

	const youngestFirst = unready.toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0));
	const [pod] = youngestFirst;
	const complaint = pod && complaintOf(state, pod);
	return {reason: complaint ? message('surge-failing', pod.node ?? '', complaint) : message('surge-starting')};
}
