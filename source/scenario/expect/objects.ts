// Claims that an object is still there, and still says what it said.
import {isEqual} from 'es-toolkit';
import type {AnyRecord} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {desiredOf, isWorkload} from '../../state/workloads.ts';
import {idOf} from '../../api/kinds.ts';
import type {ObjectClaim, Part} from '../schema/expectation.ts';
import {parseObjectName} from '../targets.ts';
import {listOf} from '../variables.ts';
import {isWithin, together, unmet, type Observation, type Scene} from './observation.ts';

function partsOf(record: AnyRecord): Record<Part | 'spec', unknown> {
	const spec: Readonly<Record<string, unknown>> = 'spec' in record ? record.spec : {};
	const template = isWorkload(record) ? record.spec.template : undefined;
	const pod = record.kind === 'Pod' ? record.spec : template?.spec;
	return {
		spec,
		uid: record.uid,
		selector: spec.selector,
		labels: (template?.metadata ?? record).labels,
		nodeName: template?.spec.nodeName,
		nodeSelector: pod?.nodeSelector,
		affinity: pod?.affinity,
		tolerations: pod?.tolerations,
		topologySpreadConstraints: pod?.topologySpreadConstraints,
		priorityClassName: pod?.priorityClassName,
		resources: [pod?.resources, pod?.containers.map(({resources}) => resources)],
	};
}

function observeParts(asked: ReadonlyArray<Part | 'spec'>, first: AnyRecord, record: AnyRecord): Observation {
	if (first.uid !== record.uid) {
		return unmet(message('saw-recreated'));
	}

	const [before, after] = [partsOf(first), partsOf(record)];
	const changed = asked.filter((part) => !isEqual(before[part], after[part]));
	return {holds: changed.length === 0, saw: message('saw-changed', changed)};
}

export function observeObject({object, unchanged, replicas}: ObjectClaim, scene: Scene): Observation {
	const {state, namespace, firstSeen = new Map<string, AnyRecord>()} = scene;
	const record = state.find(parseObjectName(object, namespace));
	if (!record || record.deletesAt !== undefined) {
		return unmet(message('saw-about', object, message('saw-no-object', firstSeen.has(object))));
	}

	const first = firstSeen.get(object) ?? record;
	firstSeen.set(object, first);
	const desired = desiredOf(state, idOf(record));
	const {holds, saw} = together([
		unchanged && observeParts(unchanged === true ? ['spec'] : listOf(unchanged), first, record),
		replicas !== undefined && {holds: isWithin(replicas, desired), saw: message('saw-replicas', desired)},
	]);
	return {holds, saw: message('saw-about', object, saw)};
}
