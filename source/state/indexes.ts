import type {Labels, Selector} from '../api/objects.ts';
import {kindNames, workloadId, type Kind} from '../api/kinds.ts';
import {memoize, memoizeByNamespace} from '../base/memo.ts';
import {affinityTermsOf, claimsOf, isLocalTerm} from '../api/pods.ts';
import type {AnyRecord, RecordOf} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';

/** Files the records of one kind under one key each, or under none. */
export type IndexDefinition<Of extends Kind = Kind> = {kind: Of; keyOf: (record: AnyRecord) => string | undefined};

const index = <Of extends Kind>(kind: Of, keyOf: (record: RecordOf<Of>) => string | undefined) =>
	({kind, keyOf: keyOf as IndexDefinition['keyOf']}) satisfies IndexDefinition<Of>;

/** Lists of keys of which any one will do. */
export type Alternatives = ReadonlyArray<readonly string[]>;

type KeysOf<Filed> = (record: Filed, choose: (alternatives: Alternatives) => readonly string[]) => readonly string[];

/** Files each record under any number of keys: a pod as its workload, and others as their key. */
export type CandidateDefinition = {kind: Kind; keysOf: KeysOf<AnyRecord>};

const candidates = <Of extends Kind>(kind: Of, keysOf: KeysOf<RecordOf<Of>>) =>
	({kind, keysOf: keysOf as CandidateDefinition['keysOf']}) satisfies CandidateDefinition;

const scoped = (namespace: string, keys: readonly string[]) => keys.map((key) => `${namespace}/${key}`);
const pairsOf = (labels: Labels) => Object.entries(labels).map(([key, value]) => `${key}=${value}`);

/** Where a selector is filed when it demands no label value. */
const anyLabel = '*';

/** For each label whose value a selector demands, the keys in `podsByLabel` under one of which every match is filed. */
export const demandKeysOf = (namespace: string, selector: Selector | undefined): Alternatives =>
	(selector ? requirementsOf(selector) : [])
		.filter(({operator}) => operator === 'In')
		.map(({key, values = []}) => values.map((value) => `${namespace}/${key}=${value}`));

function anchorsOf(namespace: string, selector: Selector | undefined): Alternatives {
	const demands = demandKeysOf(namespace, selector);
	return demands.length > 0 ? demands : [scoped(namespace, [anyLabel])];
}

/** Made once: building and hashing a string costs more than the lookup that it is for. */
const labelKeysOf = memoizeByNamespace((namespace, labels: Labels) => scoped(namespace, pairsOf(labels)));

/** Where the selectors that may match these labels are filed. */
export const anchorKeysOf = (namespace: string, labels: Labels): string[] => [
	...labelKeysOf(namespace, labels),
	...scoped(namespace, [anyLabel]),
];

const byTerms = (isLocal: boolean) =>
	candidates('Pod', ({namespace, spec}, choose) =>
		spec.affinity
			? affinityTermsOf(spec)
					.filter((term) => isLocalTerm(term) === isLocal)
					.flatMap((term) => choose(anchorsOf(isLocal ? namespace : '', term.labelSelector)))
			: noKeys,
	);

const noKeys: readonly string[] = [];

const selectorOfService = memoize((matchLabels: Labels): Selector => ({matchLabels}));

/** By which a budget or a Service picks its pods. */
export function selectorIn(record: AnyRecord | undefined): Selector | undefined {
	if (record?.kind === 'Service') {
		return record.spec.selector && selectorOfService(record.spec.selector);
	}

	return record?.kind === 'PodDisruptionBudget' ? record.spec.selector : undefined;
}

const anchorKeysIn: KeysOf<AnyRecord> = (record, choose) =>
	selectorIn(record) ? choose(anchorsOf(record.namespace, selectorIn(record))) : noKeys;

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

/** Kept only where some selector spans many workloads. */
export const allInNamespace = index('Pod', (pod) => pod.namespace);

export const candidateIndexes = {
	podsByNamespace: candidates('Pod', (pod) => [pod.namespace]),
	podsByLabel: candidates('Pod', (pod) => labelKeysOf(pod.namespace, pod.labels)),
	podsByLocalTerm: byTerms(true),
	podsByWiderTerm: byTerms(false),
	podsBySpread: candidates(
		'Pod',
		({namespace, spec}, choose) =>
			spec.topologySpreadConstraints?.flatMap(({labelSelector}) => choose(anchorsOf(namespace, labelSelector))) ??
			noKeys,
	),
	podsByClaim: candidates('Pod', (pod) => (pod.spec.volumes ? scoped(pod.namespace, claimsOf(pod)) : noKeys)),
	budgetsByAnchor: candidates('PodDisruptionBudget', anchorKeysIn),
	servicesByAnchor: candidates('Service', anchorKeysIn),
};

/** Starts the key of each label and annotation that holds a journal entry. */
export const journalPrefix = 'undo.kubedrill.dev/';

/** Ends the key of the label that holds a surge, since its run may have scaled the Deployment too. */
export const surgeSuffix = '.surge';

const hasJournalKey = memoize((labels: Labels) => Object.keys(labels).some((key) => key.startsWith(journalPrefix)));

export const byJournal = kindNames.map((kind) =>
	index(kind, ({labels, annotations}) => (hasJournalKey(annotations) || hasJournalKey(labels) ? '' : undefined)),
);
