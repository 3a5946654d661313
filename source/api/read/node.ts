import {isEqual, pick} from 'es-toolkit';
import type {ApiObject} from '../objects.ts';
import {copyNode} from '../copy.ts';
import {fieldOf} from '../fields/declare.ts';
import {kinds} from '../kinds.ts';
import {intern} from '../../base/intern.ts';
import {formatResources, parseResources, type Quantities, type Resources} from '../quantity.ts';
import type {FieldsOf, Node} from '../records.ts';
import {readMeta} from './meta.ts';
import {ifAny, prune} from './prune.ts';

type RawSpec = NonNullable<FieldsOf<'Node'>['spec']>;
type RawStatus = NonNullable<FieldsOf<'Node'>['status']>;

const specShape = fieldOf(kinds.Node.fields.spec).shape;

/** The server gives an empty text where a file gives none. */
const ifStated = (text: string | undefined) => (text === '' ? undefined : text);

function machineOf({capacity, allocatable = capacity}: RawStatus): Resources | undefined {
	const sizeIn = (quantities: Quantities = {}) => parseResources(pick(quantities, ['cpu', 'memory']));
	const whole = sizeIn(capacity);
	return capacity && !isEqual(whole, sizeIn(allocatable)) ? intern(whole) : undefined;
}

export function readNode(object: ApiObject): Node {
	const {unschedulable = false, taints = []} = prune<RawSpec>(object.spec, specShape);
	const {capacity, allocatable, conditions, nodeInfo, images} = (object.status ?? {}) as RawStatus;
	const sizes = (images ?? []).flatMap(({names, sizeBytes = 0}) => (names ?? []).map((name) => [name, sizeBytes]));
	const sizeByName = Object.fromEntries(sizes) as Record<string, number>;
	const ready = conditions?.find(({type}) => type === 'Ready')?.status;
	return copyNode({
		isCordoned: unschedulable,
		...readMeta('Node', object.metadata),
		taints: intern(taints),
		allocatable: intern(parseResources(allocatable ?? capacity)),
		capacity: machineOf({capacity, allocatable}),
		ready: ready === 'True' || ready === 'False' ? ready : 'Unknown',
		conditions: (conditions ?? [])
			.filter(({type, status}) => type && type !== 'Ready' && status === 'True')
			.map(({type}) => type),
		kubeletVersion: nodeInfo?.kubeletVersion ?? '',
		osImage: ifStated(nodeInfo?.osImage),
		kernelVersion: ifStated(nodeInfo?.kernelVersion),
		bootId: nodeInfo?.bootID ?? '',
		// Each node's images would give a plain object a hidden class of its own, and crowd V8's caches.
		images: intern(Object.assign(Object.create(null) as Record<string, number>, sizeByName)),
	});
}

export const writeNode = (node: Node): {spec: RawSpec; status: RawStatus} => ({
	spec: {unschedulable: node.isCordoned || undefined, taints: ifAny(node.taints)},
	status: {
		...(node.capacity && {capacity: formatResources(node.capacity)}),
		allocatable: formatResources(node.allocatable),
		conditions: [{type: 'Ready', status: node.ready}, ...node.conditions.map((type) => ({type, status: 'True'}))],
		nodeInfo: Object.fromEntries([
			['kubeletVersion', node.kubeletVersion],
			['osImage', node.osImage],
			['kernelVersion', node.kernelVersion],
			['bootID', node.bootId],
		]),
		images: Object.entries(node.images).map(([name, sizeBytes]) => ({names: [name], sizeBytes})),
	},
});
