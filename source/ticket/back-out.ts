import {join} from 'shlex';
import {message, type Message} from '../base/message.ts';
import type {Identity} from '../cluster/cluster.ts';
import type {DrainOptions} from '../operations/action.ts';
import type {BackOut} from './types.ts';

/** A file or a pod names no context, and a command without one would go to whichever is current. */
export const contextOf = ({flags}: Identity): readonly string[] => (flags?.length ? flags : ['--context', 'CONTEXT']);

export const commandOn = (identity: Identity, ...words: string[]): string => join([...words, ...contextOf(identity)]);

/** What the drain's flags give up for good. */
export const lossesOf = ({deleteEmptydirData, force}: DrainOptions): Message[] => [
	...(deleteEmptydirData ? [message('lost-emptydir')] : []),
	...(force ? [message('lost-bare-pods')] : []),
];

const mostNamed = 12;

/** A change's own way back, and what holds for any change that drains nodes. */
export function backOutOf(identity: Identity, own: BackOut, nodes: readonly string[]): BackOut {
	const named = nodes.length > 0 && nodes.length <= mostNamed ? nodes : ['NODE'];
	const commands = [
		commandOn(identity, 'kubectl', 'get', 'nodes'),
		commandOn(identity, 'kubectl', 'uncordon', ...named),
	];
	return {
		steps: [
			...(identity.flags?.length ? [] : [{text: message('back-out-context')}]),
			...own.steps,
			{text: message('back-out-uncordon'), commands},
		],
		irreversible: [message('lost-evictions'), ...own.irreversible],
	};
}
