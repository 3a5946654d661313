import {unique} from './collections.ts';
import type {DirectoryDefinition} from './indexes.ts';
import {memoize} from './memo.ts';
import type {AnyRecord} from './records.ts';

const nothing: ReadonlySet<string> = new Set();

/**
Says where to look for records, and errs towards too many places: nothing is ever taken out of it.

So all the forks of a state share one, and a change that files nothing new costs nothing.
*/
export class Directory {
	readonly #ids = new Map<string, Set<string>>();
	#size = 0;
	/** Kept for the next to ask with the same list of keys, until something new is filed. */
	#answers: Record<'all' | 'fewest', (keys: readonly string[]) => readonly string[]> | undefined;
	readonly #mostEntries: number;

	constructor(
		readonly definition: DirectoryDefinition,
		records: readonly AnyRecord[],
	) {
		for (const record of records) {
			this.file(record);
		}

		this.#mostEntries = 2 * this.#size + 4096;
	}

	get isEmpty(): boolean {
		return this.#size === 0;
	}

	/** So much may be out of date that it is time for a new one. */
	get isOvergrown(): boolean {
		return this.#size > this.#mostEntries;
	}

	get(key: string): ReadonlySet<string> {
		return this.#ids.get(key) ?? nothing;
	}

	/** What is filed under any of the keys. */
	getAll(keys: readonly string[]): readonly string[] {
		return (this.#answers ?? this.#freshAnswers()).all(keys);
	}

	/** What is filed under the key that has the least, which includes all that is filed under every one. */
	getFewest(keys: readonly string[]): readonly string[] {
		return (this.#answers ?? this.#freshAnswers()).fewest(keys);
	}

	keys(): string[] {
		return [...this.#ids.keys()];
	}

	file(record: AnyRecord): void {
		const id = this.definition.idOf(record);
		for (const key of this.definition.keysOf(record)) {
			const ids = this.#ids.get(key) ?? new Set();
			if (!ids.has(id)) {
				this.#ids.set(key, ids.add(id));
				this.#size++;
				this.#answers = undefined;
			}
		}
	}

	#freshAnswers() {
		const entriesOf = (keys: readonly string[]) => keys.map((key) => this.get(key));
		this.#answers = {
			all: memoize((keys) => unique(entriesOf(keys).flatMap((ids) => [...ids]))),
			fewest: memoize((keys) => [...(entriesOf(keys).toSorted((a, b) => a.size - b.size)[0] ?? nothing)]),
		};
		return this.#answers;
	}
}
