import {isHealthy} from '../../api/pods.ts';
import type {Budget, Pod} from '../../api/records.ts';
import {memoizePair} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {probePeriod} from '../../simulator/pod-times.ts';
import type {Readiness} from '../../state/readiness.ts';
import type {Base} from '../rehearse.ts';
import {about, podsIn, type Touched} from '../touched.ts';
import type {Risk} from '../types.ts';
import {unknown, type Check} from './check.ts';
import {lowestAfter, stepsOf} from './ready-steps.ts';

/** In a roll every pod goes, so what counts is the margin: whether pods that were a probe late would leave none ready. */
function isClose(readiness: Readiness | undefined): boolean {
	const steps = stepsOf(readiness).map(({at, step}) => ({at: step > 0 ? at + probePeriod + 1 : at, step}));
	return lowestAfter(readiness?.initial ?? 1, steps) <= 0;
}

const staysReady = ({alone}: Base, pod: Pod) => isHealthy(pod) && alone.state.get('Pod', pod.key)?.isReady;

/** By UID. Kept, as one budget may cover a whole namespace. */
const steadyUnder = memoizePair((base: Base, {namespace, spec}: Budget) => {
	const pods = base.present.podsMatching(namespace, spec.selector).filter((pod) => staysReady(base, pod));
	return new Set(pods.map(({uid}) => uid));
});

function racesOf({workload, endings, minReady}: Touched, base: Base): Risk[] {
	const {present, settled} = base;
	const leaving = endings.filter(({move}) => move);
	const [first] = leaving;
	if (!first || minReady === 0 || leaving.every(({move}) => move?.isSurged)) {
		return [];
	}

	const [budget] = settled.state.budgetsCovering(first.pod);
	const needed = budget?.status.desiredHealthy ?? 0;
	if (needed > 0 && leaving.every(({move}) => move?.cause === 'eviction')) {
		return [];
	}

	const left = new Set(leaving.map(({pod}) => pod.uid));
	const isSure = (pod: Pod) => !left.has(pod.uid) && staysReady(base, pod);
	const concern = about(workload, podsIn(leaving), budget ? [budget.key] : []);
	if (!present.podsOf(workload).some((pod) => isSure(pod))) {
		return [unknown(['chance', message('zero-by-chance', workload)], concern)];
	}

	const steady = budget && steadyUnder(base, budget);
	const isShort = steady && steady.size - [...left].filter((uid) => steady.has(uid)).length < needed;
	return isShort ? [unknown(['chance', message('broken-by-chance', budget.key)], concern)] : [];
}

/**
Whether a workload stays up only if other pods are ready in time.

The model gives a workload's pods their usual pace. Real ones may take any time, and only a budget or a surge makes an
eviction wait for them.
*/
export const checkRaces: Check = ({base, breaches, timeline, isRoll}, touched) => {
	const broken = new Set(breaches.map(({pod}) => pod.workload));
	const mayRace = ({workload}: Touched) =>
		!broken.has(workload) && (!isRoll || isClose(timeline.readiness.get(workload)));
	return touched.filter((each) => mayRace(each)).flatMap((each) => racesOf(each, base));
};
