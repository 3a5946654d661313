import type {NodeSelector, NodeSelectorTerm, Taint} from '../../api/objects.ts';
import type {Node} from '../../api/records.ts';
import {cordonTaint, formatTaint, isTolerated} from '../../api/taints.ts';
import {memoizePair} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {controllerOf} from '../../state/workloads.ts';
import type {Dialect} from '../dialect.ts';
import {
	choosesNodes,
	matchesNodeSelector,
	mismatchesOf,
	nodeRulesOf,
	poolOf,
	requiredAffinityOf,
	type NodeRule,
} from '../node-selector.ts';
import {none} from '../subject.ts';
import {refuse, unresolvable, type Check, type Filter} from './filter.ts';

export const gatedMessage = 'Scheduling is blocked due to non-empty scheduling gates';

export const gates: Filter = ({pod}) => {
	const names = pod.spec.schedulingGates?.map(({name}) => name);
	return names && refuse(gatedMessage, message('held-by-gate', names));
};

const cordoned = [unresolvable('node(s) were unschedulable', () => message('node-is-cordoned'))];
const cordonCheck: Check = {basis: 'node', rejections: ({node}) => (node.isCordoned ? cordoned : none)};

export const cordon: Filter = ({pod}) => (isTolerated(cordonTaint, pod.spec.tolerations) ? undefined : cordonCheck);

/** Every placed pod has a node name. Only its template shows whether it was asked for. */
export const nodeName: Filter = ({state, pod}) => {
	const name = ((pod.node === undefined ? undefined : controllerOf(state, pod))?.spec.template ?? pod).spec.nodeName;
	if (!name) {
		return undefined;
	}

	const pinned = [unresolvable("node(s) didn't match the requested node name", () => message('pinned-by-name', name))];
	return {rejections: ({node}) => (node.name === name ? none : pinned)};
};

/** What each of a node's taints holds against a pod that does not tolerate it. */
const objectionsIn = memoizePair((dialect: Dialect, all: readonly Taint[]) =>
	all
		.filter(({effect}) => effect !== 'PreferNoSchedule')
		.map((taint) => ({
			taint,
			mirrorsCordon: formatTaint(taint) === formatTaint(cordonTaint),
			...unresolvable(
				dialect.namesTaints
					? `node(s) had untolerated taint {${taint.key}: ${taint.value ?? ''}}`
					: 'node(s) had untolerated taint(s)',
				() => message('taint-untolerated', formatTaint(taint)),
			),
		})),
);

export const taints: Filter = ({pod: {spec}, dialect}) => ({
	basis: 'node',
	rejections: ({node}) =>
		node.taints.length === 0
			? none
			: objectionsIn(dialect, node.taints).filter(
					// The cordon has a rule of its own, which comes first.
					({taint, mirrorsCordon}) => !(mirrorsCordon && node.isCordoned) && !isTolerated(taint, spec.tolerations),
				),
});

function namesIn({matchFields = []}: NodeSelectorTerm): readonly string[] | undefined {
	const [first, ...others] = matchFields.filter(({operator}) => operator === 'In').map(({values = []}) => values);
	return first?.filter((name) => others.every((names) => names.includes(name)));
}

/** The nodes that an affinity names, if every one of its terms names some, as a DaemonSet's does. */
function namedNodes(affinity: NodeSelector | undefined): Set<string> | undefined {
	const names = affinity?.nodeSelectorTerms?.map((term) => namesIn(term));
	return names?.every((some) => some !== undefined) ? new Set(names.flat()) : undefined;
}

const mismatch = ({name, selector}: NodeRule, node: Node) =>
	unresolvable("node(s) didn't match Pod's node affinity/selector", () =>
		message(name === 'nodeSelector' ? 'selector-needs' : 'affinity-needs', mismatchesOf(selector, node)),
	);

export const nodeAffinity: Filter = (subject) => {
	const {spec} = subject.pod;
	if (!choosesNodes(spec)) {
		return undefined;
	}

	const rules = nodeRulesOf(spec);
	const nodeNames = namedNodes(requiredAffinityOf(spec));
	if (nodeNames?.size === 0) {
		return refuse('pod affinity terms conflict', message('node-names-conflict'));
	}

	const mismatches = (node: Node) =>
		rules.filter(({selector}) => !matchesNodeSelector(selector, node)).map((rule) => mismatch(rule, node));
	if (nodeNames) {
		return {nodeNames, rejections: ({node}) => mismatches(node)};
	}

	const pool = poolOf(subject);
	return {basis: 'node', pool, rejections: ({node, place}) => (pool.isMember[place] ? none : mismatches(node))};
};
