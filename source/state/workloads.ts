import type {Condition, CountOrPercent, Owner} from '../api/objects.ts';
import {idOf, isWorkloadKind, knownKind, workloadId} from '../api/kinds.ts';
import {traitsOf} from '../api/owners.ts';
import {memoizeByNamespace} from '../base/memo.ts';
import {isActive, isHealthy} from '../api/pods.ts';
import {hashLabels} from '../api/read/pod.ts';
import type {AnyRecord, Meta, Pod, Workload} from '../api/records.ts';
import type {ClusterState} from './state.ts';

export const isWorkload = (record: AnyRecord): record is AnyRecord & Workload => isWorkloadKind(record.kind);

const namesOf = memoizeByNamespace((namespace, owner: Owner) => ({
	id: workloadId(namespace, owner.kind, owner.name),
	isBuiltIn: Boolean(knownKind(owner)),
}));

export const ownerIdOf = ({namespace, owner}: Meta): string => (owner ? namesOf(namespace, owner).id : '');

/** The record of an object's own controller, if that is a built-in one and the state has it. */
export function controllerOf(
	state: ClusterState,
	{namespace, owner}: Pick<Meta, 'namespace' | 'owner'>,
): Workload | undefined {
	const names = owner && namesOf(namespace, owner);
	const controller = names?.isBuiltIn ? state.workload(names.id) : undefined;
	// A controller that was deleted and created again under its name does not own the old pods.
	return controller?.uid && owner?.uid && controller.uid !== owner.uid ? undefined : controller;
}

/** The `workload` of the pods that this controller makes: a ReplicaSet's belong to its Deployment or Rollout. */
export const podWorkloadOf = (controller: Workload): string =>
	controller.kind === 'ReplicaSet' && hashLabels.some(([kind]) => kind === controller.owner?.kind)
		? ownerIdOf(controller)
		: idOf(controller);

/** The node of a pod, or the one that a DaemonSet made it for. */
export function homeOf({node, spec}: Pod): string | undefined {
	const rule = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
	return node ?? rule?.nodeSelectorTerms?.[0]?.matchFields?.[0]?.values?.[0];
}

export const resolveCount = (count: CountOrPercent, total: number, round = Math.ceil): number =>
	typeof count === 'number' ? count : round((Number.parseInt(count, 10) * total) / 100);

/** The condition by which a controller says that it was refused a pod. */
export const failureOf = ({status}: Workload): Condition | undefined =>
	status.conditions?.find((condition) => condition.type === 'ReplicaFailure' && condition.status === 'True');

export const countHealthy = (pods: readonly Pod[]): number =>
	pods.reduce((sum, pod) => sum + Number(isHealthy(pod)), 0);

const ifHealthy = (pod: Pod) => isHealthy(pod) || undefined;

export const healthyIn = (state: ClusterState, workload: string): number =>
	state.tallyOf(workload, ifHealthy).get(true) ?? 0;

export const ownerIfActive = (pod: Pod): Owner | undefined => (isActive(pod) ? pod.owner : undefined);

/** How many pods a workload wants. Without a known controller, as many as it has. */
export function desiredOf(state: ClusterState, id: string): number {
	const workload = state.workload(id);
	if (workload && traitsOf(workload).canScale) {
		return workload.spec.replicas ?? 1;
	}

	const sets = workload ? [] : state.replicaSetsOf(id);
	if (sets.length > 0) {
		return sets.reduce((sum, {spec}) => sum + (spec.replicas ?? 1), 0);
	}

	return workload?.status.desiredNumberScheduled ?? state.podsOf(id).filter((pod) => isActive(pod)).length;
}
