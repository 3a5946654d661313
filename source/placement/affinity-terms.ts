import type {AffinityTerm, Labels, PodAffinity, Selector} from '../api/objects.ts';
import {unique} from '../base/collections.ts';
import {isLocalTerm} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {labelOf, matches} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {none} from './subject.ts';

export const requiredTerms = (rules: PodAffinity | undefined): readonly AffinityTerm[] =>
	rules?.requiredDuringSchedulingIgnoredDuringExecution ?? none;

type Keyed = Pick<AffinityTerm, 'labelSelector' | 'matchLabelKeys' | 'mismatchLabelKeys'>;

/** A rule's selector with its owner's values for `matchLabelKeys`, unless the API server has put them there. */
export function selectorOf(
	{labelSelector, matchLabelKeys, mismatchLabelKeys}: Keyed,
	own: Labels,
): Selector | undefined {
	if (!labelSelector || !(matchLabelKeys ?? mismatchLabelKeys)) {
		return labelSelector;
	}

	const stored = labelSelector.matchExpressions ?? [];
	const demands = (operator: string, keys: readonly string[] = []) =>
		keys.flatMap((key) => {
			const value = labelOf(own, key);
			const isStored = stored.some((requirement) => requirement.key === key && requirement.operator === operator);
			return value === undefined || isStored ? [] : {key, operator, values: [value]};
		});
	return {
		...labelSelector,
		matchExpressions: [...stored, ...demands('In', matchLabelKeys), ...demands('NotIn', mismatchLabelKeys)],
	};
}

export const namespaceNameLabel = 'kubernetes.io/metadata.name';

function coversNamespace(state: ClusterState, term: AffinityTerm, owner: Pod, namespace: string): boolean {
	const {namespaces, namespaceSelector} = term;
	if (isLocalTerm(term)) {
		return namespace === owner.namespace;
	}

	return (
		namespaces?.includes(namespace) === true ||
		matches(namespaceSelector, {...state.get('Namespace', namespace)?.labels, [namespaceNameLabel]: namespace})
	);
}

/** Whether a term of `owner` is about `other`. */
export const isAbout = (state: ClusterState, term: AffinityTerm, owner: Pod, other: Pod): boolean =>
	coversNamespace(state, term, owner, other.namespace) && matches(selectorOf(term, owner.labels), other.labels);

/** Every pod that a term of `owner` is about. */
export function podsNamedBy(state: ClusterState, term: AffinityTerm, owner: Pod): readonly Pod[] {
	const selector = selectorOf(term, owner.labels);
	if (isLocalTerm(term)) {
		return state.podsMatching(owner.namespace, selector);
	}

	const namespaces = term.namespaceSelector ? state.namespacesWithPods() : unique(term.namespaces ?? []);
	return namespaces
		.filter((namespace) => coversNamespace(state, term, owner, namespace))
		.flatMap((namespace) => state.podsMatching(namespace, selector));
}
