import type {Node} from '../../api/records.ts';
import {runsUsing} from '../../operations/journal.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {UnmetNeedError} from '../errors.ts';
import type {Guard} from '../../guard/guard.ts';
import type {Host} from './host.ts';
import type {RunState} from './run-state.ts';

/** Why another run stands in the way on this node, if one does. */
export function rivalOn({script, claimed}: RunState, node: Node): string | undefined {
	const rival = runsUsing(node).find(({id}) => id !== script.run.id);
	return rival && !script.isFollowing && !claimed.has(node.name)
		? `is in use by run ${rival.id} (${rival.title}, ${rival.owner})`
		: undefined;
}

export const rivalHint = 'Wait for other runs to end; "kubedrill undo --list" shows them.';

export async function claimNode(stage: RunState, host: Host, name: string): Promise<void> {
	const rival = rivalOn(stage, nodeNamed(stage.cluster.state, name));
	if (!stage.claimed.has(name) && (rival !== undefined || !(await host.claim(name)))) {
		throw new UnmetNeedError(`${name} ${rival ?? 'has just been taken by another run'}.`, rivalHint);
	}

	stage.claimed.add(name);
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
