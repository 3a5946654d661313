import {message, type Message} from '../../base/message.ts';
import type {Cause} from '../../forecast/causes.ts';
import type {Risk} from '../../forecast/types.ts';
import type {ClusterState} from '../../state/state.ts';
import {addBudget, keepOneBudget, letUnreadyGo, loosenBudget} from './budgets.ts';
import {isOperatorsBudget, scalingBarOf} from './limits.ts';
import {addNodes, labelOther, uncordonOther} from './nodes.ts';
import type {Ladder, Problem, Remedy} from './remedy.ts';
import {
	loosenSpread,
	narrowTolerations,
	scaleUp,
	softenAntiAffinity,
	spreadOverNodes,
	spreadOverZones,
	tolerateOtherNodes,
	unpin,
} from './workloads.ts';

const morePlaces = [uncordonOther, loosenSpread, labelOther, tolerateOtherNodes, softenAntiAffinity, unpin, addNodes];

const staysUp = [addBudget, scaleUp, spreadOverZones];

/** Smallest change first. */
const remedies: Partial<Record<Cause, readonly Remedy[]>> = {
	'closed-budget': [scaleUp, loosenBudget, letUnreadyGo],
	'overlapping-budgets': [keepOneBudget],
	'unready-pods': [letUnreadyGo, loosenBudget, scaleUp],
	webhook: staysUp,
	'cluster-dns': staysUp,
	'api-service': staysUp,
	'returns-to-node': [narrowTolerations],
	'pinned-volume': [uncordonOther, addNodes],
	'placement-rules': morePlaces,
	'no-room': morePlaces,
	'single-replica': [scaleUp],
	'one-node': [addBudget, spreadOverNodes, scaleUp],
	'one-zone': [addBudget, spreadOverZones],
	'all-replicas': [addBudget, scaleUp],
	'broken-budget': [scaleUp, spreadOverZones],
};

/** Changes that might cure a problem. None is offered until a forecast has confirmed it. */
export const candidatesFor = (problem: Problem): Ladder[] =>
	remedies[problem.cause]?.flatMap((remedy) => remedy(problem)) ?? [];

/** Why the changes that usually cure this are not offered. */
export function limitsOn(
	state: ClusterState,
	{cause, workload, budgets}: Pick<Risk, 'cause' | 'workload' | 'budgets'>,
): Message[] {
	const [pod] = state.podsOf(workload);
	const bar = pod && remedies[cause]?.includes(scaleUp) ? scalingBarOf(state, pod) : undefined;
	const kept = budgets.filter((key) => {
		const budget = state.get('PodDisruptionBudget', key);
		return budget && isOperatorsBudget(state, budget);
	});
	return [...kept.map((key) => message('kept-budget', key)), ...(bar ? [bar] : [])];
}

export const hasRemedy = (cause: Cause): boolean => cause in remedies;
