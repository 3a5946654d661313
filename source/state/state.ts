import type {Sayable} from '../base/message.ts';
import type {Labels, Selector} from '../api/objects.ts';
import {groupBy, unique} from '../base/collections.ts';
import {compareText} from '../base/text.ts';
import {idOf, isReferenced, isWorkloadKind, keyOf, type Kind, type Reference} from '../api/kinds.ts';
import type {AnyRecord, Budget, Node, Pod, Quota, RecordOf, Service, Workload} from '../api/records.ts';
import {matches, matching} from '../api/selector.ts';
import {claimsOf} from '../api/pods.ts';
import {memoize} from '../base/memo.ts';
import {isFiledLike, type CandidateIndex} from './candidate-index.ts';
import {
	allInNamespace,
	byJournal,
	candidateIndexes,
	indexes,
	selectorIn,
	type CandidateDefinition,
	type IndexDefinition,
} from './indexes.ts';
import type {NodeOrder} from './node-order.ts';
import {NodeUsages, type NodeInfo} from './node-usages.ts';
import {KindStore} from './kind-store.ts';
import {ForkableMap} from './forkable-map.ts';
import {addTo, LongList, type Classifier} from './long-list.ts';
import {itemsOf, type Bucket} from './record-index.ts';
import {tallyIn} from './tally.ts';

type Labelled = {readonly namespace: string; readonly labels: Labels};

const none: readonly never[] = [];

const everyIndex: readonly IndexDefinition[] = Object.values(indexes);
const everyCandidateIndex = Object.values(candidateIndexes);

const recordsByNamespace = memoize((records: readonly AnyRecord[]) =>
	groupBy(
		records.filter(({namespace}) => namespace !== ''),
		({namespace}) => namespace,
	),
);

/** Beyond this many, counting a whole namespace as it changes is quicker than adding up its workloads. */
const mostWorkloadsAdded = 16;

/**
A cluster's records, indexed.

Lists are immutable. Those that come straight from a map or an index (such as `all`, `nodes`, `podsOn`
and `podsOf`) keep their identity until their contents change, across forks too, so `memoize` can cache
what is derived from them.
*/
export class ClusterState {
	/** Kinds that could not be read, or only in part, with the reason. Answers that rest on them are unknown. */
	readonly gaps = new Map<Kind, Sayable>();
	/** Where ServiceAccounts, ConfigMaps and Secrets were looked for: by key, by namespace, or `''` for everywhere. */
	readonly searched = new Map<Kind, ReadonlySet<string>>();
	#writer = Symbol('writer');
	/** Apart from the other kinds, as most reads and writes are theirs. */
	#pods = new KindStore(this.#writer);
	#stores = new Map<Kind, KindStore>();
	/** Those that are built before forking. All forks share the set. */
	#sharedIndexes = new Set<IndexDefinition>(everyIndex);
	#workloads = new ForkableMap<Workload>();
	#usages: NodeUsages | undefined;

	get<Of extends Kind>(kind: Of, key: string): RecordOf<Of> | undefined {
		return this.#store(kind).records.get(key) as RecordOf<Of> | undefined;
	}

	/** Whether the object is known not to exist, as against not having been seen. */
	lacks(kind: Kind, key: string): boolean {
		if (this.get(kind, key)) {
			return false;
		}

		const scopes = this.searched.get(kind);
		return isReferenced(kind)
			? scopes !== undefined && (scopes.has('') || scopes.has(key) || scopes.has(key.slice(0, key.indexOf('/'))))
			: !this.gaps.has(kind);
	}

	find(reference: Reference): AnyRecord | undefined {
		return this.get(reference.kind, keyOf(reference));
	}

	all<Of extends Kind>(kind: Of): ReadonlyArray<RecordOf<Of>> {
		return this.#store(kind).records.list() as ReadonlyArray<RecordOf<Of>>;
	}

	count(kind: Kind): number {
		return this.#store(kind).records.size;
	}

	inNamespace<Of extends Kind>(kind: Of, namespace: string): ReadonlyArray<RecordOf<Of>> {
		if (kind === 'Pod') {
			const workloads = this.#candidates(candidateIndexes.podsByNamespace).filedAt(namespace);
			return this.#podsOfAll(workloads) as ReadonlyArray<RecordOf<Of>>;
		}

		return (recordsByNamespace(this.all(kind)).get(namespace) ?? none) as ReadonlyArray<RecordOf<Of>>;
	}

	/** Every namespace that holds a pod, whether or not its own record is known, and perhaps some that did. */
	namespacesWithPods(): string[] {
		return this.#candidates(candidateIndexes.podsByNamespace).keys();
	}

	/** Sorted by name. */
	nodes(): readonly Node[] {
		return this.#currentUsages().nodes;
	}

	/** The same object until a node comes, goes or is relabelled. */
	nodeOrder(): NodeOrder {
		return this.#currentUsages().order;
	}

