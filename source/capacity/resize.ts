import {difference, once, sumBy} from 'es-toolkit';
import {isActive, isAgent} from '../api/pods.ts';
import type {Resources} from '../api/quantity.ts';
import type {Node} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {drainOf} from '../audit/audit.ts';
import {unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {isWaivedBy} from '../forecast/causes.ts';
import {trialOn} from '../forecast/forecast.ts';
import {baseOf, type Base} from '../forecast/rehearse.ts';
import type {Watched} from '../forecast/types.ts';
import {byZone} from '../forecast/zones.ts';
import type {DrainOptions} from '../operations/action.ts';
import {lossesOf, type Losses} from './losses.ts';
import {headroomOf, type Outlook} from './outlook.ts';
import {inLeavingOrder, type Pool} from './pool.ts';
import {mostNodes} from './size.ts';
import {scalesToPeak, sizingsOf, type SizingOptions} from './sizing.ts';
import {smallestOf} from './smallest.ts';

/** The search for the smallest counts stops once it has moved this many pods: some ten seconds' worth. */
const mostPodsInSearch = 150_000;

export type ResizeOptions = Watched & {
	readonly nodes: readonly string[];
	readonly count: number;
	readonly size?: Resources;
	readonly drain?: DrainOptions;
};

export type Resize = Awaited<ReturnType<typeof forecastResize>>;

export type Afterwards = Resize['afterwards'];

async function harmfulToDrain(base: Base, nodes: readonly Node[], options: SizingOptions & Watched) {
	const harmful = new Set<string>();
	for (const [done, {name}] of nodes.entries()) {
		options.onProgress?.({phase: message('draining-nodes'), done, total: nodes.length});
		const {verdict} = await trialOn(base, [drainOf([name], options.drain)], {...options, isHasty: true});
		if (verdict !== 'safe') {
			harmful.add(name);
		}
	}

	return harmful;
}

/** How many nodes hold as much as the pool does now, and never fewer than it has. */
function equivalentOf({nodes, size = {}}: Pool): number {
	const counts = Object.entries(size).map(
		([resource, amount]) => sumBy(nodes, ({allocatable}) => allocatable[resource] ?? 0) / amount,
	);
	return Math.ceil(Math.max(nodes.length, ...counts));
}

function outgrowsOthers({state, nodes}: Pool): boolean {
	const pods = nodes.flatMap(({name}) => state.podsOn(name).filter((pod) => isActive(pod) && !isAgent(pod)));
	const wanted = requestedBy(pods);
	const room = headroomOf(state, difference(state.nodes(), nodes));
	return ['cpu', 'memory', 'pods'].some((name) => (wanted[name] ?? 0) > sumBy(room, ({free}) => free[name] ?? 0));
}

const afterwardsOf = async (outlook: Outlook, losses: Losses) => ({
	unplaced: outlook.unplaced,
	headroom: headroomOf(outlook.base.settled.state, outlook.nodes),
	node: await losses.survival(outlook, 'node'),
	zone: await losses.survival(outlook, 'zone'),
});

/** Brings a pool to a count, or to other machines, on a copy. The verdict is for the way there. */
export async function forecastResize(cluster: Cluster, given: ResizeOptions) {
	const {count, size, drain, signal} = given;
	const base = await baseOf(cluster, signal);
	const {state} = base.settled;
	const options = {
		...given,
		// A platform does not refuse such pods as kubectl does. What they lose is still a risk.
		drain: {...drain, force: true, deleteEmptydirData: true, isUnasked: true},
		isExcused: isWaivedBy(drain),
	};
	const nodes = given.nodes.flatMap((name) => state.get('Node', name) ?? []);
	const harmful = size ? new Set<string>() : await harmfulToDrain(base, nodes, options);
	const pool = {state, nodes: inLeavingOrder(state, nodes, harmful), size};
	const zones = byZone(state, nodes);
	const equivalent = equivalentOf(pool);
	const [ample, most] = [2, 8].map((times) => Math.min(mostNodes, times * equivalent + zones.size)) as [number, number];
	const sizings = await sizingsOf(base, pool, ample, options);
	const ampleOutlook = once(async () => {
		const {now} = await sizings(ample);
		return now;
	});
	const losses = lossesOf(ampleOutlook, options);
	const {now, peak, ...sizing} = await sizings(count);
	const scales = scalesToPeak(pool);
	return {
		...sizing,
		options,
		before: headroomOf(state, nodes),
		afterwards: await afterwardsOf(now, losses),
		atMaximum: scales.length > 0 ? {scales, ...(await afterwardsOf(await peak(), losses))} : undefined,
		/** Takes far longer than the rest, which need not wait for it. */
		async smallest(onProgress?: Watched['onProgress']) {
			const limit = base.work.pods + mostPodsInSearch;
			return smallestOf({
				sizings,
				losses,
				onProgress,
				ceilings: unique([count, Math.min(mostNodes, equivalent), ample, most]).toSorted((a, b) => a - b),
				isNeeded: outgrowsOthers(pool),
				hasPeak: scales.length > 0,
				hasZones: [...zones.keys()].some(Boolean),
				isSpent: () => base.work.pods > limit,
			});
		},
	};
}
