import TinyQueue from 'tinyqueue';

type Timing = {
	/** Lowest first: a time, or a priority. */
	readonly rank?: number;
	/** Without it, equals go in the order they came. */
	readonly lot?: number;
	readonly isPeriodic?: boolean;
};

type Entry<Task> = Required<Timing> & {readonly task: Task; readonly key: string; isCancelled: boolean};

/** A priority queue that holds each pair of a task and a key at most once. */
export class Agenda<Task> {
	/** How many entries are not periodic. */
	pressing = 0;
	#arrivals = 0;
	readonly #entries = new Map<Task, Map<string, Entry<Task>>>();
	/** Also holds entries that were replaced or cancelled, until they come to the top. */
	readonly #heap = new TinyQueue<Entry<Task>>([], (a, b) => a.rank - b.rank || a.lot - b.lot);

	has(task: Task, key: string): boolean {
		return this.#entries.get(task)?.has(key) ?? false;
	}

	set(task: Task, key: string, {rank = 0, lot = ++this.#arrivals, isPeriodic = false}: Timing = {}): void {
		const byKey = this.#entries.get(task) ?? this.#entries.set(task, new Map()).get(task)!;
		if (byKey.has(key)) {
			this.cancel(task, key);
		}

		const entry = {task, key, rank, lot, isPeriodic, isCancelled: false};
		byKey.set(key, entry);
		this.#heap.push(entry);
		this.pressing += Number(!isPeriodic);
	}

	cancel(task: Task, key: string): void {
		const byKey = this.#entries.get(task);
		const entry = byKey?.get(key);
		if (entry) {
			byKey?.delete(key);
			entry.isCancelled = true;
			this.pressing -= Number(!entry.isPeriodic);
		}
	}

	peek(): Entry<Task> | undefined {
		while (this.#heap.peek()?.isCancelled) {
			this.#heap.pop();
		}

		return this.#heap.peek();
	}

	take(): Entry<Task> | undefined {
		const top = this.peek();
		if (top) {
			this.cancel(top.task, top.key);
		}

		return top;
	}

	/** A copy, with every rank that much higher. */
	fork(delay = 0): Agenda<Task> {
		const fork = new Agenda<Task>();
		fork.#arrivals = this.#arrivals;
		for (const entry of this.#heap.data.filter(({isCancelled}) => !isCancelled)) {
			fork.set(entry.task, entry.key, delay ? {...entry, rank: entry.rank + delay} : entry);
		}

		return fork;
	}
}
