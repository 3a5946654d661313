import {difference, sumBy, uniqBy} from 'es-toolkit';
import type {Upgrade} from '../api/node-build.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message, messageKey, type Sayable} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {compareText} from '../base/text.ts';
import type {DrainOptions} from '../operations/action.ts';
import {checkNodes} from '../operations/nodes.ts';
import {withFixes} from '../audit/audit.ts';
import {problemKey} from '../forecast/causes.ts';
import {findingsOf, type Assessed} from '../audit/findings.ts';
import {baseOf, type Base} from '../forecast/rehearse.ts';
import type {Offer, Risk, Verdict, Watched} from '../forecast/types.ts';
import {zonesOf} from '../forecast/zones.ts';
import {isAcceptedBy, resolveAccepted} from './accept.ts';
import {bringBack, isSafe, nodesIn, rollGroup, tryWave, type Rules, type Wave} from './search.ts';
import {warningsFor} from './warnings.ts';

export type PlanOptions = Watched & {
	/** All of them by default. */
	readonly nodes?: readonly string[];
	readonly drain?: DrainOptions;
	/** Workloads and causes whose risks are admitted. */
	readonly accept?: readonly string[];
	readonly maxParallel?: number;
	/** A wave may span zones. */
	readonly isAcrossZones?: boolean;
	/** Nodes that an interrupted roll has begun on. They make the first wave, whatever its forecast. */
	readonly underWay?: readonly string[];
};

export type BlockedNode = {
	readonly name: string;
	readonly verdict: Verdict;
	readonly reason: Sayable;
	readonly fixes: readonly Offer[];
};

/** Plain data. It is saved with its messages in English, which is how a loaded plan has them. */
export type Plan = {
	readonly waves: ReadonlyArray<readonly string[]>;
	/** The nodes that no order found can drain safely. */
	readonly blocked: readonly BlockedNode[];
	readonly drain: DrainOptions;
	readonly accept: readonly string[];
	/** The risks that `accept` lets through. */
	readonly accepted: ReadonlyArray<Pick<Risk, 'cause' | 'workload'> & {readonly text: Sayable}>;
	readonly warnings: readonly Sayable[];
	/** For the drains and recoveries, at the model's pace. */
	readonly seconds: number;
	/** By name: a node with another UID is another machine, or in another cluster. */
	readonly uids: Readonly<Record<string, string>>;
	readonly upgrade?: Upgrade;
};

function groupsOf(state: ClusterState, nodes: readonly string[], isAcrossZones = false): string[][] {
	const zones = isAcrossZones ? [] : [...zonesOf(state.nodes())];
	const zoneOf = new Map(zones.flatMap(([zone, names]) => names.map((name) => [name, zone])));
	const groups = [...groupBy(nodes, (node) => zoneOf.get(node) ?? '')];
	return groups.toSorted(([a], [b]) => compareText(a, b)).map(([, group]) => group);
}

/** What one wave moves can free a node that was stuck, so those left are tried again for as long as any goes. */
async function rollAll(start: Base, nodes: readonly string[], rules: Rules, options: PlanOptions) {
	const {underWay = []} = options;
	const resumed = underWay.length > 0 ? await tryWave(start, underWay, rules) : undefined;
	const waves: Wave[] = resumed ? [resumed] : [];
	let after = resumed ? await bringBack(resumed, underWay, rules) : start;
	let [left, done] = [difference(nodes, underWay), 0];
	const onWave = (wave: Wave) => {
		done += wave.nodes.length;
		options.onProgress?.({phase: message('planning-waves'), done: Math.min(done, nodes.length), total: nodes.length});
	};

	for (let known = -1; known < waves.length;) {
		known = waves.length;
		for (const group of groupsOf(start.settled.state, left, options.isAcrossZones)) {
			const roll = await rollGroup(after, group, rules, onWave);
			waves.push(...roll.waves);
			after = roll.after;
		}

		left = difference(nodes, nodesIn(waves));
	}

	return {waves, after, left};
}

/** Why each node is stuck as the cluster is now, or else as the waves leave it. */
async function explainBlocked(now: Base, after: Base, nodes: string[], rules: Rules & Watched): Promise<BlockedNode[]> {
	const assessed: Assessed[] = [];
	for (const name of nodes) {
		const first = await tryWave(now, [name], rules);
		const {forecast} = isSafe(first) ? await tryWave(after, [name], rules) : first;
		assessed.push({name, verdict: forecast.verdict, risks: forecast.risks});
	}

	const findings = await withFixes(now, findingsOf(now.settled.state, assessed), {
		...rules,
		isAccepted: isAcceptedBy(rules.accept),
	});
	return assessed.map(({name, verdict, risks}) => {
		const reasons = risks.map(({text, cause}) => message('risk-with-cause', text, cause));
		const fixes = findings
			.filter((finding) => finding.nodes.includes(name))
			.flatMap(({fixes = []}) => fixes.map(({actions, ...offer}) => offer));
		return {name, verdict, reason: message('node-left-out', uniqBy(reasons, messageKey)), fixes};
	});
}

/** Orders nodes into the fewest waves found in which each wave is safe, given where the earlier ones moved the pods. */
export async function plan(cluster: Cluster, options: PlanOptions = {}): Promise<Plan> {
	const {signal, onProgress, drain = {}, maxParallel = Infinity} = options;
	const base = await baseOf(cluster, signal);
	const {present} = base;
	const nodes = unique(options.nodes ?? present.nodes().map(({name}) => name));
	checkNodes(present, nodes);
	const rules = {drain, maxParallel, signal, accept: resolveAccepted(present, options.accept ?? [])};
	onProgress?.({phase: message('planning-waves'), done: 0, total: nodes.length});
	const {waves, after, left} = await rollAll(base, nodes, rules, options);
	const planned = nodesIn(waves);
	const excused = new Map(waves.flatMap(({forecast}) => forecast.excused).map((risk) => [problemKey(risk), risk]));
	return {
		waves: waves.map((wave) => wave.nodes.toSorted(compareText)),
		blocked: await explainBlocked(base, after, left, {...rules, onProgress}),
		drain,
		accept: rules.accept,
		accepted: [...excused.values()].map(({cause, workload, text}) => ({cause, workload, text})),
		warnings: warningsFor(present, difference(planned, options.underWay ?? []), waves),
		seconds: sumBy(waves, ({forecast}) => forecast.seconds),
		uids: Object.fromEntries(planned.map((node) => [node, present.get('Node', node)?.uid ?? ''])),
	};
}
