import {unique} from '../base/collections.ts';
import {message, messageKey, type Message} from '../base/message.ts';
import {isFinished} from '../api/pods.ts';
import {formatSelector, matches} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {causes, problemKey} from '../forecast/causes.ts';
import type {Fix, Risk, Verdict} from '../forecast/types.ts';
import {worstFirst} from '../forecast/verdict.ts';
import {ranked} from './ranking.ts';

/** One problem of one workload, with every place where it shows. */
export type Finding = Pick<Risk, 'cause' | 'workload' | 'budgets' | 'text'> & {
	/** `safe` for what is only worth a look. */
	readonly verdict: Verdict;
	/** The nodes whose drain shows it, and the zones whose loss does. */
	readonly nodes: readonly string[];
	readonly zones: readonly string[];
	/** Why the usual fix does not suit, and what a node autoscaler would do. */
	readonly notes?: readonly Message[];
	/** Undefined where none was looked for. */
	readonly fixes?: readonly Fix[];
};

export type Assessed = {readonly name: string; readonly verdict: Verdict; readonly risks: readonly Risk[]};

/** Worst first. */
export function findingsOf(
	state: ClusterState,
	nodes: readonly Assessed[],
	zones: readonly Assessed[] = [],
): Finding[] {
	const findings = new Map<string, Finding & {nodes: string[]; zones: string[]}>();
	for (const scope of ['nodes', 'zones'] as const) {
		for (const {name, risk} of {nodes, zones}[scope].flatMap(({name, risks}) => risks.map((risk) => ({name, risk})))) {
			const {cause, verdict, workload, text} = risk;
			// What cures a drain need not cure the loss of a zone, so those are two findings.
			const key = `${workload ? problemKey(risk) : messageKey(text)} ${causes[cause].isInherent ? '' : scope}`;
			const known = findings.get(key) ?? {cause, verdict, workload, budgets: [], text, nodes: [], zones: []};
			if (known[scope].at(-1) !== name) {
				known[scope].push(name);
			}

			const budgets = unique([...known.budgets, ...risk.budgets]);
			findings.set(key, {...known, budgets, ...(worstFirst(risk, known) < 0 && {verdict, text})});
		}
	}

	return ranked(state, [...findings.values()]);
}

/** No forecast shows these: they protect nothing, so they stop nothing. */
export function unmatchedBudgets(state: ClusterState): Finding[] {
	return state
		.all('PodDisruptionBudget')
		.filter(({namespace, spec}) => state.podsMatching(namespace, spec.selector).every((pod) => isFinished(pod)))
		.map(({key, namespace, spec: {selector}}) => {
			const idle = [...state.inNamespace('Deployment', namespace), ...state.inNamespace('StatefulSet', namespace)].find(
				({spec}) => matches(selector, spec.template.metadata.labels),
			);
			const text = idle
				? message('budget-idle', key, idle.kind, idle.name)
				: message('budget-unmatched', key, selector && formatSelector(selector));
			const cause = 'unmatched-budget';
			return {cause, verdict: 'safe', workload: '', budgets: [key], text, nodes: [], zones: [], fixes: []};
		});
}
