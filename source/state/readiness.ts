/** A workload's ready pods, from the moment it was first disrupted. */
export type Readiness = {
	readonly workload: string;
	readonly initial: number;
	lowest: number;
	current: number;
	desired: number;
	/** The count after each change, starting with `initial`. */
	readonly samples: Array<{readonly at: number; readonly ready: number}>;
};

/** For how long a workload had no ready pod, up to `now`. */
export function timeAtZero({samples}: Readiness, now: number): number {
	const spans = samples.map(({at, ready}, index) => (ready === 0 ? (samples[index + 1]?.at ?? now) - at : 0));
	return spans.reduce((sum, span) => sum + span, 0);
}

/** From the first dip to the last return to the starting count; undefined while it has not returned. */
export function timeToRecover({samples, initial, desired}: Readiness): number | undefined {
	const isDown = ({ready}: {ready: number}) => ready < Math.min(initial, desired);
	const firstDip = samples.find((sample) => isDown(sample));
	const recovery = samples[samples.findLastIndex((sample) => isDown(sample)) + 1];
	return firstDip ? recovery && recovery.at - firstDip.at : 0;
}
