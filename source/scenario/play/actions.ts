// From a step to the actions that it stands for.
import {parseDuration} from '../../base/duration.ts';
import {parseLabelEdit} from '../../api/labels.ts';
import {hostnameLabel, isSchedulable} from '../../api/nodes.ts';
import {labelOf, parseSelector} from '../../api/selector.ts';
import {parseTaintEdit} from '../../api/taints.ts';
import type {Action, DrainOptions} from '../../operations/action.ts';
import {UnmetNeedError} from '../errors.ts';
import {expand} from '../manifests/shorthand.ts';
import {drillLabel} from '../manifests/manifest-adapter.ts';
import type {Drain, Step} from '../schema/step.ts';
import {lossOf, narrowedTo} from '../subject/aim.ts';
import {findWorkload, namespacedKey, nodeNames, parseObjectName, type Nodes} from '../targets.ts';
import {listOf} from '../variables.ts';
import {message} from '../../base/message.ts';
import {confinementOf, type InScope} from './run-state.ts';

/** Steps on nodes take bare names as short for `{node: …}`. */
const longForm = <Form extends Nodes>(given: string | string[] | Form): Form | Nodes =>
	typeof given === 'string' || Array.isArray(given) ? {node: given} : given;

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

function nodeActions(step: Step, turn: InScope): Action[] {
	const {cluster, namespace} = turn;
	const subject = turn.subjects.of(turn.scope);
	const nodesOf = (given: string | string[] | Nodes) => {
		const names = nodeNames(cluster.state, longForm(given));
		if (names.length === 0) {
			throw new UnmetNeedError(message('need-labelled', longForm(given).nodes));
		}

		return names;
	};

	const {taint, label, drain, lose, refused} = step;
	if (lose && subject) {
		return [lossOf(lose, subject, turn)];
	}

	if (taint) {
		return listOf(taint.with).map((edit) => ({type: 'taint', nodes: nodesOf(taint), edit: parseTaintEdit(edit)}));
	}

	if (label) {
		return listOf(label.with).map((edit) => ({type: 'label', nodes: nodesOf(label), edit: parseLabelEdit(edit)}));
	}

	if (drain) {
		const given: Partial<Drain> = longForm(drain);
		const options = drainOptions(given, refused !== undefined, namespace);
		const narrowed = subject && !given.bystanders && narrowedTo(subject, turn, given.podSelector);
		const timeout = narrowed && (given.timeout ?? refused) === undefined ? narrowed.timeout : options.timeout;
		return [{type: 'drain', nodes: nodesOf(drain), options: {...options, ...narrowed, timeout}}];
	}

	return (['cordon', 'uncordon', 'outage', 'recover'] as const).flatMap((type) =>
		step[type] ? {type, nodes: nodesOf(step[type])} : [],
	);
}

function objectsOf({apply, deploy}: Step, turn: InScope) {
	const {cluster, adapter, bindings, initialNodes, scope} = turn;
	const hostnameOf = (node: string) => labelOf(cluster.state.get('Node', node)?.labels ?? {}, hostnameLabel) ?? node;
	const manifests = [
		...listOf(apply).flatMap((item): unknown => (typeof item === 'string' ? scope.scenario.manifests.get(item) : item)),
		...listOf(deploy).map((item) => expand(item, hostnameOf)),
	];
	const nodes = confinementOf(turn);
	// Where it would rule nothing out, the manifests stay as the lesson has them.
	const isNeeded = [...initialNodes.values()].some((node) => isSchedulable(node) && !nodes?.includes(node.name));
	const confinement = isNeeded ? nodes?.map((node) => hostnameOf(node)) : undefined;
	return adapter.make(manifests, {image: String(bindings.get(scope, 'image')), confinement});
}

export function actionsOf(step: Step, turn: InScope): Action[] {
	const {adapter, cluster, namespace} = turn;
	const {patch, scale, evict} = step;
	const objects = objectsOf(step, turn);
	if (objects.length > 0) {
		return [{type: 'apply', objects}];
	}

	if (patch) {
		const target = parseObjectName(patch.object, namespace);
		return [{type: 'patch', target, patch: adapter.patch(target, patch.with)}];
	}

	if (scale) {
		return [{...scale, type: 'scale', workload: findWorkload(cluster.state, scale.workload, namespace)}];
	}

	if (evict) {
		return [{type: 'evict', pod: namespacedKey(evict, namespace)}];
	}

	return step.delete
		? listOf(step.delete).map((name) => ({type: 'delete', target: parseObjectName(name, namespace)}))
		: nodeActions(step, turn);
}
