import type {Cluster} from '../cluster/cluster.ts';
import {groupBy, unique} from '../model/collections.ts';
import {memoize} from '../model/memo.ts';
import type {Pod} from '../model/records.ts';
import {compareText} from '../model/text.ts';
import type {Action} from '../operations/action.ts';
import {judge, type Judgement} from './judge.ts';
import {baseAfter, baseOf, rehearse, type Base, type Rehearsal} from './rehearse.ts';
import {extraTriesFor} from './ties.ts';
import type {Forecast, Risk} from './types.ts';
import {verdicts, worstFirst, worstOf} from './verdict.ts';

export type ForecastOptions = {
	readonly signal?: AbortSignal;
	/** Risks that are not to count: those a user accepted, or another team's. */
	readonly isExcused?: (risk: Risk) => boolean;
};

type Trial = Judgement & Pick<Forecast, 'verdict' | 'risks' | 'excused'> & {readonly rehearsal: Rehearsal};

const hasAutoscaler = memoize((pods: readonly Pod[]) => pods.some(({name}) => /cluster-autoscaler|karpenter/.test(name)));
const autoscaledLabel = /^(karpenter\.sh\/|cloud\.google\.com\/gke-nodepool|kubernetes\.azure\.com\/agentpool)/;

function notesOf({risks, rehearsal}: Trial): string[] {
	const {present} = rehearsal.base;
	const mayGrow = () =>
		hasAutoscaler(present.all('Pod')) ||
		present.nodes().some(({labels}) => Object.keys(labels).some(key => autoscaledLabel.test(key)));
	return risks.some(({cause}) => cause === 'no-room' || cause === 'placement-rules') && mayGrow()
		? ['A node autoscaler may add the missing room. The forecast counts only the nodes that exist.']
		: [];
}

function report(trial: Trial): Forecast {
	const {verdict, risks, excused, endings, touched, harms, rehearsal} = trial;
	const pods = endings.map(({pod, fate, reason, move, successor}) => ({
		pod: pod.key,
		workload: pod.workload,
		from: successor === pod ? undefined : (move?.from ?? pod.node),
		fate,
		to: fate === 'moved' ? successor?.node : undefined,
		reason,
	}));
	const excuses = new Set(excused);
	return {
		verdict,
		pods: pods.sort((a, b) => compareText(a.pod, b.pod)),
		workloads: touched.map(({endings, agentsOut, ...readiness}) => readiness),
		harms: harms.filter(harm => !excuses.has(harm)),
		unknown: unique(risks.filter(risk => risk.verdict === 'unknown').map(({text}) => text)),
		risks,
		excused,
		notes: notesOf(trial),
		seconds: rehearsal.seconds,
	};
}

/** Trials that disagree prove only as much as the best of them, and show what the worst would be like. */
function reconcile(trials: readonly Trial[], first: Trial): Trial {
	const sorted = trials.toSorted(worstFirst);
	const [worst = first, best = first] = [sorted[0], sorted.at(-1)];
	if (worst.verdict === best.verdict) {
		return first;
	}

	const bad = trials.filter(({verdict}) => verdict === worst.verdict).length;
	const odds = `in ${bad} of ${trials.length} orders that the scheduler could take`;
	const isSure = (risk: Risk) => verdicts.indexOf(risk.verdict) >= verdicts.indexOf(best.verdict);
	const risks = worst.risks.map(risk =>
		isSure(risk) || risk.verdict === 'unknown' ? risk : {...risk, verdict: 'unknown' as const, text: `It depends on chance. ${risk.text} (${odds})`},
	);
	const sure = best.risks.filter(risk => !risks.some(({text}) => text === risk.text) && risk.verdict !== 'unknown');
	const all = [...risks, ...sure].sort(worstFirst);
	return {...worst, risks: all, verdict: worstOf(all)};
}

/** A forecast, and the cluster as it would be afterwards. */
export async function forecastOn(
	base: Base,
	actions: readonly Action[],
	{signal, isExcused}: ForecastOptions = {},
): Promise<{forecast: Forecast; after: Base}> {
	async function attempt(seed: number): Promise<Trial> {
		const rehearsal = await rehearse(base, actions, {seed, signal});
		const judgement = judge(rehearsal);
		const groups = groupBy([...judgement.harms, ...judgement.doubts], risk => isExcused?.(risk) ?? false);
		const risks = (groups.get(false) ?? []).sort(worstFirst);
		return {...judgement, rehearsal, risks, excused: groups.get(true) ?? [], verdict: worstOf(risks)};
	}

	const first = await attempt(1);
	const trials = [first];
	for (let left = extraTriesFor(first.rehearsal, first.risks); left > 0; left--) {
		trials.push(await attempt(trials.length + 1));
	}

	const trial = reconcile(trials, first);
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
