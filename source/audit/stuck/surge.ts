// A pod that a surge holds, be it this process's drain or another's.
import type {Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {surgeCauseOf} from '../../forecast/checks/blockages.ts';
import type {Obstacle} from '../../operations/action.ts';
import {journalOn} from '../../operations/journal-format.ts';
import {isRunning} from '../../operations/run.ts';
import {whyNotReady} from '../../operations/surge/stand-ins.ts';
import type {ClusterState} from '../../state/state.ts';
import {failingAmong} from '../../state/unready.ts';
import {countHealthy} from '../../state/workloads.ts';
import {whyNoNode, type Answer} from './roots.ts';
import type {Steps} from './steps.ts';

function isAwaitingSurge(state: ClusterState, {workload, isReady}: Pod): boolean {
	const deployment = state.workload(workload);
	const changes = deployment?.kind === 'Deployment' ? journalOn(deployment).changes : [];
	const surge = changes.find(({isSurge, run, at}) => isSurge && isRunning(run, at) !== false);
	return isReady && surge !== undefined && countHealthy(state.podsOf(workload)) < Number(surge.written);
}

export function whySurgeHolds(state: ClusterState, pod: Pod, steps: Steps, answered?: Obstacle): Answer | undefined {
	const seen = isAwaitingSurge(state, pod) ? whyNotReady(state, pod.workload) : undefined;
	const hold = answered?.cause === 'surge' ? answered : seen;
	if (!hold) {
		return undefined;
	}

	const {reason, unplaced} = hold;
	const placing = unplaced ? [whyNoNode(state, unplaced, message('surge-extra-pod'))] : [];
	const [failing] = failingAmong(state, state.podsOf(pod.workload));
	const cause = surgeCauseOf(state, hold);
	const isStarting = cause === 'timeout';
	return {
		cause: isStarting ? 'unready-pods' : cause,
		reason: message('chain', [message(isStarting ? 'surge-waits' : 'surge-holds', [pod.key], reason), ...placing]),
		fixes: failing ? steps.mend(failing) : isStarting && seen ? steps.wait() : [],
	};
}
