import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Action, Actor, ByType, Obstacle, Outcome} from './action.ts';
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

const operations: ByType<Promise<Obstacle[] | void>, Actor> = {
	cordon: async ({nodes}, actor) => setCordon(actor, nodes, true),
	uncordon: async ({nodes}, actor) => setCordon(actor, nodes, false),
	taint: async ({nodes, edit}, actor) => editTaint(actor, nodes, edit),
	label: async ({nodes, edit}, actor) => editLabel(actor, nodes, edit),
	drain: async ({nodes, options}, actor) => drain(actor, nodes, options),
	outage: async ({nodes}, actor) => setPower(actor, nodes, false),
	recover: async ({nodes}, actor) => setPower(actor, nodes, true),
	evict: async ({pod}, actor) => evict(actor, pod),
	delete: async ({target, isKept}, actor) => remove(actor, target, isKept),
	scale: async ({workload, replicas}, actor) => scale(actor, workload, replicas),
	apply: async ({objects, originals}, actor) => apply(actor, objects, originals),
	patch: async ({target, patch: fields}, actor) => patch(actor, target, fields),
	undo: async ({runs}, actor) => undo(actor, runs),
};

/** Carries an action out. It neither forecasts nor confirms: the guard does. */
export async function perform(action: Action, actor: Actor): Promise<Outcome> {
	actor.signal?.throwIfAborted();
	return {obstacles: (await operations[action.type](action as never, actor)) ?? []};
}
