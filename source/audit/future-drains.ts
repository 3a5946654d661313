// What a change does to the drains that come after it: the same forecasts, on the cluster before and after.
import {isWorkloadKind, knownKind, workloadId} from '../api/kinds.ts';
import {isActive, isDaemon} from '../api/pods.ts';
import {unique} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {causes} from '../forecast/causes.ts';
import {forecastOn, trialOn} from '../forecast/forecast.ts';
import {baseFor, type Base} from '../forecast/rehearse.ts';
import type {Forecast, Risk, Verdict, Watched} from '../forecast/types.ts';
import {worstFirst, worstOf} from '../forecast/verdict.ts';
import type {Action} from '../operations/action.ts';
import type {ClusterState} from '../state/state.ts';
import {drainOf, fixesForFinding} from './audit.ts';
import {findingsOf, type Assessed, type Finding} from './findings.ts';
import {familyOf} from './gate/identity.ts';
import {isKnockOn} from './ranking.ts';

/** Actions, with the cluster before and after them. */
export type Change = {
	readonly actions: readonly Action[];
	readonly base: Base;
	readonly after: Base;
	readonly forecast: Forecast;
};

export type FutureDrains = {
	/** Of the findings: `safe` says that the change makes no drain worse. */
	readonly verdict: Verdict;
	/** Only what the change brings about. */
	readonly findings: readonly Finding[];
	/** The drains that were forecast after it. */
	readonly drains: readonly Assessed[];
	/** The line that must not be missed, if there are findings. */
	readonly warning?: Message;
	readonly notes: readonly Message[];
};

/** Pods moved in forecasts: all of a small cluster's nodes, and under a second's work in a large one. */
const mostPods = {drains: 600, proofs: 3000};
const mostFormerHosts = 10;

/** A drain that refuses one pod would hide what holds the others. */
const drain = {force: true, deleteEmptydirData: true};

/** These take no room and move no pod, so they bear on no drain but those of a budget's own pods. */
const inertKinds = new Set([undefined, 'PodDisruptionBudget', 'ConfigMap', 'Secret', 'Service', 'ServiceAccount']);

const objectsOf = (actions: readonly Action[]) =>
	actions.flatMap((action) => (action.type === 'apply' ? action.objects : []));

/** The workloads that the change names, moves, or puts under a budget or a namespace's rules. */
function workloadsOf({actions, after, forecast}: Change): string[] {
	const {state} = after.settled;
	const named = objectsOf(actions).flatMap(({kind, metadata: {namespace = '', name = ''}}) => {
		if (isWorkloadKind(kind) || kind === 'Pod') {
			return workloadId(namespace, kind, name);
		}

		const budget = kind === 'PodDisruptionBudget' && state.get(kind, `${namespace}/${name}`);
		const limited = kind === 'ResourceQuota' || kind === 'LimitRange' ? namespace : '';
		const ruled = kind === 'Namespace' ? name : limited;
		const pods = budget ? state.podsMatching(namespace, budget.spec.selector) : state.inNamespace('Pod', ruled);
		return pods.map(({workload}) => workload);
	});
	return unique([...named, ...forecast.workloads.map(({workload}) => workload)]);
}

const hostsOf = (state: ClusterState, workload: string) =>
	unique(state.podsOf(workload).flatMap((pod) => (isActive(pod) && !isDaemon(pod) ? (pod.node ?? []) : [])));

/** A node of each of those workloads, then their other nodes, then those that the change may leave short of room. */
function nodesFor(change: Change, workloads: readonly string[]) {
	const {state} = change.after.settled;
	const hosts = workloads.map((workload) => hostsOf(state, workload));
	const first = new Set<string>();
	for (const own of hosts.filter((each) => each.length > 0)) {
		first.add(own.find((node) => first.has(node)) ?? own[0]!);
	}

	const near = unique([...first, ...hosts.flat()]);
	const isInert = objectsOf(change.actions).every((object) => inertKinds.has(knownKind(object)));
	const rest = isInert ? [] : state.nodes().map(({name}) => name);
	const load = (node: string) => state.podsOn(node).length;
	return {first, near, all: unique([...near, ...rest.toSorted((a, b) => load(b) - load(a))])};
}

const refusals = new Set(['no-controller', 'not-replaced', 'pod-security', 'missing-reference']);

/** It stops the drain, or leaves a pod with nowhere to go. A single replica that moves does neither. */
const isObstacle = ({verdict, cause}: Risk) =>
	verdict === 'blocked' ||
	cause === 'operator' ||
	(verdict === 'degraded' && (causes[cause].isPlacement || refusals.has(cause)));

