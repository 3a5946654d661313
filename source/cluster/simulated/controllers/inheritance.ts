import type {Container, PodSpec} from '../../../model/api.ts';
import {memoize} from '../../../model/memo.ts';
import {hostnameLabel} from '../../../model/nodes.ts';
import {formatResources, maxResources, parseResources} from '../../../model/quantity.ts';
import {readPodSpec} from '../../../model/read/pod-spec.ts';
import type {Pod} from '../../../model/records.ts';

const memoizePair = <Result extends WeakKey>(compute: (template: PodSpec, model: PodSpec) => Result) =>
	memoize((template: PodSpec) => memoize((model: PodSpec) => compute(template, model)));

const namesOneNode = ({affinity}: PodSpec) =>
	affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms?.some(
		(term) =>
			term.matchFields ?? term.matchExpressions?.some(({key, operator}) => key === hostnameLabel && operator === 'In'),
	);

/** Takes the model's spec, less whatever tied that one pod to its node or its claims. */
const inherit = memoizePair((template, model) => {
	const nodeSelector = Object.entries(model.nodeSelector ?? {}).filter(([key]) => key !== hostnameLabel);
	const nodeAffinity = (namesOneNode(model) ? template : model).affinity?.nodeAffinity;
	const own = template.volumes ?? [];
	const injected = model.volumes?.filter(
		({name, persistentVolumeClaim}) => !persistentVolumeClaim && own.every((volume) => volume.name !== name),
	);
	return readPodSpec({
		...model,
		nodeSelector: model.nodeSelector && {...Object.fromEntries(nodeSelector), ...template.nodeSelector},
		affinity: model.affinity && {...model.affinity, nodeAffinity},
		volumes: [...own, ...(injected ?? [])],
		schedulingGates: undefined,
	});
});

function withAtLeast(container: Container, asked: Container | undefined): Container {
	const most = (field: 'requests' | 'limits') =>
		formatResources(maxResources([container, asked].map((each) => parseResources(each?.resources?.[field]))));
	return {...container, resources: {requests: most('requests'), limits: most('limits')}};
}

/**
The spec of a pod made from `template`, going by another pod that was. That one shows what admission webhooks add:
sidecars, overhead and tolerations, which decide whether the new pod fits.
*/
export function specAfter(template: PodSpec, model: Pod): PodSpec {
	const spec = inherit(template)(model.spec);
	if ((model.generation ?? 1) === 1) {
		return spec;
	}

	// The model may have been resized in place, which a new pod does not keep.
	const containers = spec.containers.map((container) =>
		withAtLeast(
			container,
			template.containers.find(({name}) => name === container.name),
		),
	);
	return readPodSpec({...spec, containers});
}
