import type {Labels} from '../api/objects.ts';
import {CandidateIndex} from './candidate-index.ts';
import {selectorIn, type DirectoryDefinition, type IndexDefinition} from './indexes.ts';
import {memoizeByNamespace} from '../base/memo.ts';
import {RecordIndex} from './record-index.ts';
import type {AnyRecord} from '../api/records.ts';
import {ForkableMap} from './forkable-map.ts';

const newSelections = () =>
	memoizeByNamespace((_namespace, _labels: Labels): {keys: readonly string[] | undefined} => ({keys: undefined}));

/** The records of one kind. Indexes and directories are built on first use, so that loading pays only for the first screen. */
export class KindStore {
	constructor(
		readonly table = new ForkableMap<AnyRecord>(),
		private readonly indexes: RecordIndex[] = [],
		private directories: readonly CandidateIndex[] = [],
		/** Which of the records select some labels. Forks share the answers until one of them changes a selector. */
		public selections = newSelections(),
	) {}

	get hasDirectories(): boolean {
		return this.directories.length > 0;
	}

	index(definition: IndexDefinition): RecordIndex {
		return this.indexes.find((index) => index.definition === definition) ?? this.#buildIndex(definition);
	}

	directory(definition: DirectoryDefinition): CandidateIndex {
		const found = this.directories.find((directory) => directory.definition === definition);
		return found && !found.isOvergrown ? found : this.#buildDirectory(definition);
	}

	/** Sets a key, or deletes it. Returns what was there. The caller files the record, unless it knows that to be done. */
	write(key: string, record: AnyRecord | undefined): AnyRecord | undefined {
		const before = this.table.write(key, record);
		for (const index of this.indexes) {
			index.update(before, record);
		}

		if (selectorIn(before) !== selectorIn(record)) {
			this.selections = newSelections();
		}

		return before;
	}

	file(record: AnyRecord): void {
		for (const directory of this.directories) {
			directory.file(record);
		}

		this.#dropOvergrown();
	}

	fork(): KindStore {
		const indexes = this.indexes.map((index) => index.fork());
		return new KindStore(this.table.fork(), indexes, this.directories, this.selections);
	}

	#buildIndex(definition: IndexDefinition): RecordIndex {
		const index = new RecordIndex(definition);
		for (const record of this.table.list()) {
			index.update(undefined, record);
		}

		this.indexes.push(index);
		return index;
	}

	#buildDirectory(definition: DirectoryDefinition): CandidateIndex {
		const directory = new CandidateIndex(definition, this.table.list());
		this.#dropOvergrown();
		this.directories = [...this.directories, directory];
		return directory;
	}

	#dropOvergrown(): void {
		this.directories = this.directories.filter((directory) => !directory.isOvergrown);
	}
}
