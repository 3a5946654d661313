import type {Message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {checkClaims} from './checks/claims.ts';
import {checkControlPlane} from './checks/control-plane.ts';
import {checkReturns} from './checks/returns.ts';
import {generalDoubts, otherDoubts, raceDoubts, replacementDoubts} from './doubts.ts';
import {endingsOf, type PodOutcome} from './fates.ts';
import {blockagesOf, breachesOf, damageTo} from './harms.ts';
import type {Rehearsal} from './rehearse.ts';
import {touchedBy, type Touched} from './touched.ts';
import type {Harm, Risk} from './types.ts';

export type Judgement = {
	readonly endings: readonly PodOutcome[];
	readonly touched: readonly Touched[];
	readonly harms: readonly Harm[];
	readonly doubts: readonly Risk[];
};

/** Whether a harm holds however the workload's pods are replaced. */
function isCertain(harm: Harm, touched: Touched, present: ClusterState): boolean {
	if (harm.type === 'budget-blocks') {
		const isClosed = (key: string) => !present.get('PodDisruptionBudget', key)?.status.disruptionsAllowed;
		return !touched.endings.some(({move}) => move) && harm.budgets.every((key) => isClosed(key));
	}

	return harm.type !== 'ends-less-ready' && !(harm.type === 'pod-lost' && touched.endings.some(({pod}) => pod.owner));
}

export function judge(rehearsal: Rehearsal, isAccepted: (risk: Risk) => boolean): Judgement {
	const {base} = rehearsal;
	const endings = endingsOf(rehearsal);
	const touched = touchedBy(rehearsal, endings);
	const doubts = generalDoubts(rehearsal, endings);
	const isCapped = doubts.some((doubt) => (doubt.text as Message).code === 'never-rests' && !isAccepted(doubt));
	const doubtful = new Map<string, Touched>();
	const found = [...blockagesOf(rehearsal), ...breachesOf(rehearsal)];
	found.push(
		...[...checkControlPlane(rehearsal), ...checkClaims(rehearsal)].map((risk) => ({...risk, type: 'other' as const})),
	);
	const broken = new Set(found.filter(({type}) => type === 'budget-broken').map(({workload}) => workload));
	for (const each of touched) {
		const own = replacementDoubts(each, rehearsal, isAccepted);
		if (own.some((doubt) => !isAccepted(doubt)) || isCapped) {
			doubtful.set(each.workload, each);
		}

		doubts.push(...own, ...(broken.has(each.workload) ? [] : raceDoubts(each, rehearsal)));
		found.push(...damageTo(each, rehearsal));
	}

	doubts.push(...otherDoubts(rehearsal, touched, doubts));
	const harms = found.filter((harm) => {
		const each = doubtful.get(harm.workload);
		return !each || isCertain(harm, each, base.present);
	});
	for (const risk of checkReturns(rehearsal, touched)) {
		const harm: Harm = {...risk, type: 'other'};
		(risk.verdict === 'unknown' ? doubts : harms).push(harm);
	}

	return {endings, touched, harms, doubts};
}
