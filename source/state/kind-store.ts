import type {Labels} from '../api/objects.ts';
import {memoizeByNamespace} from '../base/memo.ts';
import type {AnyRecord} from '../api/records.ts';
import {CandidateIndex} from './candidate-index.ts';
import {selectorIn, type CandidateDefinition, type IndexDefinition} from './indexes.ts';
import {RecordIndex} from './record-index.ts';
import {ForkableMap} from './forkable-map.ts';

const newSelections = () =>
	memoizeByNamespace((_namespace, _labels: Labels): {keys: readonly string[] | undefined} => ({keys: undefined}));

/** The records of one kind. Indexes are built on first use, so that loading pays only for the first screen. */
export class KindStore {
	/** Which of the records select some labels. Forks share the answers until one of them changes a selector. */
	selections = newSelections();

	constructor(
		/** Stands for the one state that may write to it. Any other shares it, and forks it first. */
		readonly writer: symbol,
		readonly records = new ForkableMap<AnyRecord>(),
		private readonly indexes: RecordIndex[] = [],
		private candidateIndexes: readonly CandidateIndex[] = [],
	) {}

	get hasCandidates(): boolean {
		return this.candidateIndexes.length > 0;
	}

	index(definition: IndexDefinition): RecordIndex {
		return this.indexes.find((index) => index.definition === definition) ?? this.#buildIndex(definition);
	}

	candidates(definition: CandidateDefinition): CandidateIndex {
		const found = this.candidateIndexes.find((index) => index.definition === definition);
		return found && !found.isOvergrown ? found : this.#buildCandidates(definition);
	}

	/** Sets a key, or deletes it. Returns what was there. The caller files the record, unless it knows that to be done. */
	write(key: string, record: AnyRecord | undefined): AnyRecord | undefined {
		const before = this.records.write(key, record);
		for (const index of this.indexes) {
			index.update(before, record);
		}

		if (selectorIn(before) !== selectorIn(record)) {
			this.selections = newSelections();
		}

		return before;
	}

	file(record: AnyRecord): void {
		for (const index of this.candidateIndexes) {
			index.file(record);
		}

		this.candidateIndexes = this.candidateIndexes.filter((index) => !index.isOvergrown);
	}

	fork(writer: symbol): KindStore {
		const indexes = this.indexes.map((index) => index.fork());
		const fork = new KindStore(writer, this.records.fork(), indexes, this.candidateIndexes);
		fork.selections = this.selections;
		return fork;
	}

	#buildIndex(definition: IndexDefinition): RecordIndex {
		const index = RecordIndex.of(definition, this.records.list());
		this.indexes.push(index);
		return index;
	}

	#buildCandidates(definition: CandidateDefinition): CandidateIndex {
		const index = new CandidateIndex(definition, this.records.list());
		this.candidateIndexes = [...this.candidateIndexes.filter((other) => !other.isOvergrown), index];
		return index;
	}
}
