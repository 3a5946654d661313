import type {NodeSelector, NodeSelectorTerm} from '../../model/api.ts';
import type {Node} from '../../model/records.ts';
import {
	choosesNodes,
	describeMismatch,
	labelSelectorOf,
	matchesNodeSelector,
	requiredAffinityOf,
} from '../node-selector.ts';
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

const mismatch = (rule: string, selector: NodeSelector, node: Node) =>
	unresolvable(reason, () => `${rule} needs ${describeMismatch(selector, node)}`);

export const nodeAffinity: Filter = ({pod: {spec}}) => {
	if (!choosesNodes(spec)) {
		return undefined;
	}

	const labels = labelSelectorOf(spec);
	const affinity = requiredAffinityOf(spec);
	const nodeNames = namedNodes(affinity);
	if (nodeNames?.size === 0) {
		return refuse('pod affinity terms conflict', 'node affinity demands two different node names at once');
	}

	return {
		nodeNames,
		rejections({node}) {
			const found = labels && !matchesNodeSelector(labels, node) ? [mismatch('nodeSelector', labels, node)] : none;
			return affinity && !matchesNodeSelector(affinity, node)
				? [...found, mismatch('node affinity', affinity, node)]
				: found;
		},
	};
};
