import {sumBy} from 'es-toolkit';
import type {Cluster} from '../cluster/cluster.ts';
import {isInNamespaces} from '../api/kinds.ts';
import {memoize} from '../base/memo.ts';
import {message, type Message} from '../base/message.ts';
import type {Action, DrainOptions} from '../operations/action.ts';
import {isWaivedBy, problemKey} from '../forecast/causes.ts';
import {trialOn, type ForecastOptions} from '../forecast/forecast.ts';
import {growthFor, isAboutPlace} from '../forecast/growth/index.ts';
import {baseOf, type Base} from '../forecast/rehearse.ts';
import type {Risk, Verdict, Watched} from '../forecast/types.ts';
import {worstOf} from '../forecast/verdict.ts';
import {zonesOf} from '../forecast/zones.ts';
import {fixesForTrials} from './fixes/index.ts';
import {hasRemedy, limitsOn} from './fixes/candidates.ts';
import {findingsOf, unmatchedBudgets, type Assessed, type Finding} from './findings.ts';
import {isKnockOn} from './ranking.ts';

export type AuditOptions = Watched &
	Pick<ForecastOptions, 'isAccepted'> & {
		readonly drain?: DrainOptions;
		/** Count only what happens to the workloads in these. */
		readonly namespaces?: readonly string[];
		/** Called as each node's verdict comes in. */
		readonly onNode?: (node: Assessed) => void;
		/** Called with the first finding, and now and then with all those so far. They have no notes or fixes yet. */
		readonly onFindings?: (findings: readonly Finding[]) => void;
	};

export type Audit = {
	readonly verdict: Verdict;
	readonly nodes: readonly Assessed[];
	readonly zones: readonly Assessed[];
	readonly findings: readonly Finding[];
};

export function drainOf(nodes: readonly string[], options?: DrainOptions): Action {
	return {type: 'drain', nodes, options: {...options, ignoreDaemonsets: true}};
}

const isElsewhere = (key: string, namespaces?: readonly string[]) => key !== '' && !isInNamespaces(key, namespaces);

const forecastOptionsOf = ({signal, namespaces, drain, isAccepted}: AuditOptions = {}) => ({
	signal,
	isAccepted,
	isExcused: (risk: Risk) => isElsewhere(risk.workload, namespaces) || isWaivedBy(drain)(risk),
});

const waivers = {force: true, deleteEmptydirData: true};

/** What a node autoscaler would do, by problem: worked out where each first shows, as its finding's text is. */
type Outlooks = Map<string, Message | undefined>;

function noteGrowth(outlooks: Outlooks, {risks, rehearsal}: Awaited<ReturnType<typeof trialOn>>): void {
	for (const risk of risks) {
		if (isAboutPlace(risk) && !outlooks.has(problemKey(risk))) {
			outlooks.set(problemKey(risk), growthFor(rehearsal.cluster.state, risk.workload));
		}
	}
}

/** One refused pod keeps all the others on the node, which would hide what their eviction runs into. */
async function assessDrain(base: Base, name: string, options: AuditOptions, outlooks: Outlooks): Promise<Assessed> {
	const attempt = async (drain?: DrainOptions) => trialOn(base, [drainOf([name], drain)], forecastOptionsOf(options));
	const first = await attempt(options.drain);
	const isRefused = [...first.risks, ...first.excused].some(({text}) => text.code === 'drain-would-refuse');
	const waived = isRefused ? await attempt({...options.drain, ...waivers}) : undefined;
	noteGrowth(outlooks, waived ?? first);
	const known = new Set(first.risks.map((risk) => problemKey(risk)));
	const risks = [...first.risks, ...(waived?.risks.filter((risk) => !known.has(problemKey(risk))) ?? [])];
	return {name, verdict: worstOf(risks), risks};
}

