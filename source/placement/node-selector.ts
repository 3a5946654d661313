import type {Labels, NodeSelector, NodeSelectorTerm, PodSpec, Requirement, Taint, Toleration} from '../api/objects.ts';
import type {Node} from '../api/records.ts';
import {formatRequirement, labelOf, requirementsOf, satisfies} from '../api/selector.ts';
import {isTolerated} from '../api/taints.ts';
import {intern} from '../base/intern.ts';
import {memoize} from '../base/memo.ts';
import {message, type Message} from '../base/message.ts';
import type {NodeOrder} from '../state/node-order.ts';
import type {Subject} from './subject.ts';

/** A volume's affinity is matched against labels alone, so `name` may be absent: requirements on it then hold. */
type Target = {readonly labels: Labels; readonly name?: string};

const holdsForLabels = (requirement: Requirement, {labels}: Target) =>
	satisfies(requirement, labelOf(labels, requirement.key));
const holdsForName = (requirement: Requirement, {name}: Target) => name === undefined || satisfies(requirement, name);

/** An empty term matches nothing. */
export const matchesTerm = ({matchExpressions, matchFields}: NodeSelectorTerm, node: Target): boolean =>
	(matchExpressions ?? matchFields) !== undefined &&
	(matchExpressions?.every((requirement) => holdsForLabels(requirement, node)) ?? true) &&
	(matchFields?.every((requirement) => holdsForName(requirement, node)) ?? true);

/** A missing selector matches every node. */
export const matchesNodeSelector = (selector: NodeSelector | undefined, node: Target): boolean =>
	selector === undefined || (selector.nodeSelectorTerms?.some((term) => matchesTerm(term, node)) ?? false);

export const requiredAffinityOf = (spec: PodSpec): NodeSelector | undefined =>
	spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;

export type NodeRule = {readonly name: 'nodeSelector' | 'node affinity'; readonly selector: NodeSelector};

/** What a node has to match. Interned, since many workloads ask for the same few pools. */
export const nodeRulesOf = memoize((spec: PodSpec): readonly NodeRule[] => {
	const matchExpressions = requirementsOf({matchLabels: spec.nodeSelector});
	const affinity = requiredAffinityOf(spec);
	return intern([
		...(matchExpressions.length > 0
			? [{name: 'nodeSelector', selector: {nodeSelectorTerms: [{matchExpressions}]}} as const]
			: []),
		...(affinity ? [{name: 'node affinity', selector: affinity} as const] : []),
	]);
});

const satisfiesAll = (rules: readonly NodeRule[], node: Target): boolean =>
	rules.every(({selector}) => matchesNodeSelector(selector, node));

export const choosesNodes = (spec: PodSpec): boolean => (spec.nodeSelector ?? requiredAffinityOf(spec)) !== undefined;

/** Whether a node satisfies both `nodeSelector` and the required node affinity. */
export const fitsNodeAffinity = (spec: PodSpec, node: Node): boolean => satisfiesAll(nodeRulesOf(spec), node);

function describeTerm({matchExpressions = [], matchFields = []}: NodeSelectorTerm, node: Target): Message {
	const labels = matchExpressions
		.filter((requirement) => !holdsForLabels(requirement, node))
		.map((requirement) => {
			const value = labelOf(node.labels, requirement.key);
			const found = value === undefined ? value : `${requirement.key}=${value}`;
			return message('label-unmet', formatRequirement(requirement), found);
		});
	const names = matchFields.filter((field) => !holdsForName(field, node)).map((field) => formatRequirement(field));
	return message('term-unmet', [...labels, ...names]);
}

/** What a node that does not match lacks, term by term. */
export const mismatchesOf = ({nodeSelectorTerms = [{}]}: NodeSelector, node: Target): Message[] =>
	nodeSelectorTerms.map((term) => describeTerm(term, node));

export const letsIn = (taints: readonly Taint[], tolerations: readonly Toleration[] | undefined): boolean =>
	taints.every((taint) => taint.effect === 'PreferNoSchedule' || isTolerated(taint, tolerations));

/** The nodes that satisfy a pod's `nodeSelector` and its required node affinity, by place. */
export type Pool = {readonly places: readonly number[]; readonly isMember: readonly boolean[]};

const membershipOf = memoize((rules: readonly NodeRule[]) => (node: Target) => satisfiesAll(rules, node));

/** By place. */
export const membersOf = (order: NodeOrder, rules: readonly NodeRule[]): readonly boolean[] =>
	order.read(membershipOf(rules));

function poolWith(isMember: readonly boolean[]): Pool {
	const places: number[] = [];
	for (let place = isMember.indexOf(true); place !== -1; place = isMember.indexOf(true, place + 1)) {
		places.push(place);
	}

	return {isMember, places};
}

export function poolOf({order, pod}: Subject): Pool {
	const rules = nodeRulesOf(pod.spec);
	return order.keep(rules, () => poolWith(membersOf(order, rules)));
}

/** The labels that a selector reads. */
export const keysIn = ({nodeSelectorTerms = []}: NodeSelector): string[] =>
	nodeSelectorTerms.flatMap(({matchExpressions = []}) => matchExpressions.map(({key}) => key));
