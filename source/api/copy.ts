import type {AnyRecord, Node, Pod} from './records.ts';

/**
Spreading gives a copy another hidden class in V8, and code that meets more than four reads every field slowly.

The fields that walks over a workload's pods read come first, so that they share a cache line or two.
*/
export const copyPod = (pod: Pod): Pod => ({
	deletesAt: pod.deletesAt,
	phase: pod.phase,
	isReady: pod.isReady,
	labels: pod.labels,
	owner: pod.owner,
	node: pod.node,
	spec: pod.spec,
	namespace: pod.namespace,
	workload: pod.workload,
	key: pod.key,
	kind: pod.kind,
	uid: pod.uid,
	name: pod.name,
	resourceVersion: pod.resourceVersion,
	generation: pod.generation,
	createdAt: pod.createdAt,
	finalizers: pod.finalizers,
	annotations: pod.annotations,
	nominatedNode: pod.nominatedNode,
	readinessChangedAt: pod.readinessChangedAt,
	scheduledAt: pod.scheduledAt,
	startedAt: pod.startedAt,
	unscheduled: pod.unscheduled,
	disruption: pod.disruption,
	restarts: pod.restarts,
	waitingReason: pod.waitingReason,
	terminationReason: pod.terminationReason,
	fault: pod.fault,
	failure: pod.failure,
});

/** The same for a node, with what every placement reads first. */
export const copyNode = (node: Node): Node => ({
	isCordoned: node.isCordoned,
	taints: node.taints,
	allocatable: node.allocatable,
	images: node.images,
	ready: node.ready,
	name: node.name,
	labels: node.labels,
	kind: node.kind,
	key: node.key,
	namespace: node.namespace,
	uid: node.uid,
	resourceVersion: node.resourceVersion,
	generation: node.generation,
	createdAt: node.createdAt,
	deletesAt: node.deletesAt,
	finalizers: node.finalizers,
	annotations: node.annotations,
	owner: node.owner,
	conditions: node.conditions,
	kubeletVersion: node.kubeletVersion,
	osImage: node.osImage,
	kernelVersion: node.kernelVersion,
	bootId: node.bootId,
	capacity: node.capacity,
});

export function copyRecord<Copied extends AnyRecord>(record: Copied): Copied {
	if (record.kind === 'Pod') {
		return copyPod(record) as Copied;
	}

	return record.kind === 'Node' ? (copyNode(record) as Copied) : {...record};
}
