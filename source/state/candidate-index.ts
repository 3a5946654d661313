import type {Labels, Selector} from '../api/objects.ts';
import {unique} from '../base/collections.ts';
import {memoizeByNamespace} from '../base/memo.ts';
import type {AnyRecord} from '../api/records.ts';
import {anchorKeysOf, demandKeysOf, type CandidateDefinition} from './indexes.ts';

const nothing: ReadonlySet<string> = new Set();
const noIds: readonly string[] = [];

const answersOf = (index: CandidateIndex) => ({
	anchored: memoizeByNamespace((namespace, labels: Labels): readonly string[] =>
		unique(anchorKeysOf(namespace, labels).flatMap((key) => [...index.get(key)])),
	),
	demanded: memoizeByNamespace((namespace, selector: Selector): readonly string[] | false => {
		const entries = demandKeysOf(namespace, selector).map((key) => index.get(key));
		return entries.length > 0 && [...entries.toSorted((a, b) => a.size - b.size)[0]!];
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
		for (const record of records) {
			this.file(record);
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
		for (const key of this.definition.keysOf(record)) {
			const ids = this.#ids.get(key) ?? new Set();
			if (!ids.has(id)) {
				this.#ids.set(key, ids.add(id));
				this.#size++;
				this.#answers = undefined;
			}
		}
	}
}
