import {difference, sumBy, uniqBy} from 'es-toolkit';
import type {Upgrade} from '../api/node-build.ts';
import {ifAny} from '../api/read/prune.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {unique} from '../base/collections.ts';
import {message, messageKey, type Sayable} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import type {DrainOptions} from '../operations/action.ts';
import {checkNodes} from '../operations/nodes.ts';
import {withFixes} from '../audit/audit.ts';
import {surgeFirst} from '../audit/fixes/surge.ts';
import {findingsOf, type Assessed} from '../audit/findings.ts';
import {groundsFor, type Acceptance, type Grounds} from '../audit/gate/acceptances.ts';
import {baseOf, type Base} from '../forecast/rehearse.ts';
import type {Offer, Risk, Verdict, Watched} from '../forecast/types.ts';
import {acceptedFor, isAcceptedBy} from './accept.ts';
import {acceptedIn, downtimesIn, type Downtime} from './harm.ts';
import {order} from './order.ts';
import {drainUnder, nodesIn, setbackOf, type WaveRules} from './search.ts';
import {memberNames} from './shortlist.ts';
import {suggest, type Suggestion} from './suggest.ts';
import {warningsFor} from './warnings.ts';

export type PlanOptions = Watched & {
	/** All of them by default. */
	readonly nodes?: readonly string[];
	readonly drain?: DrainOptions;
	/** Workloads and causes whose risks are admitted. */
	readonly accept?: readonly string[];
	/** The same from a file, each until its expiry. */
	readonly acceptances?: readonly Acceptance[];
	readonly maxParallel?: number;
	/** A wave may span zones. */
	readonly isAcrossZones?: boolean;
	/** Nodes that an interrupted roll has begun on. They make the first wave, whatever its forecast. */
	readonly underWay?: readonly string[];
	/** The command that chose these nodes, less its drain flags and `--accept`. Without it, no other is suggested. */
	readonly command?: readonly string[];
};

export type BlockedNode = {
	readonly name: string;
	readonly verdict: Verdict;
	readonly reason: Sayable;
	/** The same, risk by risk. */
	readonly reasons?: readonly Sayable[];
	readonly fixes: readonly Offer[];
};

/** Plain data. It is saved with its messages in English, which is how a loaded plan has them. */
export type Plan = {
	readonly waves: ReadonlyArray<readonly string[]>;
	/** The nodes that no order found can drain safely. */
	readonly blocked: readonly BlockedNode[];
	readonly drain: DrainOptions;
	readonly accept: readonly string[];
	/** The entries of `--accept-file` that some of `accept` rests on. */
	readonly acceptances?: readonly Acceptance[];
	/** The risks that `accept` lets through. */
	readonly accepted: ReadonlyArray<Pick<Risk, 'cause' | 'workload'> & Partial<Grounds> & {readonly text: Sayable}>;
	/** The workloads that will have no ready pod for a time. */
	readonly down: readonly Downtime[];
	readonly suggestion?: Suggestion;
	readonly warnings: readonly Sayable[];
	/** For the drains and recoveries, at the model's pace. */
	readonly seconds: number;
	/** By name: a node with another UID is another machine, or in another cluster. */
	readonly uids: Readonly<Record<string, string>>;
	readonly upgrade?: Upgrade;
};

/** Why each node is stuck as the cluster is now, or else as the waves leave it. */
async function explainBlocked(
	now: Base,
	after: Base,
	nodes: string[],
	rules: WaveRules & Watched,
): Promise<BlockedNode[]> {
	const assessed: Assessed[] = [];
	for (const name of nodes) {
		const setback = (await setbackOf(now, name, rules)) ?? (await setbackOf(after, name, rules));
		assessed.push(setback ?? {name, verdict: 'safe', risks: []});
	}

	const findings = await withFixes(now, findingsOf(now.settled.state, assessed), {
		...rules,
		drain: {...drainUnder(rules), isShutdown: true},
		isAccepted: isAcceptedBy(rules.accept),
	});
	const fixable = findings.filter(({fixes}) => fixes?.length);
	return assessed.map(({name, verdict, risks}) => {
		const reasons = uniqBy(
			risks.map(({text, cause}) => message('risk-with-cause', text, cause)),
			messageKey,
		);
		const fixes = fixable
			.filter((finding) => finding.nodes.includes(name))
			.flatMap(({fixes = []}) => fixes.map(({actions, ...offer}) => offer));
		return {name, verdict, reason: message('node-left-out', reasons), reasons, fixes: surgeFirst(fixes)};
	});
}

/** Orders nodes into the waves that do least harm, and then the fewest. Each is safe, given where the earlier ones moved the pods. */
export async function plan(cluster: Cluster, options: PlanOptions = {}): Promise<Plan> {
	const {signal, drain = {}, maxParallel = Infinity} = options;
	const base = await baseOf(cluster, signal);
	const {present} = base;
	const nodes = unique(options.nodes ?? present.nodes().map(({name}) => name));
	checkNodes(present, nodes);
	const {accept, filed, acceptances, allowed, warnings} = acceptedFor(present, options.accept, options.acceptances);
	const rules = {...options, drain, maxParallel, accept, filed};
	const ordered = await order(base, nodes, rules);
	const {waves, after, left} = ordered;
	const planned = nodesIn(waves);
	const members = memberNames(present);
	const membersLeft = planned.some((node) => !members.has(node)) ? left.filter((node) => members.has(node)) : [];
	return {
		waves: waves.map((wave) => wave.nodes.toSorted(compareText)),
		blocked: await explainBlocked(base, after, left, rules),
		drain: drainUnder(rules),
		accept,
		acceptances: ifAny(acceptances),
		accepted: acceptedIn(waves).map((risk) => ({...risk, ...groundsFor(allowed, risk)})),
		down: waves.flatMap((wave) => downtimesIn(wave, after.settled.state)),
		suggestion: options.command && (await suggest(base, ordered, rules, options.command)),
		warnings: [
			...warnings,
			...(membersLeft.length > 0 ? [message('workers-before-control-plane', membersLeft)] : []),
			...warningsFor(present, difference(planned, options.underWay ?? []), waves),
		],
		seconds: sumBy(waves, ({forecast}) => forecast.seconds),
		uids: Object.fromEntries(planned.map((node) => [node, present.get('Node', node)?.uid ?? ''])),
	};
}
