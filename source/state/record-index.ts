import type {AnyRecord} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import {ForkableMap} from './forkable-map.ts';
import type {IndexDefinition} from './indexes.ts';
import {LongList} from './long-list.ts';

// Up to this size, copying a list at each write costs less than a log, and reading it costs nothing.
export const longestList = 48;

export type Bucket<Item = AnyRecord> = readonly Item[] | LongList<Item>;

const noRecords: readonly AnyRecord[] = [];

export const itemsOf = <Item>(bucket: Bucket<Item>): readonly Item[] =>
	bucket instanceof LongList ? bucket.items() : bucket;

const bucketOf = (list: readonly AnyRecord[]): Bucket => (list.length > longestList ? LongList.of(list) : list);

function revised(bucket: Bucket, before: AnyRecord | undefined, after: AnyRecord | undefined): Bucket | undefined {
	if (bucket instanceof LongList) {
		return after || bucket.size > 1 ? bucket.with(before, after) : undefined;
	}

	if (!before) {
		return bucketOf(bucket.toSpliced(bucket.length, 0, after!));
	}

	if (after) {
		return bucket.with(bucket.indexOf(before), after);
	}

	return bucket.length > 1 ? bucket.toSpliced(bucket.indexOf(before), 1) : undefined;
}

/** The contents of one index. Buckets are immutable, so forks share them. */
export class RecordIndex {
	static of(definition: IndexDefinition, records: readonly AnyRecord[]): RecordIndex {
		const buckets = new ForkableMap<Bucket>();
		for (const [key, list] of groupBy(records, definition.keyOf)) {
			if (key !== undefined) {
				buckets.write(key, bucketOf(list));
			}
		}

		return new RecordIndex(definition, buckets);
	}

	private constructor(
		readonly definition: IndexDefinition,
		private readonly buckets: ForkableMap<Bucket>,
	) {}

	get(key: string): Bucket {
		return this.buckets.get(key) ?? noRecords;
	}

	update(before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		const oldKey = before && this.definition.keyOf(before);
		const key = after && this.definition.keyOf(after);
		if (oldKey !== undefined && oldKey !== key) {
			this.#write(oldKey, before, undefined);
		}

		if (key !== undefined) {
			this.#write(key, oldKey === key ? before : undefined, after);
		}
	}

	fork(): RecordIndex {
		return new RecordIndex(this.definition, this.buckets.fork());
	}

	#write(key: string, before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		const stored = this.buckets.get(key);
		this.buckets.replace(key, stored, revised(stored ?? noRecords, before, after));
	}
}
