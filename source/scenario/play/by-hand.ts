// A presenter who answers a question by trying it may have done a later step already.
import {isActive} from '../../api/pods.ts';
import {message, type Sayable} from '../../base/message.ts';
import type {Action} from '../../operations/action.ts';
import {occupantsOf} from '../../operations/drain-filters.ts';
import {titleOf} from '../expect/observe.ts';
import type {Checkpoint} from '../progress.ts';
import type {Expectation} from '../schema/expectation.ts';
import {lookerFor} from './checkpoints.ts';
import {isDone} from './effects.ts';
import type {Turn} from './run-state.ts';

function isDoneByHand(action: Action, {cluster, chronicle}: Turn): boolean {
	if (!('nodes' in action) || action.nodes.some((node) => !chronicle.byHand.has(node))) {
		return false;
	}

	return action.type === 'drain'
		? action.nodes
				.flatMap((node) => occupantsOf(cluster.state, node, action.options, cluster.now()))
				.every((pod) => !isActive(pod))
		: isDone(action, cluster.state);
}

/** What to say of a step that has nothing left to do. A run that never paused has no such step. */
export function remarkIfDoneByHand(turn: Turn, actions: readonly Action[]): Sayable | undefined {
	const [first] = actions;
	if (!first || !turn.written || !actions.every((action) => isDoneByHand(action, turn))) {
		return undefined;
	}

	return first.type === 'drain' ? message('emptied-by-hand', first.nodes) : message('done-by-hand');
}

/** Such a step's moves came before it, and are not worth waiting for. What was not seen is skipped, never ticked. */
export function checkpointsSoFar(turn: Turn, expectations: readonly Expectation[]): Checkpoint[] {
	const lookAt = lookerFor(turn);
	return expectations.map((expectation) => {
		const {holds, saw} = lookAt(expectation, turn.run.startedAt);
		return {title: titleOf(expectation, turn.language), result: holds ? 'passed' : 'skipped', saw};
	});
}