/** Every node's drain and every zone's loss, each forecast alone. The findings have no fixes yet. */
export async function auditOn(base: Base, options: AuditOptions = {}): Promise<Audit> {
	const {state} = base.settled;
	const outlooks: Record<'nodes' | 'zones', Outlooks> = {nodes: new Map(), zones: new Map()};
	const nodes: Assessed[] = [];
	let found: readonly Finding[] = [];
	const troubled: Assessed[] = [];
	for (const {name} of state.nodes()) {
		options.onProgress?.({phase: message('draining-nodes'), done: nodes.length, total: state.count('Node'), found});
		const node = await assessDrain(base, name, options, outlooks.nodes);
		nodes.push(node);
		options.onNode?.(node);
		// Ranking them anew for each node would take longer than finding them.
		if (
			node.risks.length > 0 &&
			Number.isInteger(Math.log2(troubled.push(node))) &&
			(options.onProgress ?? options.onFindings)
		) {
			found = findingsOf(state, troubled);
			options.onFindings?.(found);
		}
	}

	const zones: Assessed[] = [];
	const members = zonesOf(state.nodes());
	for (const [name, own] of members) {
		options.onProgress?.({phase: message('losing-zones'), done: zones.length, total: members.size, found});
		const trial = await trialOn(base, [{type: 'outage', nodes: own}], forecastOptionsOf(options));
		noteGrowth(outlooks.zones, trial);
		zones.push({name, verdict: trial.verdict, risks: trial.risks});
	}

	const unmatched = unmatchedBudgets(state).filter(({budgets: [key = '']}) => !isElsewhere(key, options.namespaces));
	const findings = findingsOf(state, nodes, zones).map((finding) => {
		const growth = outlooks[scopeOf(finding)].get(problemKey(finding));
		return {...finding, notes: [...(isKnockOn(finding) ? [] : limitsOn(state, finding)), ...(growth ? [growth] : [])]};
	});
	return {verdict: worstOf([...nodes, ...zones]), nodes, zones, findings: [...findings, ...unmatched]};
}

function trialsOf(base: Base, {nodes, zones}: Finding, drain?: DrainOptions): Action[][] {
	const members = zonesOf(base.settled.state.nodes());
	return nodes.length > 0
		? nodes.map((node) => [drainOf([node], {...drain, ...waivers})])
		: zones.map((zone) => [{type: 'outage', nodes: members.get(zone) ?? []}]);
}

const scopeOf = (finding: Finding) => (finding.nodes.length > 0 ? 'nodes' : 'zones');

const problemsIn = memoize((findings: readonly Finding[]) => {
	const keysIn = (scope: 'nodes' | 'zones') =>
		new Set(findings.filter((finding) => finding[scope].length > 0).map((finding) => problemKey(finding)));
	return {nodes: keysIn('nodes'), zones: keysIn('zones')};
});

/** Proven fixes for one of an audit's findings. */
export async function fixesForFinding(base: Base, finding: Finding, all: readonly Finding[], options?: AuditOptions) {
	if (isKnockOn(finding)) {
		return [];
	}

	const known = problemsIn(all)[scopeOf(finding)];
	return fixesForTrials(base, finding, trialsOf(base, finding, options?.drain), {
		...forecastOptionsOf(options),
		known,
		shown: options?.drain ?? {},
	});
}

/** Proofs are forecasts too. These many pods' worth take a second or two, and cover all of a small cluster. */
const mostPodsInProofs = {nodes: 4000, zones: 1000};

const fewPods = 300;

/** Adds fixes, worst finding first, for as long as that stays quick. */
export async function withFixes(base: Base, findings: readonly Finding[], options: AuditOptions): Promise<Finding[]> {
	const {state} = base.settled;
	const left = {...mostPodsInProofs, ...(state.count('Pod') <= fewPods && {zones: mostPodsInProofs.nodes})};
	const podsOn = (nodes: readonly string[]) => sumBy(nodes, (node) => state.podsOn(node).length);
	const podsIn = new Map([...zonesOf(state.nodes())].map(([zone, nodes]) => [zone, podsOn(nodes)]));
	const fixed: Finding[] = [];
	for (const finding of findings) {
		options.onProgress?.({
			phase: message('proving-fixes'),
			done: fixed.length,
			total: findings.length,
			found: findings,
		});
		const scope = scopeOf(finding);
		const leastCost = scope === 'nodes' ? podsOn(finding.nodes) : sumBy(finding.zones, (zone) => podsIn.get(zone) ?? 0);
		const start = base.work.pods;
		const isAffordable = leastCost <= left[scope] || !hasRemedy(finding.cause);
		fixed.push(isAffordable ? {...finding, fixes: await fixesForFinding(base, finding, findings, options)} : finding);
		left[scope] -= base.work.pods - start;
	}

	return fixed;
}

/** Forecasts every node's drain and every zone's loss, and proves fixes for what it finds. */
export async function audit(cluster: Cluster, options: AuditOptions = {}): Promise<Audit> {
	const base = await baseOf(cluster, options.signal);
	const result = await auditOn(base, options);
	return {...result, findings: await withFixes(base, result.findings, options)};
}
