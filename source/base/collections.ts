/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
	const groups = new Map<Key, Item[]>();
	for (const item of items) {
		const key = keyOf(item);
		const group = groups.get(key);
		if (group) {
			group.push(item);
		} else {
			groups.set(key, [item]);
		}
	}

	return groups;
}

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** Of lists that each hold an item at most once. Mostly there is just one, and `flat` is slow. */
export const union = <Item>(lists: ReadonlyArray<readonly Item[]>): readonly Item[] =>
	lists.length === 1 ? lists[0]! : unique(lists.flat());

export function tally<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, number> {
	const counts = new Map<Key, number>();
	for (const item of items) {
		const key = keyOf(item);
		counts.set(key, (counts.get(key) ?? 0) + 1);
	}

	return counts;
}

/** A filter that judges each run of items with the same trait once, as replicas stand side by side and share theirs. */
export function filterRuns<Item>(
	items: readonly Item[],
	isAlike: (item: Item, previous: Item) => boolean,
	isWanted: (item: Item) => boolean,
): readonly Item[] {
	let kept: Item[] | undefined;
	let isKept = true;
	for (let index = 0; index < items.length; index++) {
		const item = items[index]!;
		isKept = index > 0 && isAlike(item, items[index - 1]!) ? isKept : isWanted(item);
		if (isKept) {
			kept?.push(item);
		} else {
			kept ??= items.slice(0, index);
		}
	}

	return kept ?? items;
}
