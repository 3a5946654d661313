import {memoize as memoizeByValue, minBy, sumBy} from 'es-toolkit';
import type {Labels, Selector} from '../api/objects.ts';
import {memoizeByNamespace} from '../base/memo.ts';
import type {AnyRecord, Pod} from '../api/records.ts';
import {anchorKeysOf, demandKeysOf, type Alternatives, type CandidateDefinition} from './indexes.ts';

const nothing: ReadonlySet<string> = new Set();
const noIds: readonly string[] = [];

type Filed = AnyRecord & {readonly spec?: unknown};

/** Whether a record belongs wherever its earlier version or its sibling is. An ephemeral claim is named after its pod. */
export const isFiledLike = (record: Filed, model: Filed | undefined): boolean =>
	model?.labels === record.labels &&
	model.owner === record.owner &&
	model.spec === record.spec &&
	(model.key === record.key ||
		(record.kind === 'Pod' &&
			record.workload === (model as Pod).workload &&
			!record.spec.volumes?.some(({ephemeral}) => ephemeral)));

const answersOf = (index: CandidateIndex) => ({
	filed: memoizeByValue((key: string) => index.under([key])),
	anchored: memoizeByNamespace((namespace, labels: Labels): readonly string[] =>
		index.under(anchorKeysOf(namespace, labels)),
	),
	demanded: memoizeByNamespace((namespace, selector: Selector): readonly string[] | false => {
		const demands = demandKeysOf(namespace, selector);
		return demands.length > 0 && index.under(index.rarestOf(demands));
	}),
});

/**
Says where to look for records, and errs towards too many places: nothing is ever taken out of it.

So all the forks of a state share one, and a change that files nothing new costs nothing.
*/
export class CandidateIndex {
	readonly #ids = new Map<string, Set<string>>();
	#size = 0;
	/** Kept for the next to ask the same, until something new is filed. */
	#answers: ReturnType<typeof answersOf> | undefined;
	readonly #mostEntries: number;

	constructor(
		readonly definition: CandidateDefinition,
		records: readonly AnyRecord[],
	) {
		for (const [place, record] of records.entries()) {
			if (record.kind !== 'Pod' || !isFiledLike(record, records[place - 1])) {
				this.file(record);
			}
		}

		this.#mostEntries = 2 * this.#size + 4096;
	}

	/** So much may be out of date that it is time for a new one. */
	get isOvergrown(): boolean {
		return this.#size > this.#mostEntries;
	}

	get(key: string): ReadonlySet<string> {
		return this.#ids.get(key) ?? nothing;
	}

	filedAt(key: string): readonly string[] {
		this.#answers ??= answersOf(this);
		return this.#answers.filed(key);
	}

	/** What is filed under any of these keys. */
	under(keys: readonly string[]): readonly string[] {
		const ids = new Set<string>();
		for (const key of keys) {
			for (const id of this.get(key)) {
				ids.add(id);
			}
		}

		return [...ids];
	}

	/** Charts and teams share most of their labels, so only use tells which one sets a workload apart. */
	rarestOf(alternatives: Alternatives): readonly string[] {
		return minBy(alternatives, (keys) => sumBy(keys, (key) => this.get(key).size))!;
	}

	/** Where to look for the selectors that may match these labels. */
	anchoredAt(namespace: string, labels: Labels): readonly string[] {
		this.#answers ??= answersOf(this);
		return this.#size === 0 ? noIds : this.#answers.anchored(namespace, labels);
	}

	/** Where to look for what a selector matches: under the rarest label that it demands. False if it demands none. */
	demandedBy(namespace: string, selector: Selector): readonly string[] | false {
		this.#answers ??= answersOf(this);
		return this.#answers.demanded(namespace, selector);
	}

	keys(): string[] {
		return [...this.#ids.keys()];
	}

	file(record: AnyRecord): void {
		const id = record.kind === 'Pod' ? record.workload : record.key;
		const choose = (alternatives: Alternatives) =>
			alternatives.find((keys) => keys.every((key) => this.get(key).has(id))) ?? this.rarestOf(alternatives);
		for (const key of this.definition.keysOf(record, choose)) {
			const ids = this.#ids.get(key) ?? new Set();
			if (!ids.has(id)) {
				this.#ids.set(key, ids.add(id));
				this.#size++;
				this.#answers = undefined;
			}
		}
	}
}
