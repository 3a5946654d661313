import type {AffinityTerm, Labels, PodSpec, Selector} from '../api/objects.ts';
import {unique} from '../base/collections.ts';
import {kindNames, kinds, workloadId, type Kind} from '../api/kinds.ts';
import {memoize, memoizeByNamespace} from '../base/memo.ts';
import {affinityTermsOf, isLocalTerm} from '../api/pods.ts';
import type {AnyRecord, RecordOf} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';

/** Files the records of one kind under one key each, or under none. */
export type IndexDefinition<Of extends Kind = Kind> = {kind: Of; keyOf: (record: AnyRecord) => string | undefined};

const index = <Of extends Kind>(kind: Of, keyOf: (record: RecordOf<Of>) => string | undefined) =>
	({kind, keyOf: keyOf as IndexDefinition['keyOf']}) satisfies IndexDefinition<Of>;

/** Files each record under any number of keys: a pod as its workload, and others as their key. */
export type CandidateDefinition = {kind: Kind; keysOf: (record: AnyRecord) => readonly string[]};

const candidates = <Of extends Kind>(kind: Of, keysOf: (record: RecordOf<Of>) => readonly string[]) =>
	({kind, keysOf: keysOf as CandidateDefinition['keysOf']}) satisfies CandidateDefinition;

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

const anchorKeysIn = (record: AnyRecord) => scoped(record.namespace, anchorsOf(selectorIn(record)));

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

export const candidateIndexes = {
	podsByNamespace: candidates('Pod', (pod) => [pod.namespace]),
	podsByLabel: candidates('Pod', (pod) => labelKeysOf(pod.namespace, pod.labels)),
	podsByLocalTerm: candidates('Pod', (pod) => (pod.spec.affinity ? localTermKeysOf(pod.namespace, pod.spec) : noKeys)),
	podsByWiderTerm: candidates('Pod', ({spec}) => (spec.affinity ? widerTermKeysOf('', spec) : noKeys)),
	budgetsByAnchor: candidates('PodDisruptionBudget', anchorKeysIn),
	servicesByAnchor: candidates('Service', (service) => (service.spec.selector ? anchorKeysIn(service) : noKeys)),
};

export const byNamespace = new Map(
	kindNames
		.filter((kind) => kinds[kind].isNamespaced && kind !== 'Pod')
		.map((kind) => [kind, candidates(kind, (record) => [record.namespace])]),
);

/** Starts the key of each label and annotation that holds a journal entry. */
export const journalPrefix = 'undo.kubedrill.dev/';

/** Ends the key of the label that holds a surge, since its run may have scaled the Deployment too. */
export const surgeSuffix = '.surge';

const hasJournalKey = memoize((labels: Labels) => Object.keys(labels).some((key) => key.startsWith(journalPrefix)));

export const byJournal = kindNames.map((kind) =>
	index(kind, ({labels, annotations}) => (hasJournalKey(annotations) || hasJournalKey(labels) ? '' : undefined)),
);
