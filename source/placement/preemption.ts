import {memoize as memoizeByValue, sumBy} from 'es-toolkit';
import {isTerminating, priorityOf} from '../api/pods.ts';
import type {Budget, Pod} from '../api/records.ts';
import {requirementsOf} from '../api/selector.ts';
import {memoize} from '../base/memo.ts';
import type {ClusterState} from '../state/state.ts';
import {usageAfter, usageOf, type Usage} from '../state/usage.ts';
import {budgetStatusOf} from './budgets.ts';
import type {Rejection} from './filters/filter.ts';
import type {Sieve} from './filters/index.ts';
import {none, type Site, type Subject} from './subject.ts';
import {pickOne, smallCluster, visitScattered, type TieBreak} from './ties.ts';
import {Reasons} from './unavailable.ts';

export type Preemption = {
	readonly node: string;
	/** The most important first. */
	readonly victims: readonly Pod[];
	/** How many of them a budget would have protected from an eviction. */
	readonly violations: number;
	/** On how many nodes preemption would make room; about 100 at most are tried. */
	readonly candidates: number;
	/** How many of those were as good as this one. */
	readonly ties: number;
};

/** Why there is no preemption: the pod may not, its earlier victims are still leaving, or it would not help. */
export type NoPreemption = {readonly cause: 'never' | 'waiting' | 'useless'; readonly message: string};

/** Why a node does not fit, and for how many nodes it speaks. */
export type Failure = {readonly site: Site; readonly rejections: readonly Rejection[]; readonly count: number};
type Candidate = Pick<Preemption, 'node' | 'victims' | 'violations'>;

/** A pod that has not started counts as starting now, later than any other. */
const startOf = (pod: Pod) => pod.startedAt ?? Number.MAX_SAFE_INTEGER;
const byImportance = (a: Pod, b: Pod) => priorityOf(b) - priorityOf(a) || startOf(a) - startOf(b);

const hasLabels = memoize((labels: Pod['labels']) => Object.keys(labels).length > 0);

/** Those of the pods that would overdraw a budget, if all were evicted in this order. */
function overdrawing(state: ClusterState, pods: readonly Pod[]): Set<Pod> {
	// A budget from a manifest has no status yet, nor any disrupted pod for which the time would matter.
	const allowanceOf = (budget: Budget) =>
		budget.status.disruptionsAllowed ?? budgetStatusOf(state, budget, 0).disruptionsAllowed ?? 0;
	const left = new Map<Budget, number>();
	const overdrawn = new Set<Pod>();
	for (const pod of pods) {
		for (const budget of hasLabels(pod.labels) ? state.budgetsCovering(pod) : none) {
			if (requirementsOf(budget.spec.selector ?? {}).length > 0 && !budget.status.disruptedPods?.[pod.name]) {
				const allowed = left.get(budget) ?? allowanceOf(budget);
				left.set(budget, allowed - 1);
				if (allowed <= 0) {
					overdrawn.add(pod);
				}
			}
		}
	}

	return overdrawn;
}

/** Kept, as every pod of one priority that fits nowhere asks the same of every node. */
const splitterOf = memoize(({pods}: Usage) =>
	memoizeByValue((priority: number) => ({
		lesser: pods.filter((pod) => priorityOf(pod) < priority),
		rest: usageOf(pods.filter((pod) => priorityOf(pod) >= priority)),
	})),
);

export function withoutLesser({node, place, usage}: Site, pod: Pod) {
	const {lesser, rest} = splitterOf(usage)(priorityOf(pod));
	return {node, place, usage: rest, removed: lesser};
}

/** A rule that says so does not count the pods that were promised the node. */
export const isIncurable = (subject: Subject, {site, rejections}: Failure): boolean =>
	rejections[0]?.isCurable?.() === false && subject.nomineesOn(site.node).length === 0;

type Cleared = ReturnType<typeof withoutLesser>;

const withSpared = ({node, place, usage, removed}: Cleared, spared: Pod): Cleared => ({
	node,
	place,
	usage: usageAfter(usage, [...usage.pods, spared], undefined, spared),
	removed: removed.filter((victim) => victim !== spared),
});

type Excuses = ReadonlyArray<Pick<Rejection, 'reason'>>;

const noVictims: Excuses = [{reason: 'No preemption victims found for incoming pod'}];

