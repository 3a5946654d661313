import type {ApiObject, Condition} from '../../api/objects.ts';
import {formatLabelEdit} from '../../api/labels.ts';
import {hostnameLabel, isControlPlane, isNodeReady, isSchedulable} from '../../api/nodes.ts';
import {formatResources} from '../../api/quantity.ts';
import type {Node} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {labelOf} from '../../api/selector.ts';
import type {ClusterState} from '../../state/state.ts';
import {message} from '../../base/message.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import type {Candidate, Remedy} from './remedy.ts';

const mostNodesTried = 3;

function copyOfNode(node: Node, name: string, conditions?: readonly Condition[]): ApiObject {
	const labels = Object.entries(node.labels).filter(([key]) => !key.includes('kubedrill.dev/'));
	const taints = node.taints.filter(({key}) => !key.startsWith('node.kubernetes.io/'));
	const resources = formatResources(node.allocatable);
	return {
		apiVersion: 'v1',
		kind: 'Node',
		metadata: {name, labels: {...Object.fromEntries(labels), [hostnameLabel]: name}},
		spec: {taints: taints.map(({key, value, effect}) => ({key, value, effect}))},
		status: {capacity: resources, allocatable: resources, conditions},
	};
}

function moreNodesLike(state: ClusterState, node: Node, count: number): Candidate {
	const names: string[] = [];
	for (let number = 1; names.length < count; number++) {
		const name = `${node.name.slice(0, 50).replace(/[.-]+$/, '')}-extra-${number}`;
		if (!state.get('Node', name)) {
			names.push(name);
		}
	}

	return {
		title: message('fix-add-nodes', node.name, names),
		actions: [{type: 'apply', objects: names.map((name) => copyOfNode(node, name, [{type: 'Ready', status: 'True'}]))}],
		// A real one claims no readiness, so it takes pods only once a machine has joined under its name.
		creates: names.map((name) => copyOfNode(node, name)),
	};
}

export const addNodes: Remedy = ({state, pod, nodes}) => {
	const suitable = state.nodes().filter((node) => !isControlPlane(node) && fitsNodeAffinity(pod.spec, node));
	// When a whole zone is lost, another node in it is lost too.
	const own = nodes.size === 1 ? suitable.filter(({name}) => name === pod.node) : [];
	const cpuOf = (node: Node) => node.allocatable.cpu ?? 0;
	const bestFirst = (a: Node, b: Node) => Number(isSchedulable(b)) - Number(isSchedulable(a)) || cpuOf(b) - cpuOf(a);
	const others = suitable.filter(({name}) => !nodes.has(name)).toSorted(bestFirst);
	const models = [...own, ...others].slice(0, mostNodesTried);
	const larger = models.slice(0, 1).flatMap((node) => [2, 3].map((count) => moreNodesLike(state, node, count)));
	return [[...models.map((node) => moreNodesLike(state, node, 1)), ...larger]];
};

export const uncordonOther: Remedy = ({state, nodes}) => [
	state
		.nodes()
		.filter((node) => node.isCordoned && isNodeReady(node) && !nodes.has(node.name))
		.slice(0, mostNodesTried)
		.map(({name}) => ({title: message('fix-uncordon', name), actions: [{type: 'uncordon', nodes: [name]}]})),
];

/** Only adds labels, and none of Kubernetes' own, which state facts about the machine. */
export const labelOther: Remedy = ({state, pod, nodes}) => {
	const [term] =
		pod.spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
	const wanted = [
		...Object.entries(pod.spec.nodeSelector ?? {}).map(([key, value]) => ({key, value})),
		...(term?.matchExpressions ?? [])
			.filter(({operator}) => operator === 'In' || operator === 'Exists')
			.map(({key, values}) => ({key, value: values?.[0] ?? 'true'})),
	].filter(({key}) => !/^([\w.-]+\.)?(kubernetes|k8s)\.io\//.test(key));
	const spareCpu = ({name, allocatable}: Node) => (allocatable.cpu ?? 0) - (requestedBy(state.podsOn(name)).cpu ?? 0);
	const missingOn = (node: Node) => wanted.filter(({key}) => labelOf(node.labels, key) === undefined);
	const ladder = state
		.nodes()
		.filter((node) => isSchedulable(node) && !nodes.has(node.name) && missingOn(node).length > 0)
		.toSorted((a, b) => spareCpu(b) - spareCpu(a))
		.slice(0, mostNodesTried)
		.map((node): Candidate => {
			const edits = missingOn(node);
			const title = message('fix-label', node.name, edits.map((edit) => formatLabelEdit(edit)).join(' '));
			return {title, actions: edits.map((edit) => ({type: 'label', nodes: [node.name], edit}))};
		});
	return [ladder];
};
