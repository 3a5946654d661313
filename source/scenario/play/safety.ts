// The rules that hold for every step of every scenario, beside the guard's.
import {isFinished, priorityOf} from '../../api/pods.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {Node, Pod} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import {message, type Message} from '../../base/message.ts';
import type {Guard} from '../../guard/guard.ts';
import type {Action} from '../../operations/action.ts';
import {runsUsing} from '../../operations/journal.ts';
import {nodeNamed} from '../../operations/nodes.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import {taintsNamed} from '../expect/observe.ts';
import {podSpecOf} from '../manifests/pod-spec.ts';
import type {Step} from '../schema/step.ts';
import {showsOn, type NodeAction} from './effects.ts';
import type {RunState, Turn} from './run-state.ts';

export const bystandersOn = ({cluster, namespace}: RunState, node: Node): Pod[] =>
	cluster.state.podsOn(node.name).filter((pod) => pod.namespace !== namespace && !isFinished(pod));

/** Why another run stands in the way on this node, if one does. */
export function rivalOn({run, isFollowing, claimed}: RunState, node: Node): Message | undefined {
	const rival = runsUsing(node).find(({id}) => id !== run.id);
	return rival && !isFollowing && !claimed.has(node.name)
		? message('unfit-in-use', node.name, rival.id, rival.title, rival.owner)
		: undefined;
}

export async function tryClaim({claimed, claim}: Turn, name: string): Promise<boolean> {
	if (!claimed.has(name) && (await claim(name))) {
		claimed.add(name);
	}

	return claimed.has(name);
}

export async function claimNode(turn: Turn, name: string): Promise<void> {
	const rival = rivalOn(turn, nodeNamed(turn.cluster.state, name));
	if (rival !== undefined || !(await tryClaim(turn, name))) {
		throw new UnmetNeedError(message('need-unclaimed', rival ?? message('unfit-taken', name)));
	}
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

/** The label or taint of this node that the action would change or remove. */
function overwrittenBy(action: NodeAction, node: Node): string | undefined {
	if (action.type === 'label') {
		const value = labelOf(node.labels, action.edit.key);
		return value === undefined ? undefined : `label ${action.edit.key}=${value}`;
	}

	const [taint] = action.type === 'taint' ? taintsNamed(node, action.edit) : [];
	return taint && `taint ${formatTaint(taint)}`;
}

async function checkPreemptors(turn: Turn): Promise<void> {
	for (const {object, priority} of turn.adapter.preemptors) {
		const name = `${object.kind} ${object.metadata.name}`;
		const spec = readPodSpec(podSpecOf(object));
		const nodes = turn.cluster.state.nodes().filter((node) => fitsNodeAffinity(spec, node));
		const [target] = nodes;
		if (!target || nodes.length > 1) {
			throw new UnsafeStepError(message('preemptor-unpinned', name, nodes.length));
		}

		const lower = bystandersOn(turn, target).flatMap((pod) => (priorityOf(pod) < priority ? pod.key : []));
		if (lower.length > 0) {
			throw new UnsafeStepError(message('preemptor-outranks', name, lower, target.name));
		}

		await claimNode(turn, target.name);
	}
}

/** Throws unless the action may go ahead, and claims the nodes that it is aimed at. */
export async function checkAction(turn: Turn, action: Action, step: Step): Promise<void> {
	if ('nodes' in action) {
		// Without one, the action is the engine's own: it puts back what was there.
		const edit = step.label ?? step.taint;
		for (const name of action.nodes) {
			const node = turn.initialNodes.get(name);
			const overwritten = node && !showsOn(node, action) && overwrittenBy(action, node);
			if (overwritten && edit && !edit.overwrite) {
				throw new UnmetNeedError(message('need-overwrite', name, overwritten));
			}

			await claimNode(turn, name);
		}
	} else if (['apply', 'patch', 'scale'].includes(action.type)) {
		await checkPreemptors(turn);
	}
}
