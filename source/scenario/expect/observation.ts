import type {ClusterState} from '../../state/state.ts';
import type {Timeline} from '../../state/timeline.ts';
import type {Count} from '../schema/fields.ts';

/** What a claim is judged against. */
export type Scene = {
	readonly state: ClusterState;
	readonly namespace: string;
	readonly timeline: Timeline;
	/** When the last action began. Moves count from then. */
	readonly since: number;
	/** Whether a scenario's pod could be placed on that node, which makes it count towards a skew. */
	readonly isInPlay: (node: string) => boolean;
};

export type Observation = {readonly holds: boolean; readonly saw: string};

export const isWithin = (count: Count, actual: number): boolean =>
	typeof count === 'number' ? actual === count : actual >= (count.min ?? 0) && actual <= (count.max ?? Infinity);

/** Undefined if the claim does not ask about it. */
export const tally = (count: Count | undefined, actual: number, noun: string): Observation | undefined =>
	count === undefined ? undefined : {holds: isWithin(count, actual), saw: `${actual} ${noun}`};

/** Holds if all do, and tells what is wrong first. */
export function together(parts: ReadonlyArray<Observation | undefined>): Observation {
	const asked = parts.filter((part) => part !== undefined).toSorted((a, b) => Number(a.holds) - Number(b.holds));
	return {holds: asked.every(({holds}) => holds), saw: [...new Set(asked.map(({saw}) => saw))].join('; ')};
}
