// The drains that end in time in the model, and may not in the cluster.
import {maxBy} from 'es-toolkit';
import type {Pod} from '../api/records.ts';
import {parseDuration} from '../base/duration.ts';
import {message} from '../base/message.ts';
import {unknown} from '../forecast/checks/check.ts';
import type {Risk} from '../forecast/types.ts';
import type {Obstacle} from '../operations/action.ts';
import {setsOf} from '../state/operated.ts';
import {occupantsFor} from './emptying.ts';
import type {Play} from './play-state.ts';
import type {Roll} from './types.ts';

/** The pods whose grace period alone could outlast a timeout that fails the upgrade. Known operators' ask for more than they use. */
export function stragglersOf({origin, emptied}: Play): Obstacle[] {
	const mayFail = ({timeout, platform: {drain}}: Roll) =>
		timeout > 0 &&
		drain.onTimeout === 'fail' &&
		(drain.maxGrace === undefined || parseDuration(drain.maxGrace) > timeout);
	const mayOutlast = (pod: Pod, {timeout}: Roll) =>
		pod.phase === 'Running' && pod.spec.terminationGracePeriodSeconds * 1000 > timeout && setsOf(pod).length === 0;
	return emptied
		.filter(({roll}) => mayFail(roll))
		.flatMap(({roll, node}) => occupantsFor(origin, roll, node).asked.filter((pod) => mayOutlast(pod, roll)))
		.map((pod) => ({pod, cause: 'terminating', reason: message('pod-still-terminating')}));
}

/** Drains that run side by side take a budget's evictions in no set order, so any of them may be the last to end. */
function longestTimes({emptied}: Play) {
	const toBegin = emptied.toSorted((a, b) => b.from - a.from);
	/** By budget: when the last of the drains that have begun on it ends. */
	const lastEnds = new Map<string, number>();
	return emptied.map(({roll, node, from, to, budgets}) => {
		while ((toBegin.at(-1)?.from ?? to) < to) {
			const rival = toBegin.pop()!;
			for (const key of rival.budgets) {
				lastEnds.set(key, Math.max(lastEnds.get(key) ?? 0, rival.to));
			}
		}

		return {roll, node, time: Math.max(to, ...budgets.map((key) => lastEnds.get(key) ?? 0)) - from};
	});
}

/** The model's times are good to a quarter, so a drain that uses more of its timeout than this may miss it. */
const safeShare = 0.75;

export function closeCalls(play: Play): Risk[] {
	const close = longestTimes(play).filter(({roll: {timeout}, time}) => timeout > 0 && time > timeout * safeShare);
	const worst = maxBy(close, ({roll, time}) => time / roll.timeout);
	return worst ? [unknown(['timeout', message('drain-cuts-it-fine', worst.node, worst.time, worst.roll.timeout)])] : [];
}
