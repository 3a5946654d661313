import {uniqBy} from 'es-toolkit';
import {formatLabelEdit} from '../../api/labels.ts';
import {domainOf, isControlPlane, isNodeReady, isSchedulable, zoneKeyOf} from '../../api/nodes.ts';
import {lastingTaintsOf, nodePoolOf} from '../../api/node-pools.ts';
import type {Node} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {labelOf} from '../../api/selector.ts';
import {freeNamesAfter, newNodeLike} from '../../operations/new-node.ts';
import type {ClusterState} from '../../state/state.ts';
import {message} from '../../base/message.ts';
import {fitsNodeAffinity, letsIn} from '../../placement/node-selector.ts';
import type {Candidate, Remedy} from './remedy.ts';

const mostNodesTried = 3;

const zoneOf = (state: ClusterState, node: Node) => domainOf(node, zoneKeyOf(state.nodes()));

function moreNodesLike(state: ClusterState, node: Node, count: number): Candidate {
	const objects = freeNamesAfter(state, node.name, 'extra', count).flatMap((name) => newNodeLike(state, node, name));
	const {cpu = 0, memory = 0} = node.allocatable;
	const type = labelOf(node.labels, 'node.kubernetes.io/instance-type');
	return {
		title: message('fix-add-nodes', count, node.name, nodePoolOf(node), zoneOf(state, node)),
		cost: message('cost-nodes', count, type, Math.round(cpu / 1000), Math.round(memory / 2 ** 30)),
		actions: [{type: 'apply', objects}],
		// Only the platform can add a machine: a Node made with kubectl would have none behind it.
		creates: [],
	};
}

export const addNodes: Remedy = ({state, pod, nodes}) => {
	const suitable = state
		.nodes()
		.filter(
			(node) =>
				!isControlPlane(node) &&
				fitsNodeAffinity(pod.spec, node) &&
				letsIn(lastingTaintsOf(node), pod.spec.tolerations),
		);
	// When a whole zone is lost, another node in it is lost too.
	const own = nodes.size === 1 ? suitable.filter(({name}) => name === pod.node) : [];
	const cpuOf = (node: Node) => node.allocatable.cpu ?? 0;
	const bestFirst = (a: Node, b: Node) => Number(isSchedulable(b)) - Number(isSchedulable(a)) || cpuOf(b) - cpuOf(a);
	const others = suitable.filter(({name}) => !nodes.has(name)).toSorted(bestFirst);
	const groupOf = (node: Node) => `${nodePoolOf(node) ?? node.name} ${zoneOf(state, node)}`;
	const models = uniqBy([...own, ...others], groupOf).slice(0, mostNodesTried);
	const larger = models.slice(0, 1).flatMap((node) => [2, 3].map((count) => moreNodesLike(state, node, count)));
	return [[...models.map((node) => moreNodesLike(state, node, 1)), ...larger]];
};

export const uncordonOther: Remedy = ({state, nodes}) => [
	state
		.nodes()
		.filter((node) => node.isCordoned && isNodeReady(node) && !nodes.has(node.name))
		.slice(0, mostNodesTried)
		.map(({name}) => ({
			title: message('fix-uncordon', name),
			cost: message('cost-uncordon'),
			actions: [{type: 'uncordon', nodes: [name]}],
		})),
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
			return {
				title,
				cost: message('cost-label'),
				actions: edits.map((edit) => ({type: 'label', nodes: [node.name], edit})),
			};
		});
	return [ladder];
};
