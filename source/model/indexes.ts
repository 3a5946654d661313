import type {Labels, Selector} from './api.ts';
import {kindNames, kinds, workloadId, type Kind} from './kinds.ts';
import {memoize} from './memo.ts';
import {affinityTermsOf, claimsOf} from './pods.ts';
import type {AnyRecord, RecordOf} from './records.ts';
import {requirementsOf} from './selector.ts';
import {Table} from './table.ts';

/** Files the records of one kind under any number of keys. */
export type IndexDefinition<Of extends Kind = Kind> = {
	readonly kind: Of;
	readonly keysOf: (record: AnyRecord) => readonly string[];
};

const index = <Of extends Kind>(
	kind: Of,
	keysOf: (record: RecordOf<Of>) => readonly string[],
): IndexDefinition<Of> => ({
	kind,
	keysOf: keysOf as IndexDefinition['keysOf'],
});

export const labelPairsOf = memoize((labels: Labels) =>
	Object.entries(labels).map(([key, value]) => `${key}=${value}`),
);

/** Where a selector is filed when it demands no label value. */
export const anyLabel = '*';

/** Label pairs of which every match has one. Charts share most of their labels, so the name is preferred. */
function anchorsOf(selector: Selector | undefined): string[] {
	const demands = selector && requirementsOf(selector).filter(({operator}) => operator === 'In');
	const demand = demands?.find(({key}) => /^app$|name$/.test(key)) ?? demands?.[0];
	return demand?.values?.map((value) => `${demand.key}=${value}`) ?? [anyLabel];
}

export const scoped = (namespace: string, keys: readonly string[]): string[] =>
	keys.map((key) => `${namespace}/${key}`);

export const indexes = {
	podsByNode: index('Pod', (pod) => [pod.node ?? '']),
	podsByWorkload: index('Pod', (pod) => [pod.workload]),
	podsByLabel: index('Pod', (pod) => scoped(pod.namespace, labelPairsOf(pod.labels))),
	podsByClaim: index('Pod', (pod) => scoped(pod.namespace, claimsOf(pod))),
	podsByAffinityAnchor: index('Pod', (pod) =>
		affinityTermsOf(pod.spec).flatMap((term) =>
			scoped((term.namespaces ?? term.namespaceSelector) ? '' : pod.namespace, anchorsOf(term.labelSelector)),
		),
	),
	replicaSetsByOwner: index('ReplicaSet', ({namespace, owner}) =>
		owner ? [workloadId(namespace, owner.kind, owner.name)] : [],
	),
	budgetsByAnchor: index('PodDisruptionBudget', (budget) => scoped(budget.namespace, anchorsOf(budget.spec.selector))),
	servicesByAnchor: index('Service', ({namespace, spec}) =>
		spec.selector ? scoped(namespace, anchorsOf({matchLabels: spec.selector})) : [],
	),
};

export const byNamespace = new Map(
	kindNames
		.filter((kind) => kinds[kind].isNamespaced)
		.map((kind) => [kind, index(kind, (record) => [record.namespace])]),
);

/** Starts the key of each label and annotation that holds a journal entry. */
export const journalPrefix = 'undo.kubedrill.dev/';

const hasJournalKey = memoize((labels: Labels) => Object.keys(labels).some((key) => key.startsWith(journalPrefix)));

export const byJournal = kindNames.map((kind) =>
	index(kind, ({labels, annotations}) => (hasJournalKey(annotations) || hasJournalKey(labels) ? [''] : [])),
);

type Bucket = {readonly writer: unknown; readonly records: Table<AnyRecord>};

const noRecords: readonly AnyRecord[] = [];

/** The contents of one index. Forks share each bucket until they write to it. */
export class Index {
	#buckets = new Table<Bucket>();
	#writer = Symbol('writer');

	constructor(readonly definition: IndexDefinition) {}

	get(key: string): readonly AnyRecord[] {
		return this.#buckets.get(key)?.records.list() ?? noRecords;
	}

	keys(): string[] {
		return this.#buckets.keys();
	}

	sizeOf(key: string): number {
		return this.#buckets.get(key)?.records.size ?? 0;
	}

	update(recordKey: string, before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		const keys = after ? this.definition.keysOf(after) : [];
		for (const key of before ? this.definition.keysOf(before) : []) {
			if (!keys.includes(key)) {
				this.#write(key, recordKey, undefined);
			}
		}

		for (const key of keys) {
			this.#write(key, recordKey, after);
		}
	}

	fork(): Index {
		const fork = new Index(this.definition);
		fork.#buckets = this.#buckets.fork();
		this.#writer = Symbol('writer');
		return fork;
	}

	#write(key: string, recordKey: string, record: AnyRecord | undefined): void {
		let bucket = this.#buckets.get(key);
		if (bucket?.writer !== this.#writer) {
			bucket = {writer: this.#writer, records: bucket?.records.fork() ?? new Table()};
			this.#buckets.write(key, bucket);
		}

		bucket.records.write(recordKey, record);
		if (bucket.records.size === 0) {
			this.#buckets.write(key, undefined);
		}
	}
}
