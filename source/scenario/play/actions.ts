// From a step to the actions that it stands for.
import {parseDuration} from '../../base/duration.ts';
import {parseLabelEdit} from '../../api/labels.ts';
import {parseSelector} from '../../api/selector.ts';
import {parseTaintEdit} from '../../api/taints.ts';
import type {Action, DrainOptions} from '../../operations/action.ts';
import {UnmetNeedError} from '../errors.ts';
import {expand} from '../manifests/shorthand.ts';
import {drillLabel} from '../manifests/manifest-adapter.ts';
import {findWorkload, namespacedKey, parseObjectName} from '../names.ts';
import type {Nodes} from '../schema/fields.ts';
import type {Drain, Step} from '../schema/step.ts';
import type {Scope} from '../scope.ts';
import {longForm, nodeNames} from '../targets.ts';
import {listOf} from '../variables.ts';
import {message} from '../../base/message.ts';
import type {RunState} from './run-state.ts';

function drainOptions(drain: Partial<Drain>, isRefused: boolean, namespace: string): DrainOptions {
	const {bystanders, ignoreDaemonsets, deleteEmptydirData, force, disableEviction, podSelector, gracePeriod} = drain;
	// The selector makes the kubectl command that is shown spare the same pods.
	const selector = [podSelector, !bystanders && `${drillLabel}=${namespace}`].filter(Boolean).join(',');
	return {
		ignoreDaemonsets,
		deleteEmptydirData,
		force,
		disableEviction,
		podSelector: selector ? parseSelector(selector) : undefined,
		gracePeriodSeconds: gracePeriod === undefined ? undefined : Math.ceil(parseDuration(gracePeriod) / 1000),
		timeout: parseDuration(drain.timeout ?? (isRefused ? '5s' : '2m')),
		namespace: bystanders ? undefined : namespace,
	};
}

function nodeActions(step: Step, {cluster, script}: RunState): Action[] {
	const nodesOf = (given: string | string[] | Nodes) => {
		const names = nodeNames(cluster.state, longForm(given));
		if (names.length === 0) {
			throw new UnmetNeedError(message('need-labelled', longForm(given).nodes));
		}

		return names;
	};

	const {taint, label, drain, refused} = step;
	if (taint) {
		return listOf(taint.with).map((edit) => ({type: 'taint', nodes: nodesOf(taint), edit: parseTaintEdit(edit)}));
	}

	if (label) {
		return listOf(label.with).map((edit) => ({type: 'label', nodes: nodesOf(label), edit: parseLabelEdit(edit)}));
	}

	if (drain) {
		const options = drainOptions(longForm(drain), refused !== undefined, script.namespace);
		return [{type: 'drain', nodes: nodesOf(drain), options}];
	}

	return (['cordon', 'uncordon', 'outage', 'recover'] as const).flatMap((type) =>
		step[type] ? {type, nodes: nodesOf(step[type])} : [],
	);
}

function manifestsOf({apply, deploy}: Step, runState: RunState, {scenario}: Scope): unknown[] {
	return [
		...listOf(apply).flatMap((item): unknown => (typeof item === 'string' ? scenario.manifests.get(item) : item)),
		...listOf(deploy).map((item) => expand(item, (node) => runState.hostnameOf(node))),
	];
}

export function actionsOf(step: Step, runState: RunState, scope: Scope): Action[] {
	const {adapter, cluster, script} = runState;
	const {namespace} = script;
	const {patch, scale, evict} = step;
	const manifests = manifestsOf(step, runState, scope);
	if (manifests.length > 0) {
		return [{type: 'apply', objects: adapter.make(manifests, runState.fittingOf(scope))}];
	}

	if (patch) {
		const target = parseObjectName(patch.object, namespace);
		return [{type: 'patch', target, patch: adapter.patch(target, patch.with)}];
	}

	if (scale) {
		return [
			{type: 'scale', workload: findWorkload(cluster.state, scale.workload, namespace), replicas: scale.replicas},
		];
	}

	if (evict) {
		return [{type: 'evict', pod: namespacedKey(evict, namespace)}];
	}

	return step.delete
		? listOf(step.delete).map((name) => ({type: 'delete', target: parseObjectName(name, namespace)}))
		: nodeActions(step, runState);
}
