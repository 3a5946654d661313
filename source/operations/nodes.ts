import {InputError} from '../base/errors.ts';
import type {LabelEdit} from '../api/labels.ts';
import type {Node} from '../api/records.ts';
import {message} from '../base/message.ts';
import {nearestWord} from '../base/spelling.ts';
import type {ClusterState} from '../state/state.ts';
import type {TaintEdit} from '../api/taints.ts';
import type {Actor} from './action.ts';
import type {Assignment} from './fields.ts';
import {assign} from './journalled-write.ts';
import {eachSettled} from './settled.ts';

export function nodeNamed(state: ClusterState, name: string): Node {
	const node = state.get('Node', name);
	if (!node) {
		const names = state.nodes().map((each) => each.name);
		// The map shows a cloud's node without its domain.
		const whole = names.find((each) => each.startsWith(`${name}.`));
		throw new InputError(message('no-node-named', name, whole ?? nearestWord(name, names)));
	}

	return node;
}

/** Fails before anything is changed if one of the nodes does not exist. */
export function checkNodes(state: ClusterState, nodes: readonly string[]): void {
	for (const name of nodes) {
		nodeNamed(state, name);
	}
}

async function assignEach(actor: Actor, nodes: readonly string[], wanted: (node: Node) => Assignment[]): Promise<void> {
	checkNodes(actor.cluster.state, nodes);
	await eachSettled(nodes, async (name) => assign(actor, {kind: 'Node', name}, (node) => wanted(node as Node)));
}

export const setCordon = async (actor: Actor, nodes: readonly string[], isCordoned: boolean) =>
	assignEach(actor, nodes, () => [{field: {field: 'cordon'}, value: isCordoned ? 'true' : undefined}]);

export const editLabel = async (actor: Actor, nodes: readonly string[], {key, value}: LabelEdit) =>
	assignEach(actor, nodes, () => [{field: {field: 'label', key}, value}]);

export const editTaint = async (actor: Actor, nodes: readonly string[], edit: TaintEdit) =>
	assignEach(actor, nodes, (node) => {
		if ('add' in edit) {
			const {key, effect, value = ''} = edit.add;
			return [{field: {field: 'taint', key, effect}, value}];
		}

		// As with kubectl, the value plays no part in a removal.
		return node.taints
			.filter(({key, effect}) => key === edit.remove.key && effect === (edit.remove.effect ?? effect))
			.map(({key, effect}) => ({field: {field: 'taint', key, effect}, value: undefined}));
	});

export async function setPower(actor: Actor, nodes: readonly string[], isOn: boolean): Promise<void> {
	checkNodes(actor.cluster.state, nodes);
	// A live cluster refuses here, before anything is journalled.
	await Promise.all(nodes.map(async (node) => actor.cluster.setPower(node, isOn)));
	if (!actor.isRehearsal) {
		await assignEach(actor, nodes, () => [{field: {field: 'power'}, value: isOn ? undefined : 'off'}]);
	}
}
