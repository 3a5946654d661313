import type {AffinityTerm, Labels, PodSpec, Selector} from '../api/objects.ts';
import {unique} from '../base/collections.ts';
import {kindNames, kinds, workloadId, type Kind} from '../api/kinds.ts';
import {memoize, memoizeByNamespace} from '../base/memo.ts';
import {affinityTermsOf, isLocalTerm} from '../api/pods.ts';
import type {AnyRecord, RecordOf} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';

/** Files the records of one kind under one key each, or under none. */
export type IndexDefinition<Of extends Kind = Kind> = {
	readonly kind: Of;
	readonly keyOf: (record: AnyRecord) => string | undefined;
};

const index = <Of extends Kind>(
	kind: Of,
	keyOf: (record: RecordOf<Of>) => string | undefined,
): IndexDefinition<Of> => ({
	kind,
	keyOf: keyOf as IndexDefinition['keyOf'],
});

/** Files an id for each record, by which the state can find it again, under any number of keys. */
export type CandidateDefinition = {
	readonly kind: Kind;
	readonly keysOf: (record: AnyRecord) => readonly string[];
	readonly idOf: (record: AnyRecord) => string;
};

const candidates = <Of extends Kind>(
	kind: Of,
	keysOf: (record: RecordOf<Of>) => readonly string[],
): CandidateDefinition => ({
	kind,
	keysOf: keysOf as CandidateDefinition['keysOf'],
	idOf: (record) => (record.kind === 'Pod' ? record.workload : record.key),
});

/** Keys under a namespace, made once: building and hashing a string costs more than the lookup that it is for. */
const scopedKeys = <Source extends WeakKey>(keysOf: (source: Source) => readonly string[]) =>
	memoizeByNamespace((namespace, source: Source): readonly string[] => scoped(namespace, keysOf(source)));

const scoped = (namespace: string, keys: readonly string[]) => unique(keys).map((key) => `${namespace}/${key}`);
const pairsOf = (labels: Labels) => Object.entries(labels).map(([key, value]) => `${key}=${value}`);

/** Where a selector is filed when it demands no label value. */
const anyLabel = '*';

/** Label pairs of which every match has one. Charts share most of their labels, so the name is preferred. */
function anchorsOf(selector: Selector | undefined): string[] {
	const demands = selector && requirementsOf(selector).filter(({operator}) => operator === 'In');
	const demand = demands?.find(({key}) => /^app$|name$/.test(key)) ?? demands?.[0];
	return demand?.values?.map((value) => `${demand.key}=${value}`) ?? [anyLabel];
}

const labelKeysOf = scopedKeys(pairsOf);

/** Where the selectors that may match these labels are filed. */
export const anchorKeysOf = (namespace: string, labels: Labels): string[] =>
	scoped(namespace, [...pairsOf(labels), anyLabel]);

/** The keys in `podsByLabel` under each of which every match is filed. */
export function demandKeysOf(namespace: string, selector: Selector): string[] {
	const demands = requirementsOf(selector).filter(({operator, values}) => operator === 'In' && values?.length === 1);
	const pairs = demands.map(({key, values}) => `${key}=${values?.[0]}`);
	return scoped(namespace, pairs);
}

const termKeysOf = (isWanted: (term: AffinityTerm) => boolean) =>
	scopedKeys((spec: PodSpec) =>
		affinityTermsOf(spec).flatMap((term) => (isWanted(term) ? anchorsOf(term.labelSelector) : [])),
	);
const localTermKeysOf = termKeysOf(isLocalTerm);
const widerTermKeysOf = termKeysOf((term) => !isLocalTerm(term));

const noKeys: readonly string[] = [];

const selectorOfService = memoize((matchLabels: Labels): Selector => ({matchLabels}));

/** By which a budget or a Service picks its pods. */
export function selectorIn(record: AnyRecord | undefined): Selector | undefined {
	if (record?.kind === 'Service') {
		return record.spec.selector && selectorOfService(record.spec.selector);
	}

	return record?.kind === 'PodDisruptionBudget' ? record.spec.selector : undefined;
}

export const indexes = {
	podsByNode: index('Pod', (pod) => pod.node ?? ''),
	podsByWorkload: index('Pod', (pod) => pod.workload),
	nominees: index('Pod', (pod) => (pod.nominatedNode && !pod.node ? '' : undefined)),
	quotasByNamespace: index('ResourceQuota', ({namespace}) => namespace),
	limitRangesByNamespace: index('LimitRange', ({namespace}) => namespace),
	replicaSetsByOwner: index(
		'ReplicaSet',
		({namespace, owner}) => owner && workloadId(namespace, owner.kind, owner.name),
	),
};

/** Pods are filed as their workload, and other records as their key. */
export const candidateIndexes = {
	podsByNamespace: candidates('Pod', (pod) => [pod.namespace]),
	podsByLabel: candidates('Pod', (pod) => labelKeysOf(pod.namespace, pod.labels)),
	podsByLocalTerm: candidates('Pod', ({namespace, spec}) =>
		spec.affinity ? localTermKeysOf(namespace, spec) : noKeys,
	),
	podsByWiderTerm: candidates('Pod', ({spec}) => (spec.affinity ? widerTermKeysOf('', spec) : noKeys)),
	budgetsByAnchor: candidates('PodDisruptionBudget', ({namespace, spec}) =>
		scoped(namespace, anchorsOf(spec.selector)),
	),
	servicesByAnchor: candidates('Service', ({namespace, spec}) =>
		spec.selector ? scoped(namespace, anchorsOf({matchLabels: spec.selector})) : [],
	),
};

/** Whether a change leaves a record where every candidate index has it. */
export const isFiledAlike = (before: AnyRecord, after: AnyRecord): boolean =>
	before.labels === after.labels &&
	before.owner === after.owner &&
	(before as {spec?: unknown}).spec === (after as {spec?: unknown}).spec;

export const byNamespace = new Map(
	kindNames
		.filter((kind) => kinds[kind].isNamespaced && kind !== 'Pod')
		.map((kind) => [kind, candidates(kind, (record) => [record.namespace])]),
);

/** Starts the key of each label and annotation that holds a journal entry. */
export const journalPrefix = 'undo.kubedrill.dev/';

const hasJournalKey = memoize((labels: Labels) => Object.keys(labels).some((key) => key.startsWith(journalPrefix)));

export const byJournal = kindNames.map((kind) =>
	index(kind, ({labels, annotations}) => (hasJournalKey(annotations) || hasJournalKey(labels) ? '' : undefined)),
);
