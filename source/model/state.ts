import type {Labels, Selector} from './api.ts';
import {anchorKeysOf, byJournal, byNamespace, demandKeysOf, indexes, type IndexDefinition} from './indexes.ts';
import {isWorkloadKind, keyOf, kindNames, splitWorkloadId, type Kind, type Reference} from './kinds.ts';
import {memoize} from './memo.ts';
import {RecordIndex} from './record-index.ts';
import type {AnyRecord, Budget, Node, Pod, RecordOf, Service, Workload} from './records.ts';
import {matches} from './selector.ts';
import {Table} from './table.ts';
import {compareText} from './text.ts';

type Labelled = {readonly namespace: string; readonly labels: Labels};

const sortedByName = memoize((nodes: readonly Node[]): readonly Node[] =>
	nodes.toSorted((a, b) => compareText(a.name, b.name)),
);

const everyIndex: readonly IndexDefinition[] = [...Object.values(indexes), ...byNamespace.values()];

/**
A cluster's records, indexed.

Lists are immutable. Those that come straight from a table or an index (`all`, `nodes`, `inNamespace`, `podsOn`,
`podsOf`, `unscheduledPods`) keep their identity until their contents change, across forks too, so `memoize` can cache
what is derived from them.
*/
export class ClusterState {
	/** Kinds that could not be read, or only in part, with the reason. Answers that rest on them are unknown. */
	readonly gaps = new Map<Kind, string>();
	#tables = Object.fromEntries(kindNames.map((kind) => [kind, new Table()])) as Record<Kind, Table<AnyRecord>>;
	/** Built on first use, so that loading pays only for what the first screen needs. */
	readonly #indexes = new Map<IndexDefinition, RecordIndex>();

	get<Of extends Kind>(kind: Of, key: string): RecordOf<Of> | undefined {
		return this.#tables[kind].get(key) as RecordOf<Of> | undefined;
	}

	find(reference: Reference): AnyRecord | undefined {
		return this.get(reference.kind, keyOf(reference));
	}

	all<Of extends Kind>(kind: Of): ReadonlyArray<RecordOf<Of>> {
		return this.#tables[kind].list() as ReadonlyArray<RecordOf<Of>>;
	}

	count(kind: Kind): number {
		return this.#tables[kind].size;
	}

	inNamespace<Of extends Kind>(kind: Of, namespace: string): ReadonlyArray<RecordOf<Of>> {
		const definition = byNamespace.get(kind) as IndexDefinition<Of> | undefined;
		return definition ? this.#lookUp(definition, namespace) : [];
	}

	/** The namespaces that hold a record of this kind, whether or not their own records are known. */
	namespacesWith(kind: Kind): string[] {
		const definition = byNamespace.get(kind);
		return definition ? this.#index(definition).keys() : [];
	}

	/** Sorted by name. */
	nodes(): readonly Node[] {
		return sortedByName(this.all('Node'));
	}

	podsOn(node: string): readonly Pod[] {
		return this.#lookUp(indexes.podsByNode, node);
	}

	unscheduledPods(): readonly Pod[] {
		return this.podsOn('');
	}

	/** The pods whose `workload` is this one. */
	podsOf(workload: string): readonly Pod[] {
		return this.#lookUp(indexes.podsByWorkload, workload);
	}

	podsUsingClaim(claimKey: string): readonly Pod[] {
		return this.#lookUp(indexes.podsByClaim, claimKey);
	}

	podsMatching(namespace: string, selector: Selector | undefined): readonly Pod[] {
		if (!selector) {
			return [];
		}

		const byLabel = this.#index(indexes.podsByLabel);
		let narrowest: string | undefined;
		for (const key of demandKeysOf(namespace, selector)) {
			if (narrowest === undefined || byLabel.sizeOf(key) < byLabel.sizeOf(narrowest)) {
				narrowest = key;
			}
		}

		const candidates = narrowest ? this.#lookUp(indexes.podsByLabel, narrowest) : this.inNamespace('Pod', namespace);
		return candidates.filter((pod) => matches(selector, pod.labels));
	}

	/** Pods with an affinity or anti-affinity term that may be about `pod`; the caller checks each term. */
	podsWithTermsAbout(pod: Labelled): Pod[] {
		return this.#anchoredAt(indexes.podsByAffinityAnchor, [pod.namespace, ''], pod.labels);
	}

	budgetsCovering(pod: Labelled): Budget[] {
		return this.#anchoredAt(indexes.budgetsByAnchor, [pod.namespace], pod.labels).filter((budget) =>
			matches(budget.spec.selector, pod.labels),
		);
	}

	servicesSelecting(pod: Labelled): Service[] {
		return this.#anchoredAt(indexes.servicesByAnchor, [pod.namespace], pod.labels).filter((service) =>
			matches({matchLabels: service.spec.selector}, pod.labels),
		);
	}

	/** The controller that an id such as `shop/Deployment/web` names. */
	workload(id: string): Workload | undefined {
		const {namespace, kind, name} = splitWorkloadId(id);
		return isWorkloadKind(kind) ? this.get(kind, keyOf({namespace, name})) : undefined;
	}

	replicaSetsOf(workload: string): ReadonlyArray<Workload<'ReplicaSet'>> {
		return this.#lookUp(indexes.replicaSetsByOwner, workload);
	}

	/** The objects that carry an entry of the undo journal. */
	journalled(): AnyRecord[] {
		return byJournal.flatMap((definition) => this.#lookUp(definition, ''));
	}

	/** Adds or replaces a record. Returns what was there. */
	put(record: AnyRecord): AnyRecord | undefined {
		return this.#write(record.kind, record.key, record);
	}

	remove(kind: Kind, key: string): AnyRecord | undefined {
		return this.#write(kind, key, undefined);
	}

	/** An independent copy that shares everything until either side writes. */
	fork(): ClusterState {
		const fork = new ClusterState();
		fork.#tables = Object.fromEntries(kindNames.map((kind) => [kind, this.#tables[kind].fork()])) as Record<
			Kind,
			Table<AnyRecord>
		>;
		// An index built here serves every fork; one built in a fork would serve that fork alone.
		for (const definition of everyIndex) {
			fork.#indexes.set(definition, this.#index(definition).fork());
		}

		for (const [kind, reason] of this.gaps) {
			fork.gaps.set(kind, reason);
		}

		return fork;
	}

	#write(kind: Kind, key: string, record: AnyRecord | undefined): AnyRecord | undefined {
		const before = this.#tables[kind].write(key, record);
		for (const index of this.#indexes.values()) {
			if (index.definition.kind === kind) {
				index.update(before, record);
			}
		}

		return before;
	}

	#index(definition: IndexDefinition): RecordIndex {
		let index = this.#indexes.get(definition);
		if (!index) {
			index = new RecordIndex(definition);
			this.#indexes.set(definition, index);
			for (const record of this.all(definition.kind)) {
				index.update(undefined, record);
			}
		}

		return index;
	}

	#lookUp<Of extends Kind>(definition: IndexDefinition<Of>, key: string): ReadonlyArray<RecordOf<Of>> {
		return this.#index(definition).get(key) as ReadonlyArray<RecordOf<Of>>;
	}

	#anchoredAt<Of extends Kind>(definition: IndexDefinition<Of>, namespaces: string[], labels: Labels) {
		const index = this.#index(definition);
		const found = new Set<AnyRecord>();
		for (const namespace of namespaces) {
			for (const key of anchorKeysOf(namespace, labels)) {
				for (const record of index.get(key)) {
					found.add(record);
				}
			}
		}

		return [...found] as Array<RecordOf<Of>>;
	}
}
