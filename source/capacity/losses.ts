// Whether a resized pool can lose a node or a zone.
import {memoize, sortBy, sumBy, uniqBy} from 'es-toolkit';
import {isAgent, isFinished, isTerminating} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {memoize as byObject} from '../base/memo.ts';
import {message} from '../base/message.ts';
import {problemKey} from '../forecast/causes.ts';
import {trialOn, type ForecastOptions} from '../forecast/forecast.ts';
import {baseAfter, rehearse, type Rehearsal} from '../forecast/rehearse.ts';
import type {Risk, Verdict, Watched} from '../forecast/types.ts';
import {worstFirst, worstOf} from '../forecast/verdict.ts';
import {byZone, zonesOf} from '../forecast/zones.ts';
import {unplacedSince, type Outlook, type Unplaced} from './outlook.ts';

export const scopes = ['node', 'zone'] as const;

export type Scope = (typeof scopes)[number];

type Place = {readonly name: string; readonly nodes: readonly string[]};

export type Survival = {
	/** Every pod that can be replaced finds a node, but for those that more nodes would not help. */
	readonly survives: boolean;
	/** The worst of the losses' own forecasts, which also count downtime and budgets. */
	readonly verdict: Verdict;
	/** How many nodes or zones there are to lose. */
	readonly tried: number;
	/** Those whose loss it does not survive. */
	readonly fatal: readonly string[];
	/** After the worst loss. */
	readonly unplaced: readonly Unplaced[];
	/** Kept from every node by their own rules or volumes, in a much larger pool too. */
	readonly atAnySize: readonly Unplaced[];
	readonly risks: readonly Risk[];
};

/** A ReplicaSet does not wait for a pod to be gone before it replaces it. */
const isUnreplaced = (pod: Pod) =>
	!isFinished(pod) && !isAgent(pod) && !(isTerminating(pod) && pod.owner?.kind === 'ReplicaSet');

const namesOf = byObject((nodes: Outlook['nodes']) => new Set<string | undefined>(nodes.map(({name}) => name)));

/** The fullest first. A zone goes whole, with the nodes of other pools. */
function placesIn({base, nodes}: Outlook, scope: Scope): Place[] {
	const {state} = base.settled;
	const own = byZone(state, nodes);
	const places =
		scope === 'node'
			? nodes.map(({name}) => ({name, nodes: [name]}))
			: [...zonesOf(state.nodes())].flatMap(([name, all]) => (own.has(name) ? {name, nodes: all} : []));
	const loadOn = (name: string) => requestedBy(state.podsOn(name)).cpu ?? 0;
	return sortBy(places, [(place) => -sumBy(place.nodes, loadOn)]);
}

/**
Kubernetes leaves a StatefulSet's pods on a dead node, and everyone's when most nodes die together. They need room all the
same, as soon as the node is deleted.
*/
async function onceDeleted(outage: Rehearsal, nodes: readonly string[], {signal}: ForecastOptions) {
	const {state} = outage.cluster;
	const holding = nodes.filter((name) => state.podsOn(name).some((pod) => isUnreplaced(pod)));
	const deletions = holding.map((name) => ({type: 'delete', target: {kind: 'Node', name}}) as const);
	const {cluster} = holding.length > 0 ? await rehearse(baseAfter(outage), deletions, {signal}) : outage;
	return cluster.state;
}

async function lose({base, nodes: pool}: Outlook, {name, nodes}: Place, options: ForecastOptions) {
	const {verdict, risks, touched, rehearsal} = await trialOn(base, [{type: 'outage', nodes}], options);
	const {state} = base.settled;
	// What runs only in other pools is theirs to make room for.
	const isOwn = (workload: string) => state.podsOf(workload).some(({node}) => namesOf(pool).has(node));
	const workloads = touched.map(({workload}) => workload).filter((workload) => isOwn(workload));
	const ends = [rehearsal.cluster.state, await onceDeleted(rehearsal, nodes, options)];
	const found = sortBy(
		ends.flatMap((end) => unplacedSince([state], end, workloads)),
		[({pods}) => -pods],
	);
	const unplaced = uniqBy(found, ({workload}) => workload);
	// With none of the pool left, a pod's own rules are not to blame.
	const isWhole = pool.every((node) => nodes.includes(node.name));
	return {
		name,
		verdict,
		risks,
		unplaced: unplaced.map((each): Unplaced => (isWhole ? {...each, cause: 'no-room'} : each)),
	};
}

/** Forecasts each loss once. `ample` is the pool at a count that leaves no doubt about room. */
export function lossesOf(ample: () => Promise<Outlook>, options: ForecastOptions & Watched) {
	const placesOf = byObject((outlook: Outlook) =>
		memoize((scope: Scope) =>
			placesIn(outlook, scope).map((place) => ({...place, loss: memoize(async () => lose(outlook, place, options))})),
		),
	);

	const isHopeless = async (scope: Scope, {workload, cause}: Unplaced) => {
		if (cause === 'no-room') {
			return false;
		}

		const large = await ample();
		const hosts = new Set(large.base.settled.state.podsOf(workload).map(({node}) => node));
		for (const {loss} of placesOf(large)(scope).filter(({nodes}) => nodes.some((node) => hosts.has(node)))) {
			const {unplaced} = await loss();
			if (unplaced.some((each) => each.workload === workload && each.cause !== 'no-room')) {
				return true;
			}
		}

		return false;
	};

	const judged = async (scope: Scope, loss: Awaited<ReturnType<typeof lose>>) => {
		const atAnySize: Unplaced[] = [];
		for (const each of loss.unplaced) {
			atAnySize.push(...((await isHopeless(scope, each)) ? [each] : []));
		}

		return {...loss, atAnySize, unplaced: loss.unplaced.filter((each) => !atAnySize.includes(each))};
	};

	return {
		/** Stops at the first loss that it does not survive, or after the `most` fullest. */
		async survives(outlook: Outlook, scope: Scope, most = Infinity): Promise<boolean> {
			for (const {loss} of outlook.unplaced.length > 0 ? [] : placesOf(outlook)(scope).slice(0, most)) {
				const {unplaced} = await judged(scope, await loss());
				if (unplaced.length > 0) {
					return false;
				}
			}

			return outlook.unplaced.length === 0;
		},

		/** Unset if the pool has no node, or no zone, to lose. */
		async survival(outlook: Outlook, scope: Scope): Promise<Survival | undefined> {
			const places = placesOf(outlook)(scope);
			const losses: Array<Awaited<ReturnType<typeof judged>>> = [];
			for (const {loss} of places) {
				const phase = message(scope === 'node' ? 'losing-nodes' : 'losing-zones');
				options.onProgress?.({phase, done: losses.length, total: places.length});
				losses.push(await judged(scope, await loss()));
			}

			const failed = losses.filter(({unplaced}) => unplaced.length > 0);
			const [worst] = sortBy(failed, [({unplaced}) => -sumBy(unplaced, ({pods}) => pods)]);
			return losses.length === 0
				? undefined
				: {
						survives: !worst && outlook.unplaced.length === 0,
						verdict: worstOf(losses),
						tried: losses.length,
						fatal: failed.map(({name}) => name).toSorted(),
						unplaced: worst?.unplaced ?? [],
						atAnySize: uniqBy(
							losses.flatMap(({atAnySize}) => atAnySize),
							({workload}) => workload,
						),
						risks: uniqBy(losses.flatMap(({risks}) => risks).toSorted(worstFirst), problemKey),
					};
		},
	};
}

export type Losses = ReturnType<typeof lossesOf>;