	/** Whether each of `nodes` is ready. The same list until that changes. */
	nodeReadiness(): readonly boolean[] {
		return this.#currentUsages().readiness;
	}

	/** In the order of `nodes`. Unlike other lists, it is valid only until the next write. */
	nodeInfos(): readonly NodeInfo[] {
		return this.#currentUsages().infos(this);
	}

	/** A number for each block of `nodeInfos`, which is the same only where they are, in any fork. */
	nodeStamps(): readonly number[] {
		return this.#currentUsages().stamps;
	}

	podsOn(node: string): readonly Pod[] {
		return itemsOf(this.#podBucket(indexes.podsByNode, node));
	}

	unscheduledPods(): readonly Pod[] {
		return this.podsOn('');
	}

	/** The unscheduled pods for which preemption has made room somewhere. */
	nominees(): readonly Pod[] {
		return this.#lookUp(indexes.nominees, '');
	}

	/** The pods whose `workload` is this one. */
	podsOf(workload: string): readonly Pod[] {
		return itemsOf(this.#podBucket(indexes.podsByWorkload, workload));
	}

	podsMatching(namespace: string, selector: Selector | undefined): readonly Pod[] {
		if (!selector) {
			return [];
		}

		return matching(selector, this.#podsOfAll(this.workloadsNear(namespace, selector)));
	}

	/** The workloads that may have a pod which the selector matches. */
	workloadsNear(namespace: string, selector: Selector): readonly string[] {
		const demanded = this.#candidates(candidateIndexes.podsByLabel).demandedBy(namespace, selector);
		return demanded === false ? this.#candidates(candidateIndexes.podsByNamespace).filedAt(namespace) : demanded;
	}

	/** How many pods `podsOf` would list. */
	countOf(workload: string): number {
		const bucket = this.#podBucket(indexes.podsByWorkload, workload);
		return bucket instanceof LongList ? bucket.size : bucket.length;
	}

	/** Counts a workload's pods by class, at a cost that does not grow with their number. Valid until the next such count. */
	tallyOf<Key>(workload: string, classify: Classifier<Pod, Key>, selector?: Selector): ReadonlyMap<Key, number> {
		return tallyIn(this.#podBucket(indexes.podsByWorkload, workload), classify, selector);
	}

	/** The same for the pods that a selector matches. */
	tallyMatching<Key>(namespace: string, selector: Selector | undefined, classify: Classifier<Pod, Key>) {
		const workloads = selector ? this.workloadsNear(namespace, selector) : none;
		if (workloads.length === 1) {
			return this.tallyOf(workloads[0]!, classify, selector);
		}

		if (workloads.length > mostWorkloadsAdded) {
			this.#sharedIndexes.add(allInNamespace);
			return tallyIn(this.#podBucket(allInNamespace, namespace), classify, selector);
		}

		const counts = new Map<Key, number>();
		for (const workload of workloads) {
			for (const [key, count] of this.tallyOf(workload, classify, selector)) {
				addTo(counts, key, count);
			}
		}

		return counts;
	}

	/** The workloads that may have a pod whose rules or claims concern this one. */
	workloadsTiedTo(pod: Pod): readonly string[] {
		const {namespace, labels} = pod;
		return [
			...this.#workloadsWithTermsAbout(pod),
			...this.#candidates(candidateIndexes.podsBySpread).anchoredAt(namespace, labels),
			...claimsOf(pod).flatMap((claim) => this.#workloadsMounting(namespace, claim)),
		];
	}

	podsMounting(namespace: string, claim: string): readonly Pod[] {
		return this.#podsOfAll(this.#workloadsMounting(namespace, claim)).filter((pod) => claimsOf(pod).includes(claim));
	}

	/** Pods that may have an affinity or anti-affinity term about `pod`; the caller checks each term. */
	podsWithTermsAbout(pod: Labelled): readonly Pod[] {
		return this.#podsOfAll(this.#workloadsWithTermsAbout(pod));
	}

	budgetsCovering(subject: Labelled): readonly Budget[] {
		return this.#selecting(candidateIndexes.budgetsByAnchor, subject) as readonly Budget[];
	}

	servicesSelecting(subject: Labelled): readonly Service[] {
		return this.#selecting(candidateIndexes.servicesByAnchor, subject) as readonly Service[];
	}

	/** The controller that an id such as `shop/Deployment/web` names. */
	workload(id: string): Workload | undefined {
		return this.#workloads.get(id);
	}

	replicaSetsOf(workload: string): ReadonlyArray<Workload<'ReplicaSet'>> {
		return this.#lookUp(indexes.replicaSetsByOwner, workload);
	}

	quotasIn(namespace: string): readonly Quota[] {
		return this.#lookUp(indexes.quotasByNamespace, namespace);
	}

	limitRangesIn(namespace: string): ReadonlyArray<RecordOf<'LimitRange'>> {
		return this.#lookUp(indexes.limitRangesByNamespace, namespace);
	}

	/** The objects that carry an entry of the undo journal. */
	journalled(): AnyRecord[] {
		return byJournal.flatMap((definition) => {
			this.#sharedIndexes.add(definition);
			return this.#lookUp(definition, '');
		});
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
		// What is built here serves every fork; what is built in a fork would serve that fork alone.
		for (const definition of this.#sharedIndexes) {
			this.#store(definition.kind).index(definition);
		}

		for (const definition of everyCandidateIndex) {
			this.#candidates(definition);
		}

		this.nodeInfos();
		fork.#workloads = this.#workloads.fork();
		fork.#usages = this.#usages?.fork();
		fork.#pods = this.#pods;
		fork.#stores = new Map(this.#stores);
		fork.#sharedIndexes = this.#sharedIndexes;
		this.#writer = Symbol('writer');

		for (const [kind, reason] of this.gaps) {
			fork.gaps.set(kind, reason);
		}

		for (const [kind, scopes] of this.searched) {
			fork.searched.set(kind, scopes);
		}

		return fork;
	}

	#write(kind: Kind, key: string, record: AnyRecord | undefined): AnyRecord | undefined {
		const store = this.#ownStore(kind);
		const before = store.write(key, record);
		if (record && store.hasCandidates && !this.#isFiled(record, before)) {
			store.file(record);
		}

		if (kind === 'Pod') {
			this.#usages?.replacePod(this, before as Pod | undefined, record as Pod | undefined);
		} else if (kind === 'Node' && record && before?.labels === record.labels) {
			this.#usages?.replaceNode(record as Node);
		} else if (kind === 'Node') {
			this.#usages = this.#usages?.withNode(this, key, record as Node);
		} else if (isWorkloadKind(kind) && (record ?? before)) {
			this.#workloads.write(idOf((record ?? before) as Workload), record as Workload | undefined);
		}

		return before;
	}

	/** Whether every candidate index has the record where it belongs. A new replica belongs wherever its sibling is. */
	#isFiled(record: AnyRecord, before: AnyRecord | undefined): boolean {
		if (before !== undefined || record.kind !== 'Pod') {
			return isFiledLike(record, before);
		}

		const bucket = this.#podBucket(indexes.podsByWorkload, record.workload);
		const sibling = bucket instanceof LongList ? bucket.previous : bucket[0];
		return sibling !== record && isFiledLike(record, sibling);
	}

	#store(kind: Kind): KindStore {
		let store = kind === 'Pod' ? this.#pods : this.#stores.get(kind);
		if (!store) {
			store = new KindStore(this.#writer);
			this.#stores.set(kind, store);
		}

		return store;
	}

	#ownStore(kind: Kind): KindStore {
		const shared = this.#store(kind);
		if (shared.writer === this.#writer) {
			return shared;
		}

		const store = shared.fork(this.#writer);
		if (kind === 'Pod') {
			this.#pods = store;
		} else {
			this.#stores.set(kind, store);
		}

		return store;
	}

	#podBucket(definition: IndexDefinition<'Pod'>, key: string): Bucket<Pod> {
		return this.#pods.index(definition).get(key) as Bucket<Pod>;
	}

	#currentUsages(): NodeUsages {
		this.#usages ??= new NodeUsages(this.all('Node').toSorted((a, b) => compareText(a.name, b.name)));
		return this.#usages;
	}

	#candidates(definition: CandidateDefinition): CandidateIndex {
		return this.#store(definition.kind).candidates(definition);
	}

	#lookUp<Of extends Kind>(definition: IndexDefinition<Of>, key: string): ReadonlyArray<RecordOf<Of>> {
		return itemsOf(this.#store(definition.kind).index(definition).get(key)) as ReadonlyArray<RecordOf<Of>>;
	}

	#workloadsWithTermsAbout({namespace, labels}: Labelled): readonly string[] {
		const local = this.#candidates(candidateIndexes.podsByLocalTerm).anchoredAt(namespace, labels);
		const wider = this.#candidates(candidateIndexes.podsByWiderTerm).anchoredAt('', labels);
		return wider.length > 0 ? unique([...local, ...wider]) : local;
	}

	#workloadsMounting(namespace: string, claim: string): readonly string[] {
		return this.#candidates(candidateIndexes.podsByClaim).filedAt(`${namespace}/${claim}`);
	}

	#podsOfAll(workloads: readonly string[]): readonly Pod[] {
		if (workloads.length > 1) {
			return workloads.flatMap((workload) => this.podsOf(workload));
		}

		return workloads[0] === undefined ? none : this.podsOf(workloads[0]);
	}

	#selecting(definition: CandidateDefinition, {namespace, labels}: Labelled): readonly AnyRecord[] {
		const {records, selections} = this.#store(definition.kind);
		const answer = selections(namespace, labels);
		answer.keys ??= this.#candidates(definition)
			.anchoredAt(namespace, labels)
			.filter((key) => matches(selectorIn(records.get(key)), labels));
		return answer.keys.length > 0 ? answer.keys.map((key) => records.get(key)!) : none;
	}
}
