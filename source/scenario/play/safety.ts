// The rules that hold for every step of every scenario, beside the guard's.
import {priorityOf} from '../../api/pods.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import type {Node} from '../../api/records.ts';
import {labelOf} from '../../api/selector.ts';
import {formatTaint} from '../../api/taints.ts';
import {counted, listed} from '../../base/text.ts';
import type {Action} from '../../operations/action.ts';
import {fitsNodeAffinity} from '../../placement/index.ts';
import {UnmetNeedError, UnsafeStepError} from '../errors.ts';
import {podSpecOf} from '../manifests/pod-template.ts';
import type {Step} from '../schema/step.ts';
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

async function checkNodeAction(stage: RunState, host: Host, action: NodeAction, mayOverwrite: boolean): Promise<void> {
	for (const name of action.nodes) {
		const node = stage.initialNodes.get(name);
		const overwritten = node && overwrittenBy(action, node);
		if (overwritten && !mayOverwrite) {
			throw new UnmetNeedError(
				`${name} already has the ${overwritten}, which the scenario would change.`,
				'Choose another node with --set, or allow it in the step with overwrite: true.',
			);
		}

		await claimNode(stage, host, name);
	}
}

async function checkPreemptors(stage: RunState, host: Host): Promise<void> {
	for (const {object, priority} of stage.workshop.preemptors) {
		const name = `${object.kind} ${object.metadata.name}`;
		const spec = readPodSpec(podSpecOf(object));
		const nodes = stage.cluster.state.nodes().filter((node) => fitsNodeAffinity(spec, node));
		const [target] = nodes;
		if (!target || nodes.length > 1) {
			throw new UnsafeStepError(
				`${name} may preempt, so it must be pinned to one node, and it matches ${counted(nodes.length, 'node')}.`,
				'Pin it with "on" or a nodeSelector, or give its class preemptionPolicy: Never.',
			);
		}

		const lower = bystandersOn(stage, target).filter((pod) => priorityOf(pod) < priority);
		if (lower.length > 0) {
			throw new UnsafeStepError(
				`${name} could preempt ${listed(lower.map(({key}) => key))} on ${target.name}, which ranks even lower.`,
				'Choose another node with --set, or rehearse on a copy with --twin.',
			);
		}

		await claimNode(stage, host, target.name);
	}
}

/** Throws unless the action may go ahead, and claims the nodes that it is aimed at. */
export async function checkAction(stage: RunState, host: Host, action: Action, step: Step): Promise<void> {
	if ('nodes' in action) {
		// Without one, the action is the engine's own: it puts back what was there.
		const edit = step.label ?? step.taint;
		await checkNodeAction(stage, host, action, !edit || Boolean(edit.overwrite));
	} else if (['apply', 'patch', 'scale'].includes(action.type)) {
		await checkPreemptors(stage, host);
	}
}
