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
	#unions: ((keys: readonly string[]) => readonly string[]) | undefined;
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

	/** So much may be out of date that it is time for a new one. */
	get isOvergrown(): boolean {
		return this.#size > this.#mostEntries;
	}

	get(key: string): ReadonlySet<string> {
		return this.#ids.get(key) ?? nothing;
	}

	/** What is filed under any of the keys. The answer is kept for the next to ask with the same list. */
	getAll(keys: readonly string[]): readonly string[] {
		this.#unions ??= memoize((list) => unique(list.flatMap((key) => [...this.get(key)])));
		return this.#unions(keys);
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
				this.#unions = undefined;
			}
		}
	}
}
