import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {matches, parseSelector} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {checkNodes} from '../operations/nodes.ts';
import {flagWords} from '../words/commands/flags.ts';
import {words} from '../words/commands/usage.ts';

export const selectorFlags = {selector: {short: 'l', value: 'SELECTOR', description: flagWords.selector}} as const;

/** Checks the usage at once, before any cluster is opened. The function that it returns finds the nodes in one. */
export function chooseNodes(input: readonly string[], selectorText: string | undefined) {
	if (input.length > 0 === (selectorText !== undefined)) {
		throw new InputError(words.namesOrSelector);
	}

	const selector = selectorText === undefined ? undefined : parseSelector(selectorText);
	return (state: ClusterState): string[] => {
		const names = selector
			? state.nodes().flatMap((node) => (matches(selector, node.labels) ? node.name : []))
			: unique(input.map((name) => name.replace(/^nodes?\//, '')));
		if (names.length === 0) {
			throw new InputError(words.noNodeMatches(selectorText ?? ''), words.showsLabels());
		}

		checkNodes(state, names);
		return names;
	};
}
