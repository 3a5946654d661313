import type {AffinityTerm, Labels, PodAffinity, Selector} from '../api/objects.ts';
import {isLocalTerm} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {labelOf, matches} from '../api/selector.ts';
import {unique} from '../base/collections.ts';
import type {NodeOrder} from '../state/node-order.ts';
import type {ClusterState} from '../state/state.ts';
import {memoizePair} from '../base/memo.ts';
import {none} from './subject.ts';

export const requiredTerms = (rules: PodAffinity | undefined): readonly AffinityTerm[] =>
	rules?.requiredDuringSchedulingIgnoredDuringExecution ?? none;

export type Keyed = Pick<AffinityTerm, 'labelSelector' | 'matchLabelKeys' | 'mismatchLabelKeys'>;

/** A rule's selector with its owner's values for `matchLabelKeys`, unless the API server has put them there. */
export function selectorOf(rule: Keyed, own: Labels): Selector | undefined {
	const {labelSelector, matchLabelKeys, mismatchLabelKeys} = rule;
	return labelSelector && (matchLabelKeys ?? mismatchLabelKeys) ? keyedSelectorOf(rule, own) : labelSelector;
}

const keyedSelectorOf = memoizePair(
	({labelSelector = {}, matchLabelKeys, mismatchLabelKeys}: Keyed, own: Labels): Selector => {
		const stored = labelSelector.matchExpressions ?? [];
		const demands = (operator: string, keys: readonly string[] = []) =>
			keys.flatMap((key) => {
				const value = labelOf(own, key);
				const isStored = stored.some((requirement) => requirement.key === key && requirement.operator === operator);
				return value === undefined || isStored ? [] : {key, operator, values: [value]};
			});
		const missing = [...demands('In', matchLabelKeys), ...demands('NotIn', mismatchLabelKeys)];
		return missing.length > 0 ? {...labelSelector, matchExpressions: [...stored, ...missing]} : labelSelector;
	},
);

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

/** Values filed by topology domain: a label's key, and a node's value for it. */
export class Domains<Value> {
	readonly #topologies: Array<{readonly key: string; domains: readonly number[]; values: Map<number, Value[]>}> = [];

	constructor(private readonly order: NodeOrder) {}

	get isEmpty(): boolean {
		return this.#topologies.every(({values}) => values.size === 0);
	}

	/** A node without the label is in no domain. */
	add(key: string, place: number, value: Value): void {
		const {domains, values} = this.#topologies.find((topology) => topology.key === key) ?? this.#addTopology(key);
		const domain = domains[place]!;
		if (domain !== 0) {
			const filed = values.get(domain);
			if (filed) {
				filed.push(value);
			} else {
				values.set(domain, [value]);
			}
		}
	}

	/** What was filed under any domain that the node at a place is in. */
	around(place: number): readonly Value[] | undefined {
		let found: Value[] | undefined;
		for (const {domains, values} of this.#topologies) {
			const more = values.get(domains[place]!);
			found = found && more ? [...found, ...more] : (found ?? more);
		}

		return found;
	}

	#addTopology(key: string) {
		const topology = {key, domains: this.order.domains(key), values: new Map<number, Value[]>()};
		this.#topologies.push(topology);
		return topology;
	}
}

/** `topology.kubernetes.io/zone=a`. */
export const formatDomain = (key: string, node: Node): string => `${key}=${labelOf(node.labels, key)}`;
