import type {AnyRecord, Pod} from './records.ts';

/** Spreading gives a copy another hidden class in V8, and code that meets more than four reads every field slowly. */
export const copyPod = (pod: Pod): Pod => ({
	kind: pod.kind,
	key: pod.key,
	namespace: pod.namespace,
	name: pod.name,
	uid: pod.uid,
	resourceVersion: pod.resourceVersion,
	generation: pod.generation,
	createdAt: pod.createdAt,
	deletesAt: pod.deletesAt,
	finalizers: pod.finalizers,
	labels: pod.labels,
	annotations: pod.annotations,
	owner: pod.owner,
	workload: pod.workload,
	spec: pod.spec,
	node: pod.node,
	nominatedNode: pod.nominatedNode,
	phase: pod.phase,
	isReady: pod.isReady,
	readinessChangedAt: pod.readinessChangedAt,
	startedAt: pod.startedAt,
	unscheduled: pod.unscheduled,
	disruption: pod.disruption,
	restarts: pod.restarts,
	waitingReason: pod.waitingReason,
	terminationReason: pod.terminationReason,
});

export const copyRecord = <Copied extends AnyRecord>(record: Copied): Copied =>
	record.kind === 'Pod' ? (copyPod(record) as Copied) : {...record};
