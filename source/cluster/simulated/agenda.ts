import TinyQueue from 'tinyqueue';

export type Entry<Task> = {
	readonly task: Task;
	readonly key: string;
	/** Lowest first: a time, or a priority. */
	readonly rank: number;
	readonly tieBreak: number;
	readonly isPeriodic: boolean;
};

/** A priority queue that holds each pair of a task and a key at most once. */
export class Agenda<Task> {
	/** How many entries are not periodic. */
	pressing = 0;
	readonly #entries = new Map<Task, Map<string, Entry<Task>>>();
	/** Also holds entries that were replaced or cancelled, until they come to the top. */
	readonly #heap = new TinyQueue<Entry<Task>>([], (a, b) => a.rank - b.rank || a.tieBreak - b.tieBreak);

	has(task: Task, key: string): boolean {
		return this.#entries.get(task)?.has(key) ?? false;
	}

	set(entry: Entry<Task>): void {
		this.cancel(entry.task, entry.key);
		const byKey = this.#entries.get(entry.task) ?? new Map<string, Entry<Task>>();
		this.#entries.set(entry.task, byKey.set(entry.key, entry));
		this.#heap.push(entry);
		this.pressing += Number(!entry.isPeriodic);
	}

	cancel(task: Task, key: string): void {
		const byKey = this.#entries.get(task);
		const entry = byKey?.get(key);
		if (entry) {
			byKey?.delete(key);
			this.pressing -= Number(!entry.isPeriodic);
		}
	}

	peek(): Entry<Task> | undefined {
		let top = this.#heap.peek();
		while (top && this.#entries.get(top.task)?.get(top.key) !== top) {
			this.#heap.pop();
			top = this.#heap.peek();
		}

		return top;
	}

	take(): Entry<Task> | undefined {
		const top = this.peek();
		if (top) {
			this.cancel(top.task, top.key);
		}

		return top;
	}

	fork(): Agenda<Task> {
		const fork = new Agenda<Task>();
		for (const byKey of this.#entries.values()) {
			for (const entry of byKey.values()) {
				fork.set(entry);
			}
		}

		return fork;
	}
}
