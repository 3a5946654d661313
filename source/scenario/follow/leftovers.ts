import {formatLabelEdit} from '../../api/labels.ts';
import type {Node} from '../../api/records.ts';
import {cordonTaint, formatTaint} from '../../api/taints.ts';
import {message} from '../../base/message.ts';
import type {Action} from '../../operations/action.ts';
import {kubectl} from '../../operations/describe.ts';
import {showsOn} from '../play/effects.ts';
import type {RunState} from '../play/run-state.ts';

/** A node's labels, taints and cordon, each with kubectl's arguments for removing it. */
function marksOn({name, labels, taints, isCordoned}: Node) {
	const mark = (verb: string, text: string, key = text) => ({
		text: `${verb} ${text}`,
		removal: [verb, 'nodes', name, `${key}-`],
	});
	return [
		...Object.entries(labels).map(([key, value]) => mark('label', formatLabelEdit({key, value}), key)),
		...taints.filter(({key}) => key !== cordonTaint.key).map((taint) => mark('taint', formatTaint(taint))),
		...(isCordoned ? [{text: 'cordon', removal: ['uncordon', name]}] : []),
	];
}

/** What the scenario asks to be put on a node, which may have been typed before the following began. */
function markOf(action: Action, node: Node): string | undefined {
	if (!('nodes' in action) || !action.nodes.includes(node.name) || !showsOn(node, action)) {
		return undefined;
	}

	if (action.type === 'label') {
		return `label ${formatLabelEdit(action.edit)}`;
	}

	if (action.type === 'cordon') {
		return 'cordon';
	}

	return action.type === 'taint' && 'add' in action.edit ? `taint ${formatTaint(action.edit.add)}` : undefined;
}

/** After following someone: the marks that are new on the nodes or that the steps name, each with its remedy. */
export function marksLeft({cluster, initialNodes, flags}: RunState, actions: readonly Action[]) {
	return cluster.state.nodes().flatMap((node) => {
		const old = new Set(marksOn(initialNodes.get(node.name) ?? node).map(({text}) => text));
		const named = new Set(actions.map((action) => markOf(action, node)));
		return marksOn(node)
			.filter(({text}) => !old.has(text) || named.has(text))
			.map(({text, removal}) => message('student-left', node.name, text, kubectl(...flags, ...removal)));
	});
}
