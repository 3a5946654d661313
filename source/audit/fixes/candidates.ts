import type {Cause} from '../../forecast/causes.ts';
import {addBudget, keepOneBudget, letUnreadyGo, loosenBudget} from './budgets.ts';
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
} from './workloads.ts';

const morePlaces = [uncordonOther, loosenSpread, labelOther, tolerateOtherNodes, softenAntiAffinity, addNodes];

/** Smallest change first. */
const remedies: Partial<Record<Cause, readonly Remedy[]>> = {
	'closed-budget': [scaleUp, loosenBudget],
	'overlapping-budgets': [keepOneBudget],
	'unready-pods': [letUnreadyGo, loosenBudget, scaleUp],
	'returns-to-node': [narrowTolerations],
	'pinned-volume': [uncordonOther, addNodes],
	'placement-rules': morePlaces,
	'no-room': morePlaces,
	'single-replica': [scaleUp],
	'one-node': [addBudget, spreadOverNodes, scaleUp],
	'one-zone': [addBudget, spreadOverZones],
	'all-replicas': [addBudget, scaleUp],
	'broken-budget': [scaleUp, spreadOverZones, loosenBudget],
};

/** Changes that might cure a problem. None is offered until a forecast has confirmed it. */
export const candidatesFor = (problem: Problem): Ladder[] =>
	remedies[problem.cause]?.flatMap((remedy) => remedy(problem)) ?? [];

export const hasRemedy = (cause: Cause): boolean => cause in remedies;
