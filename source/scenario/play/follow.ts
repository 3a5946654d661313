// Following someone who types a scenario's commands themselves.
import {formatLabelEdit} from '../../api/labels.ts';
import type {Node} from '../../api/records.ts';
import {cordonTaint, formatTaint} from '../../api/taints.ts';
import type {Action, Outcome} from '../../operations/action.ts';
import {kubectl} from '../../operations/describe.ts';
import {message, type Message} from '../../base/message.ts';
import {isDone, showsOn} from './effects.ts';
import type {RunState} from './run-state.ts';

/** Resolves once the cluster shows that the action was done. */
export async function awaitAction({cluster}: RunState, action: Action, signal: AbortSignal): Promise<Outcome> {
	const generation = () => action.type === 'patch' && cluster.state.find(action.target)?.generation;
	const before = generation();
	// Where a kind has no generation, the step's checkpoints are all there is to go by.
	await cluster.until(() => before === undefined || generation() !== before || isDone(action, cluster.state), {signal});
	return {obstacles: []};
}

type Mark = {readonly text: string; readonly removal: string[]};

const marksOn = ({name, labels, taints, isCordoned}: Node): Mark[] => [
	...Object.entries(labels).map(([key, value]) => ({
		text: `label ${formatLabelEdit({key, value})}`,
		removal: ['label', 'nodes', name, `${key}-`],
	})),
	...taints
		.filter(({key}) => key !== cordonTaint.key)
		.map((taint) => ({
			text: `taint ${formatTaint(taint)}`,
			removal: ['taint', 'nodes', name, `${formatTaint(taint)}-`],
		})),
	...(isCordoned ? [{text: 'cordon', removal: ['uncordon', name]}] : []),
];

/** What the scenario asks to be put on a node, which may have been typed before the following began. */
function markOf(action: Action, node: Node): string | undefined {
	if (!('nodes' in action) || !action.nodes.includes(node.name) || !showsOn(node, action)) {
		return undefined;
	}

	if (action.type === 'label') {
		return `label ${formatLabelEdit(action.edit)}`;
	}

	return action.type === 'taint' && 'add' in action.edit ? `taint ${formatTaint(action.edit.add)}` : undefined;
}

/** The labels, taints and cordons that are new on the nodes or that the steps name, each with its remedy. */
export function marksLeft({cluster, initialNodes, script}: RunState, actions: readonly Action[]): Message[] {
	return cluster.state.nodes().flatMap((node) => {
		const old = new Set(marksOn(initialNodes.get(node.name) ?? node).map(({text}) => text));
		const named = new Set(actions.map((action) => markOf(action, node)));
		return marksOn(node)
			.filter(({text}) => !old.has(text) || named.has(text))
			.map(({text, removal}) => message('student-left', node.name, text, kubectl(...script.flags, ...removal)));
	});
}
