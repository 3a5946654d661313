import {partition, uniqBy} from 'es-toolkit';
import type {Cluster} from '../cluster/cluster.ts';
import {memoize} from '../base/memo.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import type {Pod} from '../api/records.ts';
import {compareText} from '../base/text.ts';
import type {Action} from '../operations/action.ts';
import {problemKey} from './causes.ts';
import {endingsOf, type PodOutcome} from './fates.ts';
import {judge} from './judge.ts';
import {baseAfter, baseOf, rehearse, type Base, type Rehearsal} from './rehearse.ts';
import {extraTriesFor} from './ties.ts';
import {touchedBy, type Touched} from './touched.ts';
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

type Trial = Pick<Forecast, 'verdict' | 'risks' | 'excused'> & {
	readonly rehearsal: Rehearsal;
	readonly endings: readonly PodOutcome[];
	readonly touched: readonly Touched[];
};

const hasAutoscaler = memoize((pods: readonly Pod[]) =>
	pods.some(({name}) => /cluster-autoscaler|karpenter/.test(name)),
);
const autoscaledLabel = /^(karpenter\.sh\/|cloud\.google\.com\/gke-nodepool|kubernetes\.azure\.com\/agentpool)/;

function notesOf({risks, rehearsal}: Trial): Message[] {
	const {present} = rehearsal.base;
	const mayGrow = () =>
		hasAutoscaler(present.all('Pod')) ||
		present.nodes().some(({labels}) => Object.keys(labels).some((key) => autoscaledLabel.test(key)));
	return risks.some(({cause}) => cause === 'no-room' || cause === 'placement-rules') && mayGrow()
		? [message('autoscaler-may-help')]
		: [];
}

function report(trial: Trial): Forecast {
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
		workloads: touched.map(({endings, agentsOut, ...readiness}) => readiness),
		unknown: uniqBy(unknown, messageKey),
		risks,
		excused,
		notes: notesOf(trial),
		seconds: rehearsal.seconds,
	};
}

/** Two orders that end differently prove only as much as the better, and show what the worse would be like. */
function reconcile(first: Trial, other: Trial): Trial {
	const [worse, better] = worstFirst(first, other) < 0 ? [first, other] : [other, first];
	const sure = new Set(better.risks.map((risk) => `${risk.verdict} ${problemKey(risk)}`));
	const isSure = (risk: Risk) => risk.verdict === 'unknown' || sure.has(`${risk.verdict} ${problemKey(risk)}`);
	const chancy = worse.risks
		.filter((risk) => !isSure(risk))
		.map((risk) => ({...risk, verdict: 'unknown' as const, text: message('in-some-orders', risk.text)}));
	return {
		...worse,
		verdict: better.verdict === 'safe' ? 'unknown' : better.verdict,
		risks: [...better.risks, ...chancy],
	};
}

const never = () => false;

/** The verdict and its risks, for a caller that has no use for the rest of a forecast. */
export async function trialOn(
	base: Base,
	actions: readonly Action[],
	{signal, isExcused = never, isAccepted = never, isHasty}: ForecastOptions = {},
): Promise<Trial> {
	async function attempt(seed: number): Promise<Trial> {
		const rehearsal = await rehearse(base, actions, {seed, signal});
		const endings = endingsOf(rehearsal);
		const touched = touchedBy(rehearsal, endings);
		const found = judge(rehearsal, touched, isAccepted);
		const [excused, risks] = partition(found, (risk) => isExcused(risk) || isAccepted(risk));
		return {rehearsal, endings, touched, risks: risks.toSorted(worstFirst), excused, verdict: worstOf(risks)};
	}

	const first = await attempt(1);
	const tries = isHasty && first.verdict !== 'safe' ? 0 : extraTriesFor(first.rehearsal, first.risks);
	let trial = first;
	for (let seed = 2; seed <= tries + 1 && trial.verdict !== 'unknown'; seed++) {
		const other = await attempt(seed);
		const isNews = trial.verdict === 'safe' ? other.verdict !== 'safe' : worstFirst(trial, other) < 0;
		trial = isNews ? reconcile(trial, other) : trial;
	}

	return trial;
}

/** A forecast, and the cluster as it would be afterwards. */
export async function forecastOn(
	base: Base,
	actions: readonly Action[],
	options?: ForecastOptions,
): Promise<{forecast: Forecast; after: Base}> {
	const trial = await trialOn(base, actions, options);
	return {forecast: report(trial), after: baseAfter(trial.rehearsal)};
}

/** What the actions would do: they are performed on a simulated copy, and the cluster itself is left alone. */
export async function forecast(
	cluster: Cluster,
	actions: readonly Action[],
	options: ForecastOptions = {},
): Promise<Forecast> {
	const result = await forecastOn(await baseOf(cluster, options.signal), actions, options);
	return result.forecast;
}
