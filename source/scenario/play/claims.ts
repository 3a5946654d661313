import type {Node} from '../../api/records.ts';
import {runsUsing} from '../../operations/journal.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {UnmetNeedError} from '../errors.ts';
import type {Guard} from '../../guard/guard.ts';
import {message, type Message} from '../../base/message.ts';
import type {Host} from './host.ts';
import type {RunState} from './run-state.ts';

/** Why another run stands in the way on this node, if one does. */
export function rivalOn({script, claimed}: RunState, node: Node): Message | undefined {
	const rival = runsUsing(node).find(({id}) => id !== script.run.id);
	return rival && !script.isFollowing && !claimed.has(node.name)
		? message('unfit-in-use', node.name, rival.id, rival.title, rival.owner)
		: undefined;
}

export async function claimNode(runState: RunState, host: Host, name: string): Promise<void> {
	const rival = rivalOn(runState, nodeNamed(runState.cluster.state, name));
	if (!runState.claimed.has(name) && (rival !== undefined || !(await host.claim(name)))) {
		throw new UnmetNeedError(message('need-unclaimed', rival ?? message('unfit-taken', name)));
	}

	runState.claimed.add(name);
}

/** Of two runs that write at once, the later one sees the other's note and gives way. */
export async function writeClaim(guard: Guard, name: string): Promise<boolean> {
	let isAlone = false;
	await guard.note(name, 'claim', (node) => {
		isAlone = runsUsing(node).every(({id}) => id === guard.actor.run.id);
		return isAlone ? 'scenario' : undefined;
	});
	return isAlone;
}
