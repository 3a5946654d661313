/** A source of numbers from 0 up to but not including 1, like `Math.random`. Seed it to get the same answer twice. */
export type TieBreak = () => number;

export const firstOfTies: TieBreak = () => 0;

export const pickOne = <Item>(items: readonly Item[], tieBreak: TieBreak): Item | undefined =>
	items[items.length > 1 ? Math.floor(tieBreak() * items.length) : 0];

/** Up to this size the scheduler examines every node. Beyond it, it stops once it has found enough. */
export const smallCluster = 100;

/**
How many usable nodes to choose among. Never all of them in a large cluster, where a destination is a matter of chance
anyway, and the fewer the larger it is, so that an audit of every node stays quick.
*/
export const enoughNodesOf = (nodeCount: number): number => Math.max(10, Math.min(smallCluster, 10_000 / nodeCount));

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** Neighbours by name often share a zone. Steps of the golden ratio sample evenly, and a coprime one misses nothing. */
function scatteringStep(length: number): number {
	let step = Math.floor(length * 0.618);
	while (greatestDivisor(length, step) > 1) {
		step++;
	}

	return step;
}

/** Visits a list until told to stop: in order if all of it is wanted, else in scattered order from a random start. */
export function visitScattered<Item>(
	items: readonly Item[],
	{wanted, tieBreak}: {readonly wanted: number; readonly tieBreak: TieBreak},
	isEnough: (item: Item) => boolean,
): void {
	const {length} = items;
	const isLong = length > wanted;
	const step = isLong ? scatteringStep(length) : 1;
	let index = isLong ? Math.floor(tieBreak() * length) : 0;
	for (let visited = 0; visited < length && !isEnough(items[index]!); visited++) {
		index = (index + step) % length;
	}
}
