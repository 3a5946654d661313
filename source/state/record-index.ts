import type {AnyRecord} from '../api/records.ts';
import type {IndexDefinition} from './indexes.ts';
import {ForkableMap} from './forkable-map.ts';

// Up to this size, copying a list at each write costs less than a map, and reading it costs nothing.
const longestList = 96;

type Shared = {readonly writer: symbol; readonly records: ForkableMap<AnyRecord>};
type Bucket = readonly AnyRecord[] | Shared;

const noRecords: readonly AnyRecord[] = [];

const isList = (bucket: Bucket): bucket is readonly AnyRecord[] => Array.isArray(bucket);

function revised(list: readonly AnyRecord[], before: AnyRecord | undefined, after: AnyRecord | undefined) {
	const place = before ? list.indexOf(before) : -1;
	if (!after) {
		return place === -1 ? list : list.toSpliced(place, 1);
	}

	return place === -1 ? [...list, after] : list.with(place, after);
}

/** The contents of one index. Forks share each bucket until they write to it. */
export class RecordIndex {
	#buckets = new ForkableMap<Bucket>();
	#writer = Symbol('writer');

	constructor(readonly definition: IndexDefinition) {}

	get(key: string): readonly AnyRecord[] {
		const bucket = this.#buckets.get(key) ?? noRecords;
		return isList(bucket) ? bucket : bucket.records.list();
	}

	update(before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		const oldKey = before && this.definition.keyOf(before);
		const key = after && this.definition.keyOf(after);
		if (oldKey !== undefined && oldKey !== key) {
			this.#write(oldKey, before, undefined);
		}

		if (key !== undefined) {
			this.#write(key, before, after);
		}
	}

	fork(): RecordIndex {
		const fork = new RecordIndex(this.definition);
		fork.#buckets = this.#buckets.fork();
		this.#writer = Symbol('writer');
		return fork;
	}

	#write(key: string, before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		const stored = this.#buckets.get(key);
		const bucket = stored ?? noRecords;
		if (isList(bucket) && bucket.length < longestList) {
			const list = revised(bucket, before, after);
			this.#buckets.replace(key, stored, list.length > 0 ? list : undefined);
			return;
		}

		const {records} = this.#ownMap(key, bucket);
		records.write((after ?? before)?.key ?? '', after);
		if (records.size === 0) {
			this.#buckets.write(key, undefined);
		}
	}

	#ownMap(key: string, bucket: Bucket): Shared {
		if (!isList(bucket) && bucket.writer === this.#writer) {
			return bucket;
		}

		const own = {writer: this.#writer, records: isList(bucket) ? new ForkableMap<AnyRecord>() : bucket.records.fork()};
		for (const record of isList(bucket) ? bucket : []) {
			own.records.write(record.key, record);
		}

		this.#buckets.write(key, own);
		return own;
	}
}
