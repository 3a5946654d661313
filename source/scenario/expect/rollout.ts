import {isActive, isHealthy} from '../../api/pods.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import type {ClusterState} from '../../state/state.ts';
import {controllerOf, desiredOf} from '../../state/workloads.ts';
import {together, type Observation} from './observation.ts';

function isUpToDate(state: ClusterState, pod: Pod, {kind, spec, status, generation}: Workload): boolean {
	if (kind === 'StatefulSet') {
		return pod.labels['controller-revision-hash'] === status.updateRevision;
	}

	if (kind === 'DaemonSet') {
		return (pod.labels['pod-template-generation'] ?? String(generation)) === String(generation);
	}

	// Templates are interned, and a ReplicaSet's differs from its Deployment's by one label alone.
	const made = controllerOf(state, pod)?.spec.template;
	return (
		made?.spec === spec.template.spec &&
		made.metadata.annotations === spec.template.metadata.annotations &&
		matches({matchLabels: spec.template.metadata.labels}, made.metadata.labels)
	);
}

function observeWorkload(state: ClusterState, id: string, isExpected: boolean): Observation {
	const workload = state.workload(id);
	if (!workload || (workload.status.observedGeneration ?? 0) < (workload.generation ?? 0)) {
		return {holds: false, saw: `no controller has seen ${id}`};
	}

	const pods = state.podsOf(id).filter((pod) => isActive(pod));
	const current = pods.filter((pod) => isUpToDate(state, pod, workload));
	const ready = current.filter((pod) => isHealthy(pod)).length;
	const desired = desiredOf(state, id);
	return {
		holds: (ready === desired && pods.length === desired) === isExpected,
		saw: `${ready} of ${desired} up to date and ready, ${pods.length - current.length} old`,
	};
}

export const observeRollout = (state: ClusterState, workloads: string[], isExpected: boolean): Observation =>
	workloads.length > 0
		? together(workloads.map((id) => observeWorkload(state, id, isExpected)))
		: {holds: false, saw: 'no pods'};
