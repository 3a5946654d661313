// How much longer than forecast a drain could take.
import {sumBy, uniqBy} from 'es-toolkit';
import type {Pod} from '../api/records.ts';
import type {Action} from '../operations/action.ts';
import {SimulatedCluster} from '../simulator/index.ts';
import {probePeriod} from '../simulator/pod-times.ts';
import {defaultTimings} from '../simulator/timings.ts';
import type {ClusterState} from '../state/state.ts';
import type {Timeline} from '../state/timeline.ts';

/** A copy in which every pod takes as long as it may. */
export const slowestCopyOf = (cluster: SimulatedCluster, seed: number | undefined): SimulatedCluster =>
	SimulatedCluster.copyOf(cluster, {pace: 'instant', seed, settings: {timings: {...defaultTimings, isSlowest: true}}});

/** Whether a drain that took so long could miss its timeout on such a copy. It errs towards yes, and saves looking. */
export function mayRunLate(actions: readonly Action[], timeline: Timeline, before: ClusterState, took: number) {
	return actions.some((action) => {
		if (action.type !== 'drain' || !action.options.timeout) {
			return false;
		}

		const {timeout, gracePeriodSeconds = 0} = action.options;
		const slackOf = ({spec}: Pod) =>
			Math.max(spec.terminationGracePeriodSeconds, gracePeriodSeconds) * 1000 + 2 * probePeriod;
		const pods = [...action.nodes.flatMap((node) => before.podsOn(node)), ...timeline.moves.map(({pod}) => pod)];
		return (
			took * 1.25 +
				sumBy(
					uniqBy(pods, ({uid}) => uid),
					slackOf,
				) >=
			timeout
		);
	});
}
