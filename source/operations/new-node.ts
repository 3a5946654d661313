import {lastingTaintsOf} from '../api/node-pools.ts';
import {hostnameLabel} from '../api/nodes.ts';
import type {ApiObject} from '../api/objects.ts';
import {formatResources} from '../api/quantity.ts';
import {toApiObject} from '../api/read/index.ts';
import type {Node} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';

/** Some storage drivers repeat the host's name in a label of their own, to pin their volumes by. */
function labelsFor({name: old, labels}: Node, name: string): Record<string, string> {
	const ownNames = new Set([old, labels[hostnameLabel]]);
	const isOwn = (key: string, value: string) => ownNames.has(value) && /(host|node)(-?(name|id))?$/i.test(key);
	const entries = Object.entries(labels)
		.filter(([key]) => !key.includes('kubedrill.dev/'))
		.map(([key, value]) => [key, isOwn(key, value) ? name : value] as const);
	return {...Object.fromEntries(entries), [hostnameLabel]: name};
}

/** The same machine, new, and its CSINode if the model has one. Whatever ails the model, or cordons it, is its own. */
export function newNodeLike(state: ClusterState, model: Node, name: string): ApiObject[] {
	const resources = formatResources(model.allocatable);
	const {kubeletVersion, osImage, kernelVersion} = model;
	const node = {
		apiVersion: 'v1',
		kind: 'Node',
		metadata: {name, labels: labelsFor(model, name)},
		spec: {taints: lastingTaintsOf(model).map(({key, value, effect}) => ({key, value, effect}))},
		status: {
			capacity: resources,
			allocatable: resources,
			conditions: [{type: 'Ready', status: 'True'}],
			nodeInfo: {kubeletVersion, osImage, kernelVersion},
		},
	};
	const drivers = state.get('CSINode', model.name);
	return drivers ? [node, {...toApiObject(drivers), metadata: {name}}] : [node];
}

/** Free names for nodes like this one, as in `worker-2-extra-1.internal`. They are short enough for a label. */
export function freeNamesAfter(state: ClusterState, model: string, suffix: string, count: number): string[] {
	const [host = '', domain = ''] = model.split(/(\.[a-z].*)/);
	const stem = host.slice(0, 50).replace(/[.-]+$/, '');
	const names: string[] = [];
	for (let number = 1; names.length < count; number++) {
		const name = `${stem}-${suffix}-${number}${model.length > 50 ? '' : domain}`;
		if (!state.get('Node', name)) {
			names.push(name);
		}
	}

	return names;
}
