import {hostnameLabel, osLabel} from '../../api/nodes.ts';
import type {ApiObject, Condition} from '../../api/objects.ts';
import {traitsOf} from '../../api/owners.ts';
import {parseResources} from '../../api/quantity.ts';
import type {AnyRecord, Node, Workload} from '../../api/records.ts';
import {intern} from '../../base/intern.ts';
import {namespaceNameLabel} from '../../placement/affinity-terms.ts';
import {isWorkload} from '../../state/workloads.ts';

const nodeSize = parseResources({cpu: '4', memory: '16Gi', pods: '110'});

/** What a kubelet would add on registering. */
function registered(node: Node, object: ApiObject): Node {
	const conditions = (object.status as {conditions?: Condition[]} | undefined)?.conditions;
	return {
		...node,
		labels: intern({[hostnameLabel]: node.name, [osLabel]: 'linux', ...node.labels}),
		allocatable: intern({...nodeSize, ...node.allocatable}),
		ready: conditions?.some(({type}) => type === 'Ready') ? node.ready : 'True',
	};
}

function withJobDefaults(job: Workload<'Job'>): Workload<'Job'> {
	const {parallelism, completions, backoffLimitPerIndex} = job.spec;
	const {backoffLimit = backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1} = job.spec;
	const spec = {...job.spec, backoffLimit, parallelism: parallelism ?? 1};
	return {...job, spec: parallelism === undefined ? {...spec, completions: completions ?? 1} : spec};
}

/** Fills in what the API server does and other code reads. Strategies are defaulted where they are used. */
export function withDefaults(record: AnyRecord, object: ApiObject): AnyRecord {
	if (record.kind === 'Node') {
		return registered(record, object);
	}

	if (record.kind === 'Namespace') {
		return {...record, labels: intern({...record.labels, [namespaceNameLabel]: record.name})};
	}

	if (record.kind === 'Job') {
		return withJobDefaults(record);
	}

	if (record.kind === 'PersistentVolumeClaim') {
		return {...record, status: {phase: record.status.phase ?? (record.spec.volumeName ? 'Bound' : 'Pending')}};
	}

	if (record.kind === 'ReplicationController') {
		const {replicas = 1, template, selector = {matchLabels: template.metadata.labels}} = record.spec;
		return {...record, spec: {...record.spec, replicas, selector}};
	}

	const isScalable = isWorkload(record) && traitsOf(record).canScale;
	return isScalable ? {...record, spec: {...record.spec, replicas: record.spec.replicas ?? 1}} : record;
}
