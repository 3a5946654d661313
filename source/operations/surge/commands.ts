import type {Action} from '../action.ts';
import {kubectl, kubectlFor, locate} from '../describe.ts';
import type {ClusterState} from '../../state/state.ts';
import {surgesOf, type Candidate} from './candidates.ts';
import {countBeforeSurge} from './counts.ts';

/** The arguments that give a Deployment, and then its autoscaler, so many extra replicas. */
function settingsOf({deployment, autoscaler, replicas}: Candidate, extra: number): string[][] {
	const count = replicas + extra;
	const scale = ['scale', ...locate(deployment), `--replicas=${count}`];
	if (!autoscaler) {
		return [scale];
	}

	const bound = (field: 'minReplicas' | 'maxReplicas') => Math.max(countBeforeSurge(autoscaler, field), extra && count);
	const spec = {minReplicas: bound('minReplicas'), maxReplicas: bound('maxReplicas')};
	return [scale, ['patch', ...locate({...autoscaler, kind: 'hpa'}), '--type=merge', '-p', JSON.stringify({spec})]];
}

/** The kubectl commands that do the same as an action, with the surges that it would make in this state. */
export function commandsFor(action: Action, state: ClusterState, scope: readonly string[] = []): string[] {
	const {candidates} = surgesOf(state, action);
	if (candidates.length === 0 || action.type !== 'drain') {
		return kubectlFor(action, scope);
	}

	const lines = (argumentsOf: (candidate: Candidate) => string[][]) =>
		candidates.flatMap((candidate) => argumentsOf(candidate)).map((parts) => kubectl(...scope, ...parts));
	return [
		...kubectlFor({type: 'cordon', nodes: action.nodes}, scope),
		...lines((candidate) => settingsOf(candidate, candidate.pods.length)),
		...lines(({deployment}) => [['rollout', 'status', ...locate(deployment)]]),
		...kubectlFor(action, scope),
		...lines((candidate) => settingsOf(candidate, 0).toReversed()),
	];
}
