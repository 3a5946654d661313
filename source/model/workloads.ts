import {isWorkloadKind, keyOf, knownKind, workloadId} from './kinds.ts';
import {memoize} from './memo.ts';
import {isActive, isHealthy} from './pods.ts';
import type {Meta, Pod, Workload} from './records.ts';
import type {ClusterState} from './state.ts';

export const idOf = (workload: Workload): string => workloadId(workload.namespace, workload.kind, workload.name);

/** The record of an object's own controller, if that is a built-in one and the state has it. */
export function controllerOf(state: ClusterState, {namespace, owner}: Meta): Workload | undefined {
	const kind = owner && knownKind(owner);
	const controller = kind && isWorkloadKind(kind) ? state.get(kind, keyOf({namespace, name: owner.name})) : undefined;
	// A controller that was deleted and created again under its name does not own the old pods.
	return controller?.uid && owner?.uid && controller.uid !== owner.uid ? undefined : controller;
}

/** The `workload` of the pods that this controller makes: a ReplicaSet's belong to its Deployment. */
export const podWorkloadOf = (controller: Workload): string =>
	controller.kind === 'ReplicaSet' && controller.owner?.kind === 'Deployment'
		? workloadId(controller.namespace, 'Deployment', controller.owner.name)
		: idOf(controller);

export const countHealthy = memoize((pods: readonly Pod[]): number => pods.filter((pod) => isHealthy(pod)).length);

/** How many pods a workload wants. Without a known controller, as many as it has. */
export function desiredOf(state: ClusterState, id: string): number {
	const workload = state.workload(id);
	if (workload && workload.kind !== 'DaemonSet' && workload.kind !== 'Job') {
		return workload.spec.replicas ?? 1;
	}

	return workload?.status.desiredNumberScheduled ?? state.podsOf(id).filter((pod) => isActive(pod)).length;
}
