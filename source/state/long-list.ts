/** Names the heap that an item is counted in, if any. It may read only the item, and should be the same function each time. */
export type Classifier<Item, Key> = (item: Item) => Key | undefined;

type Step<Item> = {
	readonly depth: number;
	readonly previous?: Step<Item>;
	readonly before?: Item;
	readonly after?: Item;
};

/** The counts as they stand after a step. */
type Cursor<Item> = {step: Step<Item>; readonly counts: Map<unknown, number>};

/** What the versions of a list have in common. */
type Origin<Item> = {
	readonly items: readonly Item[];
	readonly step: Step<Item>;
	readonly cursors: WeakMap<Classifier<Item, unknown>, Cursor<Item>>;
};

export function addTo<Key>(counts: Map<Key, number>, key: Key | undefined, amount: number): void {
	if (key !== undefined) {
		const count = (counts.get(key) ?? 0) + amount;
		if (count === 0) {
			counts.delete(key);
		} else {
			counts.set(key, count);
		}
	}
}

/**
An immutable list that is written as a log of steps, so that a change costs the same however long the list is.
So does counting: the last counts are brought up to date by undoing one fork's steps and taking another's.
*/
export class LongList<Item> {
	static of<Item>(items: readonly Item[]): LongList<Item> {
		const step = {depth: 0};
		const origin = {items, step, cursors: new WeakMap()};
		return new LongList(items.length, origin, step, origin);
	}

	private constructor(
		readonly size: number,
		private readonly origin: Origin<Item>,
		private readonly step: Step<Item>,
		/** The latest version that was written out, which may be this one. */
		private written: Pick<Origin<Item>, 'items' | 'step'>,
	) {}

	/** The item that the step before the last one wrote. */
	get previous(): Item | undefined {
		return this.step.previous?.after;
	}

	/** With `before` replaced by `after`. Without the first it adds, and without the second it removes. */
	with(before: Item | undefined, after: Item | undefined): LongList<Item> {
		// The log keeps old items alive, so it starts afresh before they outnumber the others.
		const {size, origin, step, written} = this.step.depth > this.size ? LongList.of(this.items()) : this;
		const growth = Number(after !== undefined) - Number(before !== undefined);
		return new LongList(size + growth, origin, {depth: step.depth + 1, previous: step, before, after}, written);
	}

	/** The same array each time. */
	items(): readonly Item[] {
		const steps: Array<Step<Item>> = [];
		for (let {step} = this; step !== this.written.step; step = step.previous!) {
			steps.push(step);
		}

		if (steps.length > 0) {
			const items = [...this.written.items];
			for (const {before, after} of steps.toReversed()) {
				items.splice(before ? items.indexOf(before) : items.length, 1, ...(after ? [after] : []));
			}

			this.written = {items, step: this.step};
		}

		return this.written.items;
	}

	/** Valid only until this or another version is next counted by the same classifier. */
	tally<Key>(classify: Classifier<Item, Key>): ReadonlyMap<Key, number> {
		const cursor = this.origin.cursors.get(classify) ?? this.#startCounting(classify);
		const take = ({before, after, previous}: Step<Item>, sign: number) => {
			addTo(cursor.counts, after && classify(after), sign);
			addTo(cursor.counts, before && classify(before), -sign);
			return previous!;
		};

		for (let [from, to] = [cursor.step, this.step]; from !== to;) {
			if (from.depth > to.depth) {
				from = take(from, -1);
			} else {
				to = take(to, 1);
			}
		}

		cursor.step = this.step;
		return cursor.counts as Map<Key, number>;
	}

	#startCounting(classify: Classifier<Item, unknown>): Cursor<Item> {
		const cursor = {step: this.written.step, counts: new Map<unknown, number>()};
		for (const item of this.written.items) {
			addTo(cursor.counts, classify(item), 1);
		}

		this.origin.cursors.set(classify, cursor);
		return cursor;
	}
}