/** Takes every lesser pod off the node, then puts back as many as leave room. Otherwise, the reasons why not. */
function tryNode(sieve: Sieve, failure: Failure, tieBreak: TieBreak): Candidate | Excuses {
	const {site, rejections} = failure;
	const {state, pod} = sieve.subject;
	const priority = priorityOf(pod);
	if (site.usage.lowestPriority >= priority) {
		return noVictims;
	}

	if (isIncurable(sieve.subject, failure)) {
		return rejections;
	}

	const cleared = withoutLesser(site, pod);
	const remaining = sieve.verdict(cleared);
	if (remaining.length > 0) {
		return remaining;
	}

	// Start times are whole seconds. Among equals the scheduler follows an order of its own, which cannot be seen.
	const ranked = cleared.removed
		.map((other) => ({other, lot: tieBreak()}))
		.toSorted((a, b) => byImportance(a.other, b.other) || a.lot - b.lot)
		.map(({other}) => other);
	const guarded = overdrawing(state, ranked);
	let room = {...cleared, removed: ranked};
	for (const spared of [...guarded, ...ranked.filter((other) => !guarded.has(other))]) {
		const less = withSpared(room, spared);
		room = sieve.verdict(less).length === 0 ? less : room;
	}

	const victims = room.removed;
	return {node: site.node.name, victims, violations: victims.filter((victim) => guarded.has(victim)).length};
}

/** What the scheduler minimises, in order. The offset makes each further victim cost more, whatever its priority. */
const costs: ReadonlyArray<(candidate: Candidate) => number> = [
	({violations}) => violations,
	({victims}) => Math.max(...victims.map((victim) => priorityOf(victim))),
	({victims}) => victims.reduce((sum, victim) => sum + priorityOf(victim) + 2 ** 31, 0),
	({victims}) => victims.length,
	({victims: [first]}) => (first ? -startOf(first) : 0),
];

function cheapest(candidates: readonly Candidate[]): readonly Candidate[] {
	let best = candidates;
	for (const cost of costs) {
		const least = Math.min(...best.map((candidate) => cost(candidate)));
		best = best.filter((candidate) => cost(candidate) === least);
	}

	return best;
}

const isLeavingFor = (pod: Pod, other: Pod) =>
	isTerminating(other) && priorityOf(other) < priorityOf(pod) && other.disruption?.reason === 'PreemptionByScheduler';

/** Whom the scheduler would evict for a pod that fits nowhere, given why each node that it examined failed. */
export function preempt(sieve: Sieve, failures: readonly Failure[], tieBreak: TieBreak): Preemption | NoPreemption {
	const {state, pod, nominatedNode} = sieve.subject;
	if (pod.spec.preemptionPolicy === 'Never') {
		return {cause: 'never', message: 'not eligible due to preemptionPolicy=Never.'};
	}

	const resolvable = failures.filter(({rejections}) => !rejections.some((each) => each.isUnresolvable));
	const promised = nominatedNode && resolvable.find(({site}) => site.node === nominatedNode)?.site;
	if (promised?.usage.pods.some((other) => isLeavingFor(pod, other))) {
		return {cause: 'waiting', message: 'not eligible due to a terminating pod on the nominated node.'};
	}

	const nodeCount = state.count('Node');
	const resolvableCount = sumBy(resolvable, ({count}) => count);
	const reasons = new Reasons();
	reasons.add('Preemption is not helpful for scheduling', nodeCount - resolvableCount);
	// A seed takes the same course whether or not one node speaks for others.
	if (resolvableCount > smallCluster && resolvable.length <= smallCluster) {
		tieBreak();
	}

	const candidates: Candidate[] = [];
	visitScattered(resolvable, {wanted: smallCluster, tieBreak}, (failure) => {
		const outcome = tryNode(sieve, failure, tieBreak);
		if (!('victims' in outcome)) {
			reasons.addAll(outcome, failure.count);
			return false;
		}

		return candidates.push(outcome) >= smallCluster && candidates.some(({violations}) => violations === 0);
	});
	const best = cheapest(candidates);
	const chosen = pickOne(best, tieBreak);
	return chosen
		? {...chosen, candidates: candidates.length, ties: best.length}
		: {cause: 'useless', message: reasons.unavailable(nodeCount)};
}
