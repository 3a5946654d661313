import type {Readiness} from '../../state/readiness.ts';

/** A change in a count of ready pods. */
type Step = {readonly at: number; readonly step: number};

export function stepsOf(readiness: Readiness | undefined): Step[] {
	const samples = readiness?.samples ?? [];
	return samples.slice(1).map(({at, ready}, index) => ({at, step: ready - samples[index]!.ready}));
}

/** Of two steps at one moment the gain comes first, as it is what lets a budget or a rollout take the next pod. */
export function lowestAfter(initial: number, steps: readonly Step[]): number {
	let [ready, lowest] = [initial, initial];
	for (const {step} of steps.toSorted((a, b) => a.at - b.at || b.step - a.step)) {
		ready += step;
		lowest = Math.min(lowest, ready);
	}

	return lowest;
}
