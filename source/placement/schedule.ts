import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {Sieve} from './filters/index.ts';
import {gatedMessage} from './filters/node.ts';
import {preempt, type Failure, type NoPreemption, type Preemption} from './preemption.ts';
import {scoreSites} from './scores/index.ts';
import {none, Subject, type Site} from './subject.ts';
import {survey, type Survey} from './survey.ts';
import {enoughNodesOf, firstOfTies, pickOne, smallCluster, visitScattered, type TieBreak} from './ties.ts';
import {Reasons, sentence} from './unavailable.ts';

export type ScheduleOptions = {
	/** Without it, the first of equally good nodes wins. */
	readonly tieBreak?: TieBreak;
	/** The server's, such as `v1.31.2`: it decides the wording. */
	readonly version?: string;
	/** The first of these nodes that the pod fits wins, whatever its score. */
	readonly favourites?: readonly string[];
};

type Placed = {
	readonly node: string;
	/** How many nodes would do; an estimate where there are plenty. The fewer, the more the order of pods matters. */
	readonly feasible: number;
	/** How many of those that were scored share the best score. */
	readonly ties: number;
};

export type Unplaced = {
	readonly node: undefined;
	/** The reason of the pod's `PodScheduled` condition. */
	readonly reason: 'Unschedulable' | 'SchedulingGated';
	/** The scheduler's first sentence: `0/3 nodes are available: 3 Insufficient cpu.` */
	readonly message: string;
	/** The whole message of the condition, which goes on to say why preemption does not help. */
	readonly fullMessage: string;
	readonly preemption?: Preemption;
	/** With `waiting` the pod keeps its nomination; with `useless` it loses it. */
	readonly noPreemption?: NoPreemption['cause'];
};

type Placement = Placed | Unplaced;

function firstSentence({subject, refusal, sites}: Sieve, failures: readonly Failure[]): string {
	const nodeCount = subject.state.count('Node');
	if (refusal) {
		return sentence(nodeCount, refusal.reason);
	}

	const reasons = new Reasons();
	for (const {rejections, count} of failures) {
		reasons.addAll(rejections, count);
	}

	const unnamed = subject.dialect.countsUnnamedNodes ? nodeCount - sites.length : 0;
	reasons.add("node(s) didn't satisfy plugin(s) [NodeAffinity]", unnamed);
	return reasons.unavailable(nodeCount);
}

function unplaced(sieve: Sieve, failures: readonly Failure[], tieBreak: TieBreak): Unplaced {
	const {state, pod, dialect} = sieve.subject;
	if (pod.spec.schedulingGates) {
		return {node: undefined, reason: 'SchedulingGated', message: gatedMessage, fullMessage: gatedMessage};
	}

	const reason = 'Unschedulable';
	if (state.count('Node') === 0) {
		const message = 'no nodes available to schedule pods';
		return {node: undefined, reason, message, fullMessage: message};
	}

	const message = firstSentence(sieve, failures);
	const outcome = preempt(sieve, failures, tieBreak);
	if ('victims' in outcome) {
		return {node: undefined, reason, message, fullMessage: message, preemption: outcome};
	}

	const fullMessage = `${message} ${dialect.postFilterPrefix}preemption: ${outcome.message}`;
	return {node: undefined, reason, message, fullMessage, noPreemption: outcome.cause};
}

/** The feasible nodes among which the scheduler draws lots. A node that was promised to the pod beats any score. */
export function bestOf(subject: Subject, feasible: readonly Site[], totals: readonly number[]): readonly Site[] {
	const highest = Math.max(...totals);
	const nominated = feasible.find(({node}) => node === subject.nominatedNode);
	return nominated ? [nominated] : feasible.filter((_, index) => totals[index] === highest);
}

/** After so many refusals and hardly a fit, a search asks for a survey: first if that is cheap, then in any case. */
const patience = {short: 8, long: 64};

/** Examines nodes until enough of them fit. If none does, it has examined them all. */
function search(sieve: Sieve, tieBreak: TieBreak) {
	const {subject, sites, pool} = sieve;
	const wanted = enoughNodesOf(subject.state.count('Node'));
	const feasible: Site[] = [];
	const failures: Failure[] = [];
	const nominated = subject.nominatedNode && sites.find(({node}) => node === subject.nominatedNode);
	let surveyed: Survey | undefined;
	const examine = (site: Site) => {
		const rejections = (surveyed ?? sieve).verdict(site);
		if (rejections.length === 0) {
			feasible.push(site);
		} else {
			const refusals = failures.push({site, rejections, count: 1});
			const isTime = refusals === patience.short || refusals === patience.long;
			if (isTime && feasible.length < 2 && sites.length > smallCluster) {
				surveyed ??= survey(sieve, refusals === patience.long);
			}
		}

		return feasible.length >= wanted || surveyed?.failures !== undefined;
	};

	// The nominated node goes first, and alone is never enough.
	const visit = (site: Site) => site !== nominated && examine(site);
	if (nominated) {
		examine(nominated);
	}

	if (pool) {
		visitScattered(pool.places, {wanted, tieBreak}, (place) => visit(sites[place]!));
		for (const site of feasible.length > 0 || surveyed?.failures
			? none
			: sites.filter(({place}) => !pool.isMember[place])) {
			if (visit(site)) {
				break;
			}
		}
	} else {
		visitScattered(sites, {wanted, tieBreak}, visit);
	}

	return {feasible, failures: surveyed?.failures ?? failures};
}

export function place(sieve: Sieve, tieBreak: TieBreak): Placement {
	const {subject, sites, pool, refusal} = sieve;
	const {feasible, failures} = refusal ? {feasible: none, failures: none} : search(sieve, tieBreak);
	const ties = feasible.length > 1 ? bestOf(subject, feasible, scoreSites(subject, feasible).totals) : feasible;
	const chosen = pickOne(ties, tieBreak);
	if (!chosen) {
		return unplaced(sieve, failures, tieBreak);
	}

	const share = feasible.length / (feasible.length + failures.length);
	return {node: chosen.node.name, feasible: Math.round(share * (pool?.places ?? sites).length), ties: ties.length};
}

/** Where the default scheduler would put a pod, or why nowhere. A pod that has a node is judged as if it had none. */
export function schedule(state: ClusterState, pod: Pod, options: ScheduleOptions = {}): Placement {
	const sieve = new Sieve(new Subject(state, pod, options.version));
	const placement = place(sieve, options.tieBreak ?? firstOfTies);
	const favourite = options.favourites?.find((name) =>
		sieve.sites.some((site) => site.node.name === name && sieve.verdict(site).length === 0),
	);
	return favourite === undefined || placement.node === undefined ? placement : {...placement, node: favourite};
}
