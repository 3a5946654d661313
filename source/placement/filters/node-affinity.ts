import type {NodeSelector, NodeSelectorTerm} from '../../api/objects.ts';
import type {Node} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {
	choosesNodes,
	mismatchesOf,
	matchesNodeSelector,
	nodeRulesOf,
	requiredAffinityOf,
	type NodeRule,
} from '../node-selector.ts';
import {poolOf} from '../pool.ts';
import {none} from '../subject.ts';
import {refuse, unresolvable, type Filter} from './filter.ts';

const reason = "node(s) didn't match Pod's node affinity/selector";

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
	unresolvable(reason, () =>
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
	return {pool, rejections: ({node, place}) => (pool.isMember[place] ? none : mismatches(node))};
};
