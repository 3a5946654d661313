import {partition, uniqBy} from 'es-toolkit';
import type {Cluster} from '../cluster/cluster.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import {isWorthMissing} from '../api/kinds.ts';
import {isActive} from '../api/pods.ts';
import {troubleOf} from '../api/trouble.ts';
import {describeUnready} from '../state/unready.ts';
import {compareText} from '../base/text.ts';
import type {Action} from '../operations/action.ts';
import {problemKey} from './causes.ts';
import {localTrafficNotes} from './checks/local-traffic.ts';
import {secondsAtZeroOf, timeSourcesOf, underWayNotes} from './durations.ts';
import {endingsOf} from './fates.ts';
import {growthNotes} from './growth/index.ts';
import {judge} from './judge.ts';
import {baseAfter, baseFor, nodesOf, rehearse, type Base, type Rehearsal} from './rehearse.ts';
import {surgeNotes} from './surges.ts';
import {extraTriesFor} from './ties.ts';
import {touchedBy} from './touched.ts';
import type {Forecast, Risk, RiskTest} from './types.ts';
import {worstFirst, worstOf} from './verdict.ts';

export type ForecastOptions = {
	readonly signal?: AbortSignal;
	/** Risks that are not to count: another team's, say. */
	readonly isExcused?: RiskTest;
	/** As those, but to accept a doubt is to take the model at its word: the harm that it then finds counts. */
	readonly isAccepted?: RiskTest;
	/** The caller only wants to know whether it is safe, so one bad order is enough. */
	readonly isHasty?: boolean;
};

const never = () => false;

export function weigh(rehearsal: Rehearsal, {isExcused = never, isAccepted = never}: ForecastOptions) {
	const endings = endingsOf(rehearsal);
	const touched = touchedBy(rehearsal, endings);
	const found = judge(rehearsal, touched, isAccepted);
	const [excused, risks] = partition(found, (risk) => isExcused(risk) || isAccepted(risk));
	return {rehearsal, endings, touched, risks: risks.toSorted(worstFirst), excused, verdict: worstOf(risks)};
}

export type Trial = ReturnType<typeof weigh>;

const attempt = async (base: Base, actions: readonly Action[], seed: number, options: ForecastOptions) =>
	weigh(await rehearse(base, actions, {seed, signal: options.signal}), options);

const mostFailing = 5;

/** What is wrong before anything is done: a node to drain is down, or a workload that is touched has a failing pod. */
function failureNotes({touched, rehearsal: {base, actions}}: Trial): Message[] {
	const {state} = base.settled;
	const drained = nodesOf(actions.filter(({type}) => type === 'drain'));
	const down = drained.filter((name) => state.get('Node', name)?.ready !== 'True');
	const failing = touched.flatMap(
		({workload}) => state.podsOf(workload).find((pod) => isActive(pod) && troubleOf(pod)) ?? [],
	);
	return [
		...down.map((name) => message('node-is-down', name)),
		...failing.slice(0, mostFailing).map((pod) => describeUnready(state, pod)),
	].map((clause) => message('already-failing', clause));
}

function notesOf(trial: Trial): Message[] {
	const {risks, rehearsal} = trial;
	const {present} = rehearsal.base;
	const unchecked = [...present.gaps.keys()].filter((kind) => isWorthMissing(kind));
	return [
		...surgeNotes(rehearsal),
		...failureNotes(trial),
		...growthNotes(present, rehearsal.cluster.state, risks),
		...localTrafficNotes(rehearsal, trial.touched),
		...underWayNotes(rehearsal),
		...(unchecked.length > 0 ? [message('kinds-not-checked', unchecked)] : []),
	];
}

export function report(trial: Trial): Forecast {
	const {verdict, risks, excused, endings, touched, rehearsal} = trial;
	const pods = endings.map(({pod, fate, reason, move, successor}) => ({
		pod: pod.key,
		workload: pod.workload,
		from: successor === pod ? undefined : (move?.from ?? pod.node),
		fate,
		to: fate === 'moved' ? successor?.node : undefined,
		reason,
	}));
	const unknown = risks.filter((risk) => risk.verdict === 'unknown').map(({text}) => text);
	return {
		verdict,
		pods: pods.toSorted((a, b) => compareText(a.pod, b.pod)),
		workloads: touched.map(({endings, agentsOut, ...readiness}) => ({
			...readiness,
			secondsAtZero: secondsAtZeroOf(rehearsal, readiness.workload),
		})),
		unknown: uniqBy(unknown, messageKey),
		risks,
		excused,
		notes: notesOf(trial),
		seconds: rehearsal.seconds,
		times: timeSourcesOf(rehearsal),
	};
}

/** Two orders that end differently prove only as much as the better, and show what the worse would be like. */
function reconcile(first: Trial, other: Trial): Trial {
	const [worse, better] = worstFirst(first, other) < 0 ? [first, other] : [other, first];
	const keyOf = (risk: Risk) => `${risk.verdict} ${problemKey(risk)}`;
	const sure = new Set(better.risks.map((risk) => keyOf(risk)));
	const chancy = worse.risks
		.filter((risk) => risk.verdict !== 'unknown' && !sure.has(keyOf(risk)))
		.map((risk) => ({...risk, verdict: 'unknown' as const, text: message('in-some-orders', risk.text)}));
	const verdict = better.verdict === 'safe' ? 'unknown' : better.verdict;
	return {...worse, verdict, risks: [...better.risks, ...chancy]};
}

/** The verdict and its risks, for a caller that has no use for the rest of a forecast. */
export async function trialOn(base: Base, actions: readonly Action[], options: ForecastOptions = {}): Promise<Trial> {
	let trial = await attempt(base, actions, 1, options);
	const tries = options.isHasty && trial.verdict !== 'safe' ? 0 : extraTriesFor(trial.rehearsal, trial.risks);
	for (let seed = 2; seed <= tries + 1 && trial.verdict !== 'unknown'; seed++) {
		const other = await attempt(base, actions, seed, options);
		const isNews = trial.verdict === 'safe' ? other.verdict !== 'safe' : worstFirst(trial, other) < 0;
		trial = isNews ? reconcile(trial, other) : trial;
	}

	return trial;
}

/** A forecast, and the cluster as it would be afterwards. */
export async function forecastOn(base: Base, actions: readonly Action[], options?: ForecastOptions) {
	const trial = await trialOn(base, actions, options);
	return {forecast: report(trial), after: baseAfter(trial.rehearsal)};
}

/** What the actions would do: they are performed on a simulated copy, and the cluster itself is left alone. */
export const forecast = async (cluster: Cluster, actions: readonly Action[], options?: ForecastOptions) =>
	report(await trialOn(await baseFor(cluster, actions, options?.signal), actions, options));
