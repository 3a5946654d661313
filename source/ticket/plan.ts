import {steeringTaint} from '../api/node-pools.ts';
import {groupBy} from '../base/collections.ts';
import {isMessage, message, messageKey, type Sayable} from '../base/message.ts';
import type {Cluster, Identity} from '../cluster/cluster.ts';
import {baseAfter, baseOf, rehearse} from '../forecast/rehearse.ts';
import type {Watched} from '../forecast/types.ts';
import {worstFirst, worstOf} from '../forecast/verdict.ts';
import {baseOnceOver, type WaitingForecast} from '../forecast/waiting.ts';
import {defaultTimeout} from '../maintenance/plan-run.ts';
import type {RollOptions} from '../maintenance/progress.ts';
import type {Plan} from '../plan/plan.ts';
import {drainUnder, stageAfter, steeredFor, tryWave, waveDrainOf, type Stage} from '../plan/search.ts';
import {awaitedOn, isJobPod} from '../state/awaited.ts';
import {commandOn, lossesOf} from './back-out.ts';
import {Schedule} from './schedule.ts';
import type {BackOut, Change, Objection, TicketOptions} from './types.ts';

export type PlanTerms = Watched &
	Pick<RollOptions, 'soak' | 'waitLimit' | 'timeout'> &
	Pick<TicketOptions, 'nodeTime'> & {
		/** As they will run: a roll splits some of the plan's. */
		readonly waves: Plan['waves'];
		/** Known once the plan is being run. */
		readonly runId?: string;
		readonly underWay?: readonly string[];
	};

const waitLimitOf = ({waitLimit, timeout = Infinity}: PlanTerms) =>
	waitLimit ?? (timeout < Infinity ? timeout : defaultTimeout);

async function scheduleOf(cluster: Cluster, plan: Plan, terms: PlanTerms) {
	const {waves, signal, underWay, nodeTime = 0, soak = 0} = terms;
	const rules = {...plan, signal, underWay};
	const limit = waitLimitOf(terms);
	const course = new Schedule();
	let stage: Stage = {base: await baseOf(cluster, signal), toCome: new Set(waves.flat())};
	let hasWaits = false;
	// Pods land elsewhere once waves are split, and a later one may then have to wait or be split in turn.
	const doubts: Sayable[] = [];
	for (const [done, nodes] of waves.entries()) {
		terms.onProgress?.({phase: message('timing-waves'), done, total: waves.length});
		const base = await steeredFor(stage, nodes);
		const trial = await tryWave(base, nodes, rules);
		const {awaited, verdict, risks}: WaitingForecast = trial.forecast;
		doubts.push(...risks.map(({text}) => message('about-nodes', nodes, text)));
		const over = awaited ? await baseOnceOver(base, nodes, [...awaited.jobs, ...awaited.held], signal) : base;
		const drain = await rehearse(over, [waveDrainOf(nodes, drainUnder(rules))], {signal, seed: 1});
		stage = await stageAfter(stage, {...trial, after: baseAfter(drain)}, rules);
		// A Job may end at any moment. A pod that only asks to stay is there until the limit.
		const held = nodes.flatMap((node) => awaitedOn(base.settled.state, node));
		const likely = held.some((pod) => !isJobPod(pod)) ? limit : 0;
		const wait = {likely, slack: (awaited ?? held.length > 0) ? limit - likely : 0};
		hasWaits ||= wait.likely + wait.slack > 0;
		const work = nodeTime + soak;
		course.add({nodes, verdict: verdict === 'safe' ? undefined : verdict, drain, back: stage.base, wait, work});
	}

	return {course, hasWaits, doubts};
}

function backOutOf(identity: Identity, {drain}: Plan, {runId, waves}: PlanTerms): BackOut {
	// No cluster holds the run of a simulation.
	const run = identity.mode === 'live' ? runId : undefined;
	const undo = (...words: string[]) => commandOn(identity, 'kubedrill', 'undo', ...words);
	const untaint = commandOn(identity, 'kubectl', 'taint', 'nodes', '--all', `${steeringTaint.key}-`);
	return {
		steps: [
			{text: message('back-out-stop')},
			{text: message('back-out-undo', run), commands: [undo('--list'), undo('--run', run ?? 'RUN')]},
			...(waves.length > 1 ? [{text: message('back-out-taint'), commands: [untaint]}] : []),
		],
		irreversible: [message('lost-work'), ...lossesOf(drain)],
	};
}

/** A saved plan has its reasons as plain text, and those stay whole. */
function withoutCause(reason: Sayable): Pick<Objection, 'text' | 'cause'> {
	const [text = reason, cause] = isMessage(reason) && reason.code === 'risk-with-cause' ? reason.facts : [];
	return {text: text as Sayable, cause: cause as string | undefined};
}

/** Each reason once, with all the nodes that it keeps out. */
function objectionsTo({blocked}: Plan): Objection[] {
	const all = blocked.flatMap(({name, verdict, reason, reasons = [reason]}) =>
		reasons.map((text) => ({name, verdict, ...withoutCause(text)})),
	);
	return [...groupBy(all, ({text}) => messageKey(text)).values()]
		.map((same) => ({...same[0]!, verdict: worstOf(same), nodes: same.map(({name}) => name)}))
		.toSorted(worstFirst);
}

/** Rehearses a plan's waves once more, to put them and their pods on one time axis. */
export async function changeOfPlan(cluster: Cluster, plan: Plan, terms: PlanTerms): Promise<Change> {
	const {waves, soak} = terms;
	const {course, hasWaits, doubts} = await scheduleOf(cluster, plan, terms);
	const objections = objectionsTo(plan);
	return {
		kind: 'plan',
		// A node that is left out is no go, even if it would be safe alone.
		verdict: plan.blocked.length > 0 && worstOf(plan.blocked) === 'safe' ? 'unknown' : worstOf(plan.blocked),
		objections,
		accepted: plan.accepted,
		cautions: [...doubts, ...plan.warnings],
		course,
		leftOut: plan.blocked.length,
		assumptions: [
			message('window-of-plan'),
			...(waves.length > plan.waves.length ? [message('window-with-ramp', plan.waves.length, waves.length)] : []),
			...(soak ? [message('window-with-soak', soak)] : []),
			...(hasWaits ? [message('window-with-waits', waitLimitOf(terms))] : []),
		],
		backOut: backOutOf(cluster.identity, plan, terms),
	};
}
