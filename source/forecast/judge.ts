// Weighs what the checks find against what the model cannot know, which casts doubt on other risks.
import {uniqBy} from 'es-toolkit';
import {isKnownOperator, traitsOf} from '../api/owners.ts';
import {isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {message, messageKey, type Code} from '../base/message.ts';
import {doubtsOf, type Doubt} from '../placement/unknowns.ts';
import {controllerOf} from '../state/workloads.ts';
import {checkBlockages} from './checks/blockages.ts';
import {unknown} from './checks/check.ts';
import {checkControlPlane} from './checks/control-plane.ts';
import {checkRaces} from './checks/races.ts';
import {checkReturns} from './checks/returns.ts';
import {checkView} from './checks/view.ts';
import {checkBudgets, checkClaims, checkWorkloads} from './checks/workloads.ts';
import {reconsider} from './operated.ts';
import type {Rehearsal} from './rehearse.ts';
import {about, podsIn, type Touched} from './touched.ts';
import type {Risk, RiskTest} from './types.ts';
import {checkNeeds} from './checks/needs.ts';
import {checkKnockOn} from './checks/knock-on.ts';
import {checkVolumes} from './checks/volumes.ts';
import {checkJobs} from './checks/jobs.ts';
import {checkOperators} from './checks/operators.ts';
import {checkTiming} from './checks/timing.ts';

const checks = [
	checkBlockages,
	checkBudgets,
	checkControlPlane,
	checkClaims,
	checkWorkloads,
	checkView,
	checkRaces,
	checkReturns,
	checkNeeds,
	checkKnockOn,
	checkVolumes,
	checkJobs,
	checkOperators,
	checkTiming,
];

const keyOf = ({text}: Doubt | Risk) => messageKey(text);
const unmodelled = ({text, isChance}: Doubt, concern: ReturnType<typeof about>) =>
	unknown([isChance ? 'chance' : 'unmodelled', message('model-doubt', text)], concern);

/** Whether a workload's pods are replaced at all and, once that is known or accepted, where they can go. */
function replacementDoubts({workload, endings}: Touched, {base, cluster}: Rehearsal, isAccepted: RiskTest): Risk[] {
	const disturbed = endings.filter(({fate}) => fate !== 'stays');
	const concern = about(workload, podsIn(disturbed));
	const isKnown = (pod: Pod) =>
		controllerOf(base.settled.state, pod) ?? controllerOf(cluster.state, pod) ?? isKnownOperator(pod.owner);
	const {owner, namespace} = podsIn(disturbed).find((pod) => pod.owner && !isMirror(pod) && !isKnown(pod)) ?? {};
	const doubts: Risk[] = [];
	if (owner) {
		const cause = traitsOf(owner).replaces === 'unknown' ? 'custom-controller' : 'incomplete-view';
		const code = cause === 'custom-controller' ? 'owner-unmodelled' : 'owner-missing';
		doubts.push(unknown([cause, message(code, owner.kind, `${namespace}/${owner.name}`)], concern));
	}

	const placed = doubts.every((doubt) => isAccepted(doubt)) ? disturbed.filter(({fate}) => fate !== 'blocked') : [];
	const met = placed.flatMap(({pod, successor}) => doubtsOf(cluster.state, successor ?? pod));
	return [...doubts, ...uniqBy(met, keyOf).map((doubt) => unmodelled(doubt, concern))];
}

const ownerDoubts = new Set<Code>(['custom-owner-assumed', 'unread-owner-assumed']);

/** What else the simulator met, leaving out what is said already, or was so before and concerns nothing touched. */
function otherDoubts({base, cluster}: Rehearsal, touched: readonly Touched[], known: Risk[], isAccepted: RiskTest) {
	return cluster.doubts.flatMap((doubt) => {
		const workload = touched.find((each) => each.workload === doubt.workload)?.workload ?? '';
		const risk = unmodelled(doubt, about(workload));
		// A doubt that is accepted hides nothing but itself.
		const hides = (other: Risk) =>
			other.workload === workload &&
			other.cause !== 'chance' &&
			(ownerDoubts.has(doubt.text.code) || !isAccepted(other));
		const isOld = workload
			? known.some((other) => hides(other))
			: base.alone.doubts.some((old) => keyOf(old) === keyOf(doubt));
		return isOld || known.some((other) => doubt.gap ?? keyOf(other) === keyOf(risk)) ? [] : risk;
	});
}

/** Every risk of a rehearsal, less the harm that rests on an assumption which is in doubt and not accepted. */
export function judge(rehearsal: Rehearsal, touched: readonly Touched[], isAccepted: RiskTest): Risk[] {
	const found = checks.flatMap((check) => check(rehearsal, touched)).flatMap((risk) => reconsider(risk, rehearsal));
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
