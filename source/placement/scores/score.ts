import type {Site, Subject} from '../subject.ts';

/** From 0 to 100 for each of the feasible nodes, or nothing where the rule has no bearing on the pod. */
export type Score = (subject: Subject, sites: readonly Site[]) => number[] | undefined;

export function scaledToHighest(values: number[]): number[] {
	const highest = Math.max(...values);
	return highest === 0 ? values : values.map((value) => Math.floor((100 * value) / highest));
}
