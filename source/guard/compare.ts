import {listed} from '../base/text.ts';
import type {Move, Timeline} from '../state/timeline.ts';
import type {Outcome} from '../operations/action.ts';
import type {Fate, Forecast} from '../forecast/types.ts';

/** A move's fate, once there is evidence of it. */
function fateOf({replacement}: Move): Fate | undefined {
	if (replacement?.node !== undefined) {
		return 'moved';
	}

	return replacement?.unscheduled ? 'pending' : undefined;
}

/**
Where what happened differs from the forecast, one sentence each.

It may be asked before the cluster has come to rest, so what has yet to happen is no difference. Nor is a destination,
which is only ever likely.
*/
export function differences(forecast: Forecast, timeline: Timeline, outcome: Outcome): string[] {
	const expected = new Map(forecast.pods.map(({pod, fate}) => [pod, fate]));
	const moves = new Map(timeline.moves.map((move) => [move.pod.key, move]));
	const found: string[] = [];
	for (const {pod, reason, cause} of outcome.obstacles) {
		if (cause !== 'terminating' && expected.get(pod.key) !== 'blocked') {
			found.push(`${pod.key} was expected to leave, and did not: ${reason}`);
		}
	}

	for (const [pod, move] of moves) {
		const [fate, actual] = [expected.get(pod), fateOf(move)];
		if (fate === 'blocked' || fate === 'stays') {
			found.push(`${pod} was expected to stay, and left ${move.from}.`);
		} else if (fate && actual === 'pending' && fate !== actual) {
			found.push(`The replacement of ${pod} is Pending, which was not expected.`);
		} else if (fate && actual === 'moved' && fate !== actual) {
			found.push(`${pod} was not expected to find a place, and its replacement is on ${move.replacement?.node}.`);
		}
	}

	const victims = [...moves].filter(([pod, {cause}]) => cause === 'preemption' && !expected.has(pod));
	if (victims.length > 0) {
		found.push(`Preempted unexpectedly: ${listed(victims.map(([pod]) => pod))}.`);
	}

	for (const {workload, minReady} of forecast.workloads) {
		const lowest = timeline.readiness.get(workload)?.lowest ?? minReady;
		if (lowest < minReady) {
			found.push(`${workload} fell to ${lowest} ready, below the ${minReady} expected.`);
		}
	}

	return found;
}
