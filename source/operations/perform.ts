import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Action, Actor, Obstacle, Outcome} from './action.ts';
import {drain} from './drain.ts';
import {tryEvict} from './evict.ts';
import {editLabel, editTaint, setCordon, setPower} from './nodes.ts';
import {apply, patch, remove, scale} from './objects.ts';
import {undo} from './undo.ts';

async function evict(actor: Actor, key: string): Promise<Obstacle[]> {
	const pod = actor.cluster.state.get('Pod', key);
	if (!pod) {
		throw new InputError(message('no-pod-to-evict', key));
	}

	const refusal = await tryEvict(actor, pod);
	actor.report?.(refusal ? {type: 'blocked', ...refusal} : {type: 'evicted', pod});
	return refusal ? [refusal] : [];
}

async function change(action: Exclude<Action, {type: 'drain' | 'evict'}>, actor: Actor): Promise<void> {
	switch (action.type) {
		case 'cordon':
		case 'uncordon': {
			return setCordon(actor, action.nodes, action.type === 'cordon');
		}

		case 'taint': {
			return editTaint(actor, action.nodes, action.edit);
		}

		case 'label': {
			return editLabel(actor, action.nodes, action.edit);
		}

		case 'outage':
		case 'recover': {
			return setPower(actor, action.nodes, action.type === 'recover');
		}

		case 'scale': {
			return scale(actor, action.workload, action.replicas);
		}

		case 'apply': {
			return apply(actor, action.objects);
		}

		case 'patch': {
			return patch(actor, action.target, action.patch);
		}

		case 'delete': {
			return remove(actor, action.target);
		}

		case 'undo': {
			return undo(actor, action.runs);
		}
	}
}

/** Carries an action out. It neither forecasts nor confirms: the guard does. */
export async function perform(action: Action, actor: Actor): Promise<Outcome> {
	actor.signal?.throwIfAborted();
	if (action.type === 'drain') {
		return {obstacles: await drain(actor, action.nodes, action.options)};
	}

	if (action.type === 'evict') {
		return {obstacles: await evict(actor, action.pod)};
	}

	await change(action, actor);
	return {obstacles: []};
}
