import pMap from 'p-map';

const mostRequestsAtOnce = 16;

/** Tries every item, a few at a time, and only then throws the first failure: no write is left in flight. */
export async function eachSettled<Item>(items: Iterable<Item>, task: (item: Item) => Promise<unknown>): Promise<void> {
	const failures: unknown[] = [];
	const settle = async (item: Item) => task(item).catch((error: unknown) => failures.push(error));
	await pMap(items, settle, {concurrency: mostRequestsAtOnce});
	if (failures.length > 0) {
		throw failures[0];
	}
}
