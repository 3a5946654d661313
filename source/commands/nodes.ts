import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {poolNameOf} from '../api/node-pools.ts';
import {matches, parseSelector} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {checkNodes} from '../operations/nodes.ts';
import {flagWords} from '../words/commands/flags.ts';
import {words} from '../words/commands/usage.ts';
import {words as resizing} from '../words/report/resize.ts';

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

/** A pool's name will do for a selector, as platforms keep it under different labels. */
export function choosePool(input: readonly string[], selector: string | undefined) {
	const choose = chooseNodes(input, selector);
	const name = selector ?? (input.length === 1 ? input[0] : undefined);
	return (state: ClusterState) => {
		const named = state.nodes().filter((node) => name !== undefined && poolNameOf(node) === name);
		try {
			return named.length > 0 ? named.map((node) => node.name) : choose(state);
		} catch (error) {
			const pools = unique(state.nodes().flatMap((node) => poolNameOf(node) ?? []));
			throw error instanceof InputError && pools.length > 0 ? new InputError(error.text, resizing.pools(pools)) : error;
		}
	};
}