async function drained(base: Base, name: string, signal?: AbortSignal): Promise<Assessed> {
	const {verdict, risks} = await trialOn(base, [drainOf([name], drain)], {signal});
	return {name, verdict, risks};
}

/** Tells whether a finding was there before. A rollout moves pods, so it is looked for where they were. */
function pastOf({base}: Change, workloads: readonly string[], signal?: AbortSignal) {
	const {state} = base.settled;
	const seen = new Map<string, Assessed>();
	return async (finding: Finding) => {
		const hosts = hostsOf(state, finding.workload);
		const nodes = unique([...finding.nodes.filter((node) => hosts.includes(node)), ...hosts]);
		// Which bystander suffers from an old lack of room, or an old harm to the cluster, is chance.
		const isAnyone = !workloads.includes(finding.workload) && (finding.cause === 'no-room' || isKnockOn(finding));
		const isSame = (risk: Risk) =>
			(isAnyone || risk.workload === finding.workload) &&
			familyOf(risk.cause) === familyOf(finding.cause) &&
			worstFirst(finding, risk) >= 0;
		const places = finding.workload ? nodes : finding.nodes.filter((node) => state.get('Node', node));
		for (const node of places.slice(0, mostFormerHosts)) {
			const before = seen.get(node) ?? (await drained(base, node, signal));
			seen.set(node, before);
			if (before.risks.some((risk) => isSame(risk))) {
				return true;
			}
		}

		return false;
	};
}

function warningOf(findings: readonly Finding[]): Message | undefined {
	const verdict = worstOf(findings);
	const worst = findings.filter((finding) => finding.verdict === verdict);
	const code = (
		{blocked: 'blocks-future-drains', degraded: 'strands-future-drains', unknown: 'may-block-future-drains'} as const
	)[verdict as Risk['verdict']];
	return (
		code &&
		message(
			code,
			unique(worst.flatMap(({nodes}) => nodes)).toSorted(compareText),
			unique(worst.map(({cause}) => cause)),
		)
	);
}

/** The drains that a change newly blocks. Its findings have no fixes yet. */
export async function futureDrainsOf(change: Change, {signal, onProgress}: Watched = {}): Promise<FutureDrains> {
	const {after} = change;
	const {state} = after.settled;
	const workloads = workloadsOf(change);
	const {first, near, all} = nodesFor(change, workloads);
	const drains: Assessed[] = [];
	let left = mostPods.drains;
	for (const node of all) {
		if (left > 0 || first.has(node)) {
			onProgress?.({phase: message('forecasting-future-drains'), done: drains.length, total: all.length});
			drains.push(await drained(after, node, signal));
			left -= Math.max(1, state.podsOn(node).length);
		}
	}

	const obstacles = drains
		.map((each) => ({...each, risks: each.risks.filter((risk) => isObstacle(risk))}))
		.toSorted((a, b) => compareText(a.name, b.name));
	const isOld = pastOf(change, workloads, signal);
	const findings: Finding[] = [];
	for (const finding of findingsOf(state, obstacles)) {
		if (!(await isOld(finding))) {
			findings.push(finding);
		}
	}

	const notes = drains.length < near.length ? [message('future-drains-sampled', drains.length, near.length)] : [];
	return {verdict: worstOf(findings), findings, drains, warning: warningOf(findings), notes};
}

/** Adds fixes that were proven on the cluster after the change, worst finding first, while that stays quick. */
export async function withFutureFixes(
	{base, after}: Change,
	future: FutureDrains,
	{signal}: Watched,
): Promise<FutureDrains> {
	// A fix may bring back what the drain ran into before the change.
	const drains = [...future.drains];
	const nodes = unique(future.findings.flatMap((finding) => finding.nodes));
	for (const node of nodes.filter((name) => base.settled.state.get('Node', name))) {
		drains.push(await drained(base, node, signal));
	}

	const known = findingsOf(after.settled.state, drains);
	const limit = after.work.pods + mostPods.proofs;
	const findings: Finding[] = [];
	for (const finding of future.findings) {
		const fixes = after.work.pods < limit ? await fixesForFinding(after, finding, known, {signal}) : undefined;
		findings.push({...finding, fixes});
	}

	return {...future, findings};
}

/** The line for a confirmation. */
export async function futureDrainsWarning(cluster: Cluster, action: Action, signal?: AbortSignal) {
	const actions = [action];
	const base = await baseFor(cluster, actions, signal);
	const {warning} = await futureDrainsOf({actions, base, ...(await forecastOn(base, actions, {signal}))}, {signal});
	return warning;
}
