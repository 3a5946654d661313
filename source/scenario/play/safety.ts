// The rules that hold for every step of every scenario, beside the guard's.
import {priorityOf} from '../../api/pods.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import type {Action} from '../../operations/action.ts';
import {fitsNodeAffinity} from '../../placement/node-selector.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import {podSpecOf} from '../manifests/pod-template.ts';
import type {Step} from '../schema/step.ts';
import {message} from '../../base/message.ts';
import {claimNode} from './claims.ts';
import {showsOn, type NodeAction} from './effects.ts';
import type {Host} from './host.ts';
import {bystandersOn} from './needs.ts';
import type {RunState} from './run-state.ts';

/** The label or taint of this node that the action would change or remove. */
function overwrittenBy(action: NodeAction, node: Node): string | undefined {
	if (action.type === 'label' && !showsOn(node, action)) {
		const value = labelOf(node.labels, action.edit.key);
		return value === undefined ? undefined : `label ${action.edit.key}=${value}`;
	}

	if (action.type === 'taint' && !showsOn(node, action)) {
		const {key, effect} = 'add' in action.edit ? action.edit.add : action.edit.remove;
		const taint = node.taints.find((each) => each.key === key && each.effect === (effect ?? each.effect));
		return taint && `taint ${formatTaint(taint)}`;
	}

	return undefined;
}

async function checkNodeAction(
	runState: RunState,
	host: Host,
	action: NodeAction,
	mayOverwrite: boolean,
): Promise<void> {
	for (const name of action.nodes) {
		const node = runState.initialNodes.get(name);
		const overwritten = node && overwrittenBy(action, node);
		if (overwritten && !mayOverwrite) {
			throw new UnmetNeedError(message('need-overwrite', name, overwritten));
		}

		await claimNode(runState, host, name);
	}
}

async function checkPreemptors(runState: RunState, host: Host): Promise<void> {
	for (const {object, priority} of runState.adapter.preemptors) {
		const name = `${object.kind} ${object.metadata.name}`;
		const spec = readPodSpec(podSpecOf(object));
		const nodes = runState.cluster.state.nodes().filter((node) => fitsNodeAffinity(spec, node));
		const [target] = nodes;
		if (!target || nodes.length > 1) {
			throw new UnsafeStepError(message('preemptor-unpinned', name, nodes.length));
		}

		const lower = bystandersOn(runState, target)
			.filter((pod) => priorityOf(pod) < priority)
			.map(({key}) => key);
		if (lower.length > 0) {
			throw new UnsafeStepError(message('preemptor-outranks', name, lower, target.name));
		}

		await claimNode(runState, host, target.name);
	}
}

/** Throws unless the action may go ahead, and claims the nodes that it is aimed at. */
export async function checkAction(runState: RunState, host: Host, action: Action, step: Step): Promise<void> {
	if ('nodes' in action) {
		// Without one, the action is the engine's own: it puts back what was there.
		const edit = step.label ?? step.taint;
		await checkNodeAction(runState, host, action, !edit || Boolean(edit.overwrite));
	} else if (['apply', 'patch', 'scale'].includes(action.type)) {
		await checkPreemptors(runState, host);
	}
}
