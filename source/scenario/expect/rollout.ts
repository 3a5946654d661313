import {isActive, isHealthy} from '../../api/pods.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {matches} from '../../api/selector.ts';
import type {ClusterState} from '../../state/state.ts';
import {controllerOf, desiredOf} from '../../state/workloads.ts';
import {message} from '../../base/message.ts';
import {traitsOf} from '../../api/owners.ts';
import {together, type Observation} from './observation.ts';

function isUpToDate(state: ClusterState, pod: Pod, {kind, spec, status, generation}: Workload): boolean {
	const {keeps} = traitsOf({kind});
	if (keeps === 'name') {
		return pod.labels['controller-revision-hash'] === status.updateRevision;
	}

	if (keeps === 'node') {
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
		return {holds: false, saw: message('saw-unobserved', id)};
	}

	const pods = state.podsOf(id).filter((pod) => isActive(pod));
	const current = pods.filter((pod) => isUpToDate(state, pod, workload));
	const ready = current.filter((pod) => isHealthy(pod)).length;
	const desired = desiredOf(state, id);
	return {
		holds: (ready === desired && pods.length === desired) === isExpected,
		saw: message('saw-rollout', ready, desired, pods.length - current.length),
	};
}

export const observeRollout = (state: ClusterState, workloads: string[], isExpected: boolean): Observation =>
	workloads.length > 0
		? together(workloads.map((id) => observeWorkload(state, id, isExpected)))
		: {holds: false, saw: message('saw-each', [])};
