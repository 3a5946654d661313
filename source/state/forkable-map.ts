// Copying a few changes is cheaper than merging them, and every lookup past them pays only one more probe.
const mostChangesCopied = 256;

const deleted = Symbol('deleted');

/** A map that forks in about constant time: forks share a frozen base, and each keeps its own changes over it. */
export class ForkableMap<Value> {
	size = 0;
	#base = new Map<string, Value>();
	/** Undefined while no fork shares the base. */
	#changes: Map<string, Value | typeof deleted> | undefined;
	/** Shared with forks until one side writes, so that a list made by any of them serves all. */
	#cache: {list?: readonly Value[]} | undefined;

	get(key: string): Value | undefined {
		if (this.size === 0) {
			return undefined;
		}

		const change = this.#changes?.size ? this.#changes.get(key) : undefined;
		return change === deleted ? undefined : (change ?? this.#base.get(key));
	}

	/** Sets a key, or deletes it when `value` is undefined. Returns what was there. */
	write(key: string, value: Value | undefined): Value | undefined {
		const before = this.get(key);
		this.replace(key, before, value);
		return before;
	}

	/** The same for a caller that has just looked the key up. */
	replace(key: string, before: Value | undefined, value: Value | undefined): void {
		this.size += Number(value !== undefined) - Number(before !== undefined);
		this.#cache = undefined;
		if (this.#changes) {
			this.#changes.set(key, value ?? deleted);
			if (this.#changes.size > mostChangesCopied + this.#base.size / 4) {
				this.#merge();
			}
		} else if (value === undefined) {
			this.#base.delete(key);
		} else {
			this.#base.set(key, value);
		}
	}

	/** The values in the order they were added: the same array until the next write. */
	list(): readonly Value[] {
		this.#cache ??= {};
		this.#cache.list ??= [...(this.#changes?.size ? this.#merged() : this.#base).values()];
		return this.#cache.list;
	}

	keys(): string[] {
		return [...(this.#changes?.size ? this.#merged() : this.#base).keys()];
	}

	fork(): ForkableMap<Value> {
		if (this.#changes && this.#changes.size > mostChangesCopied) {
			this.#merge();
		}

		this.#changes ??= new Map();
		this.#cache ??= {};
		const fork = new ForkableMap<Value>();
		fork.size = this.size;
		fork.#base = this.#base;
		fork.#changes = new Map(this.#changes);
		fork.#cache = this.#cache;
		return fork;
	}

	#merged(): Map<string, Value> {
		const merged = new Map(this.#base);
		for (const [key, value] of this.#changes ?? []) {
			if (value === deleted) {
				merged.delete(key);
			} else {
				merged.set(key, value);
			}
		}

		return merged;
	}

	#merge(): void {
		this.#base = this.#merged();
		this.#changes = undefined;
	}
}
