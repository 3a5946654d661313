import type {ApiObject, Condition, Container, Quantities} from '../objects.ts';
import {copyPod} from '../copy.ts';
import {inOrder} from '../../base/intern.ts';
import {workloadId} from '../kinds.ts';
import {formatResources, maxResources, parseResources} from '../quantity.ts';
import type {Explanation, FieldsOf, Meta, Pod} from '../records.ts';
import {readContainers, writeContainers} from './containers.ts';
import {readMeta, readTime, writeTime} from './meta.ts';
import {readPodSpec} from './pod-spec.ts';
import {ifSet} from './prune.ts';

type RawSpec = {nodeName?: string; containers?: readonly Container[]; initContainers?: readonly Container[]};

type RawStatus = NonNullable<FieldsOf<'Pod'>['status']>;
type ContainerStatus = NonNullable<RawStatus['containerStatuses']>[number];

/** These kinds name a ReplicaSet after themselves and a hash, which its pods have as a label. */
export const hashLabels = [
	['Deployment', 'pod-template-hash'],
	['Rollout', 'rollouts-pod-template-hash'],
] as const;

/** Read from the pod alone, so that it holds before the ReplicaSet is known and after it is gone. */
export function workloadOf({namespace, name, owner, labels}: Pick<Meta, 'namespace' | 'name' | 'owner' | 'labels'>) {
	if (!owner || owner.kind === 'Node') {
		return workloadId(namespace, 'Pod', name);
	}

	for (const [kind, label] of owner.kind === 'ReplicaSet' ? hashLabels : []) {
		const suffix = `-${labels[label]}`;
		if (owner.name.endsWith(suffix)) {
			return workloadId(namespace, kind, owner.name.slice(0, -suffix.length));
		}
	}

	return workloadId(namespace, owner.kind, owner.name);
}

const differs = (held: Quantities = {}, asked: Quantities = {}) =>
	Object.keys(held).some((name) => held[name] !== asked[name]);

/** While a pod is resized in place, the scheduler charges its node the most of what is asked and what is held. */
function withHeldResources(spec: RawSpec, statuses: readonly ContainerStatus[], isInfeasible: boolean): RawSpec {
	const resize = (container: Container): Container => {
		const status = statuses.find(({name}) => name === container.name);
		const asked = container.resources?.requests;
		const held = [status?.resources?.requests, status?.allocatedResources];
		if (!status?.resources || !held.some((amounts) => differs(amounts, asked))) {
			return container;
		}

		const charged = maxResources([...held, isInfeasible ? {} : asked].map((amounts) => parseResources(amounts)));
		return {...container, resources: {...container.resources, requests: formatResources(charged)}};
	};

	return statuses.some((status) => status.resources)
		? {
				...spec,
				containers: spec.containers?.map((container) => resize(container)),
				initContainers: spec.initContainers?.map((container) => resize(container)),
			}
		: spec;
}

const explanationIf = (status: string, condition: Condition | undefined): Explanation | undefined =>
	condition?.status === status ? {reason: condition.reason ?? '', message: condition.message ?? ''} : undefined;

/** Replicas follow one another. One string for them all is less to hold, and quicker to look up. */
const shared = inOrder((workload: string) => workload);

export function readPod(object: ApiObject): Pod {
	const spec = (object.spec ?? {}) as RawSpec;
	const status = (object.status ?? {}) as RawStatus;
	const condition = (type: string) => status.conditions?.find((condition) => condition.type === type);
	const statuses = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
	const meta = readMeta('Pod', object.metadata);
	const ready = condition('Ready');
	const scheduled = condition('PodScheduled');
	const held = withHeldResources(spec, statuses, condition('PodResizePending')?.reason === 'Infeasible');
	// A literal that starts with a spread gets a hidden class of its own in V8, which slows every later read.
	return copyPod({
		workload: shared(workloadOf(meta)),
		...meta,
		spec: readPodSpec(held, object.metadata.annotations),
		node: ifSet(spec.nodeName),
		nominatedNode: ifSet(status.nominatedNodeName),
		phase: ifSet(status.phase) ?? 'Pending',
		isReady: ready?.status === 'True',
		readinessChangedAt: readTime(ready?.lastTransitionTime),
		scheduledAt: scheduled?.status === 'True' ? readTime(scheduled.lastTransitionTime) : undefined,
		startedAt: readTime(status.startTime),
		unscheduled: explanationIf('False', scheduled),
		disruption: explanationIf('True', condition('DisruptionTarget')),
		failure:
			status.phase === 'Failed' && status.reason ? {reason: status.reason, message: status.message ?? ''} : undefined,
		...readContainers(status, spec),
	});
}

export function writePod(pod: Pod): {spec: RawSpec; status: RawStatus} {
	const scheduledAt = writeTime(pod.scheduledAt);
	const scheduled = scheduledAt ? {type: 'PodScheduled', status: 'True', lastTransitionTime: scheduledAt} : undefined;
	const conditions = [
		{type: 'Ready', status: pod.isReady ? 'True' : 'False', lastTransitionTime: writeTime(pod.readinessChangedAt)},
		pod.unscheduled ? {type: 'PodScheduled', status: 'False', ...pod.unscheduled} : scheduled,
		pod.disruption && {type: 'DisruptionTarget', status: 'True', ...pod.disruption},
	];
	return {
		spec: {...pod.spec, nodeName: pod.node},
		status: {
			phase: pod.phase,
			nominatedNodeName: pod.nominatedNode,
			startTime: writeTime(pod.startedAt),
			conditions: conditions.filter((condition) => condition !== undefined),
			...pod.failure,
			...writeContainers(pod),
		},
	};
}
