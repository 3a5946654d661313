import {isDeepStrictEqual} from 'node:util';
import {hostnameLabel} from '../../api/nodes.ts';
import type {Container, PodSpec} from '../../api/objects.ts';
import {formatResources, maxResources, parseResources} from '../../api/quantity.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {Pod} from '../../api/records.ts';
import {memoize, memoizePair} from '../../base/memo.ts';

const namesOneNode = ({affinity}: PodSpec) =>
	affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms?.some(
		(term) =>
			term.matchFields ?? term.matchExpressions?.some(({key, operator}) => key === hostnameLabel && operator === 'In'),
	);

/** Takes the model's spec, less whatever tied that one pod to its node or its claims. */
const inherit = memoizePair((template: PodSpec, model: PodSpec) => {
	const own = template.volumes ?? [];
	const injected = model.volumes?.filter(
		({name, persistentVolumeClaim}) => !persistentVolumeClaim && own.every((volume) => volume.name !== name),
	);
	const volumes = [...own, ...(injected ?? [])];
	const isPinned = namesOneNode(model) || model.nodeSelector?.[hostnameLabel] !== undefined;
	if (!isPinned && !model.schedulingGates && isDeepStrictEqual(volumes, model.volumes ?? [])) {
		return model;
	}

	const nodeSelector = Object.entries(model.nodeSelector ?? {}).filter(([key]) => key !== hostnameLabel);
	const nodeAffinity = (namesOneNode(model) ? template : model).affinity?.nodeAffinity;
	return readPodSpec({
		...model,
		nodeSelector: model.nodeSelector && {...Object.fromEntries(nodeSelector), ...template.nodeSelector},
		affinity: model.affinity && {...model.affinity, nodeAffinity},
		volumes,
		schedulingGates: undefined,
	});
});

function withAtLeast(container: Container, all: readonly Container[]): Container {
	const asked = all.find(({name}) => name === container.name);
	const most = (field: 'requests' | 'limits') =>
		formatResources(maxResources([container, asked].map((each) => parseResources(each?.resources?.[field]))));
	return {...container, resources: {requests: most('requests'), limits: most('limits')}};
}

/** Whatever the template states prevails, and no container asks for less than it does there. */
const reassert = memoizePair((template: PodSpec, spec: PodSpec) => {
	const merge = (asked: readonly Container[] = [], found: readonly Container[] = []) => [
		...found.map((container) => withAtLeast(container, asked)),
		...asked.filter(({name}) => found.every((container) => container.name !== name)),
	];
	const added = spec.tolerations?.filter(
		(toleration) => !template.tolerations?.some((own) => isDeepStrictEqual(own, toleration)),
	);
	return readPodSpec({
		...spec,
		...template,
		containers: merge(template.containers, spec.containers),
		initContainers: merge(template.initContainers, spec.initContainers),
		nodeSelector: (spec.nodeSelector ?? template.nodeSelector) && {...spec.nodeSelector, ...template.nodeSelector},
		tolerations: [...(template.tolerations ?? []), ...(added ?? [])],
		volumes: spec.volumes,
		schedulingGates: undefined,
	});
});

/** A webhook may have mended the security contexts, and no resize touches those. */
const asAdmitted = memoize(({securityViolations, ...template}: PodSpec): PodSpec => template);

/**
The spec of a pod made from `template`, going by another pod. That one shows what admission webhooks add: sidecars,
overhead and tolerations, which decide whether the new pod fits.

It is copied as it is only if it was surely made from this template, and has not been resized in place since.
*/
export function specAfter(template: PodSpec, model: Pod, isSameTemplate: boolean): PodSpec {
	const spec = inherit(template, model.spec);
	return isSameTemplate && (model.generation ?? 1) === 1
		? spec
		: reassert(isSameTemplate ? asAdmitted(template) : template, spec);
}
