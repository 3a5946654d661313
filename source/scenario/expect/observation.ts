import {compact, uniqBy} from 'es-toolkit';
import type {AnyRecord} from '../../api/records.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Timeline} from '../../state/timeline.ts';
import type {Count} from '../schema/fields.ts';
import {message, messageKey, type Sayable} from '../../base/message.ts';

/** What a claim is judged against. */
export type Scene = {
	readonly state: ClusterState;
	readonly namespace: string;
	readonly timeline: Timeline;
	/** When the last action began. Moves count from then. */
	readonly since: number;
	/** The only nodes that a scenario's pods may use, and so that count towards a skew. */
	readonly confinement: readonly string[] | undefined;
	/** What `unchanged` compares with: each object as it was at the first look. */
	readonly firstSeen?: Map<string, AnyRecord>;
};

export type Observation = {readonly holds: boolean; readonly saw: Sayable};

export const isWithin = (count: Count, actual: number): boolean =>
	typeof count === 'number' ? actual === count : actual >= (count.min ?? 0) && actual <= (count.max ?? Infinity);

export const distinct = (texts: readonly Sayable[]): Sayable[] => uniqBy(texts, messageKey);

export const unmet = (saw: Sayable): Observation => ({holds: false, saw});

/** Holds if all do, and tells what is wrong first. */
export function together(parts: ReadonlyArray<Observation | false | undefined>): Observation {
	const asked = compact(parts).toSorted((a, b) => Number(a.holds) - Number(b.holds));
	return {holds: asked.every(({holds}) => holds), saw: message('saw-all', distinct(asked.map(({saw}) => saw)))};
}
