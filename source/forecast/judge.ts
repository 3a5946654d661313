import {checkBlockages} from './checks/blockages.ts';
import {checkBudgets} from './checks/budgets.ts';
import {checkClaims} from './checks/claims.ts';
import {checkControlPlane} from './checks/control-plane.ts';
import {checkRaces} from './checks/races.ts';
import {checkReturns} from './checks/returns.ts';
import {checkView} from './checks/view.ts';
import {checkWorkloads} from './checks/workloads.ts';
import {otherDoubts, replacementDoubts} from './doubts.ts';
import type {Rehearsal} from './rehearse.ts';
import type {Touched} from './touched.ts';
import type {Risk, RiskTest} from './types.ts';

const checks = [
	checkBlockages,
	checkBudgets,
	checkControlPlane,
	checkClaims,
	checkWorkloads,
	checkView,
	checkRaces,
	checkReturns,
];

/** Every risk of a rehearsal, less the harm that rests on an assumption which is in doubt and not accepted. */
export function judge(rehearsal: Rehearsal, touched: readonly Touched[], isAccepted: RiskTest): Risk[] {
	const found = checks.flatMap((check) => check(rehearsal, touched));
	const doubts = touched.flatMap((each) => replacementDoubts(each, rehearsal, isAccepted));
	const doubtful = new Set(doubts.filter((doubt) => !isAccepted(doubt)).map(({workload}) => workload));
	const isRestless = found.some((risk) => risk.text.code === 'never-rests' && !isAccepted(risk));
	const known = [...found.filter(({verdict}) => verdict === 'unknown'), ...doubts];
	return [
		...found.filter(({isAssumed, workload}) => !isAssumed || !(isRestless || doubtful.has(workload))),
		...doubts,
		...otherDoubts(rehearsal, touched, known, isAccepted),
	];
}
