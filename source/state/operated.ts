// Which objects are an operator's, and which of its pods belong together.
import type {Labels, Owner} from '../api/objects.ts';
import {knownOperators, type Operator, type SetRule} from '../api/operators.ts';
import {groupOf, traitsOf} from '../api/owners.ts';
import {isFinished} from '../api/pods.ts';
import type {AnyRecord, Meta, Pod} from '../api/records.ts';
import {labelOf, matches, parseSelector} from '../api/selector.ts';
import {memoize, memoizePair} from '../base/memo.ts';
import type {ClusterState} from './state.ts';
import {controllerOf} from './workloads.ts';

const parsed = (text: string | undefined) => (text === undefined ? undefined : parseSelector(text));

const compile = memoize((operators: readonly Operator[]) => ({
	own: operators.map((operator) => ({
		operator,
		runsAs: [operator.runsAs ?? []].flat().map((text) => parsed(text)),
		marks: parsed(operator.marks),
	})),
	rules: operators.flatMap(
		(operator) => operator.sets?.map((rule) => ({operator, rule, selector: parseSelector(rule.selector ?? '')})) ?? [],
	),
}));

const none: readonly never[] = [];
const qualifiedKindOf = memoize(({apiVersion, kind}: Owner) => `${kind}.${groupOf(apiVersion)}`);

const byLabels = memoizePair((operators: readonly Operator[], labels: Labels) => {
	const {own, rules} = compile(operators);
	return {
		runs: own.find(({runsAs}) => runsAs.some((selector) => matches(selector, labels)))?.operator,
		rules: rules.filter(({selector}) => matches(selector, labels)),
	};
});

/** The operator that runs in pods with these labels. */
export const operatorIn = (labels: Labels): Operator | undefined => byLabels(knownOperators(), labels).runs;

/** Pods that an operator treats as one: a database's instances, say. */
export type PodSet = {
	readonly key: string;
	/** For people. */
	readonly name: string;
	readonly operator: Operator;
	readonly rule: SetRule;
	/** One of them, which may have gone. */
	readonly sample: Pod;
};

const isOwnedAs = ({owner}: SetRule, pod: Pod) => !owner || (pod.owner && qualifiedKindOf(pod.owner) === owner);
const groupIn = ({groupBy}: SetRule, {labels}: Pod) => (groupBy === undefined ? undefined : labelOf(labels, groupBy));

export function setsOf(sample: Pod): readonly PodSet[] {
	const {rules} = byLabels(knownOperators(), sample.labels);
	let sets: readonly PodSet[] = none;
	for (const {operator, rule} of rules) {
		if (isOwnedAs(rule, sample)) {
			const group = groupIn(rule, sample);
			const name = group === undefined ? sample.workload : `${sample.namespace}/${group}`;
			sets = [...sets, {key: `${operator.name} ${operator.sets?.indexOf(rule)} ${name}`, name, operator, rule, sample}];
		}
	}

	return sets;
}

export function podsInSet(state: ClusterState, {key, rule, sample}: PodSet): Pod[] {
	const group = groupIn(rule, sample);
	const near =
		group === undefined
			? state.podsOf(sample.workload)
			: state.podsMatching(sample.namespace, {matchLabels: {[rule.groupBy!]: group}});
	return near.filter((pod) => !isFinished(pod) && setsOf(pod).some((set) => set.key === key));
}

const nativeGroups = new Set(['', 'apps', 'batch']);

/** The custom resource at the top of an object's chain of controllers. */
export function customOwnerOf(state: ClusterState, record: Meta): Owner | undefined {
	// A pod, its ReplicaSet and its Deployment make the longest chain, and a file may hold a circle.
	const parent = controllerOf(state, record);
	return [record, parent, parent && controllerOf(state, parent)]
		.map((each) => each?.owner)
		.find((owner) => owner && !nativeGroups.has(groupOf(owner.apiVersion)));
}

/** That owner, if no file describes its operator. */
export function strangerOver(state: ClusterState, record: Meta): Owner | undefined {
	const owner = customOwnerOf(state, record);
	return owner && !traitsOf(owner).operator ? owner : undefined;
}

/** Whether an operator, known or not, would put back a change to this budget or workload. */
export function isOperatorManaged(state: ClusterState, record: AnyRecord): boolean {
	const selected = record.kind === 'PodDisruptionBudget' ? record.spec.selector?.matchLabels : undefined;
	return (
		customOwnerOf(state, record) !== undefined ||
		compile(knownOperators()).own.some(
			({marks}) => matches(marks, record.labels) || (selected !== undefined && matches(marks, selected)),
		)
	);
}
