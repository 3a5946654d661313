// What an action leaves in the state: how to see that it was done, and how to take it back.
import type {ApiObject} from '../../api/objects.ts';
import {keyOf, knownKind, workloadId, type Reference} from '../../api/kinds.ts';
import {isNodeReady} from '../../api/nodes.ts';
import {isTerminating} from '../../api/pods.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Action} from '../../operations/action.ts';
import {isBudgetCurrent, showsLabel, showsTaint, taintsNamed} from '../expect/observe.ts';

export type NodeAction = Extract<Action, {nodes: readonly string[]}>;

const exists = (state: ClusterState, reference: Reference) => state.get(reference.kind, keyOf(reference)) !== undefined;

export const objectsIn = (actions: readonly Action[]): ApiObject[] =>
	actions.flatMap((action) => (action.type === 'apply' ? action.objects : []));

export const referencesTo = (objects: readonly ApiObject[]): Reference[] =>
	objects.flatMap((object) => {
		const kind = knownKind(object);
		return kind ? {kind, namespace: object.metadata.namespace, name: object.metadata.name ?? ''} : [];
	});

export function showsOn(node: Node, action: NodeAction): boolean {
	if (action.type === 'taint') {
		return showsTaint(node, action.edit);
	}

	if (action.type === 'label') {
		return showsLabel(node, action.edit);
	}

	return action.type === 'outage' || action.type === 'recover'
		? isNodeReady(node) === (action.type === 'recover')
		: node.isCordoned === (action.type !== 'uncordon');
}

/** Whether the state shows what the action does. A patch can be anything, so it never does. */
export function isDone(action: Action, state: ClusterState): boolean {
	if ('nodes' in action) {
		return action.nodes.map((name) => state.get('Node', name)).every((node) => node && showsOn(node, action));
	}

	if (action.type === 'apply') {
		return referencesTo(action.objects).every((reference) => exists(state, reference));
	}

	if (action.type === 'scale') {
		return state.workload(action.workload)?.spec.replicas === action.replicas;
	}

	if (action.type === 'evict') {
		const pod = state.get('Pod', action.pod);
		return !pod || isTerminating(pod);
	}

	return action.type === 'delete' && !exists(state, action.target);
}

/** Whether the controllers have caught up with the action, so that the next step meets what it should. */
export function hasSettled(action: Action, state: ClusterState): boolean {
	if (action.type === 'delete') {
		const {namespace = '', kind, name} = action.target;
		return state.podsOf(workloadId(namespace, kind, name)).length === 0;
	}

	const written = action.type === 'patch' ? [action.target] : referencesTo(objectsIn([action]));
	return written
		.map((reference) => state.find(reference))
		.every((record) =>
			record?.kind === 'ResourceQuota'
				? Object.entries(record.spec.hard ?? {}).every(([name, amount]) => record.status.hard?.[name] === amount)
				: record?.kind !== 'PodDisruptionBudget' || isBudgetCurrent(record),
		);
}

type Reversal = [restores: string, action: Action];

function nodeReversals(action: NodeAction, node: Node): Reversal[] {
	const nodes = [node.name];
	if (action.type === 'label') {
		const {key} = action.edit;
		return [[`label ${key}`, {type: 'label', nodes, edit: {key, value: labelOf(node.labels, key)}}]];
	}

	if (action.type === 'taint') {
		const {key, effect} = 'add' in action.edit ? action.edit.add : action.edit.remove;
		const before = taintsNamed(node, action.edit);
		return before.length > 0
			? before.map((add) => [`taint ${key}:${add.effect}`, {type: 'taint', nodes, edit: {add}}])
			: [[`taint ${key}:${effect}`, {type: 'taint', nodes, edit: {remove: {key, effect}}}]];
	}

	if (action.type === 'outage' || action.type === 'recover') {
		return action.type === 'outage' ? [['power', {type: 'recover', nodes}]] : [];
	}

	return [['cordon', {type: node.isCordoned ? 'cordon' : 'uncordon', nodes}]];
}

/** Call it before the action. */
export function reversalsOf(action: Action, state: ClusterState, namespace: string): Reversal[] {
	if ('nodes' in action) {
		return action.nodes
			.flatMap((name) => state.get('Node', name) ?? [])
			.flatMap((node) => nodeReversals(action, node).map(([what, back]): Reversal => [`${node.name} ${what}`, back]));
	}

	if (action.type === 'scale' && !action.workload.startsWith(`${namespace}/`)) {
		return [[action.workload, {...action, replicas: state.workload(action.workload)?.spec.replicas ?? 1}]];
	}

	return referencesTo(objectsIn([action]))
		.filter((target) => !exists(state, target))
		.map((target) => [`${target.kind} ${keyOf(target)}`, {type: 'delete', target}]);
}
