// A scheduler never moves a running pod, so what a roll leaves uneven stays so.
import {maxBy} from 'es-toolkit';
import {domainOf, zoneKeyOf} from '../api/nodes.ts';
import {isAgent, isHealthy} from '../api/pods.ts';
import {traitsOf} from '../api/owners.ts';
import type {Pod} from '../api/records.ts';
import {groupBy, tally, unique} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import {isWaivedBy} from '../forecast/causes.ts';
import {forecastOn, type ForecastOptions} from '../forecast/forecast.ts';
import type {Base} from '../forecast/rehearse.ts';
import {zonesOf} from '../forecast/zones.ts';
import type {DrainOptions} from '../operations/action.ts';
import {kubectlFor} from '../operations/describe.ts';
import type {ClusterState} from '../state/state.ts';

export type Lopsided = {
	readonly workload: string;
	readonly text: Message;
	/** The pods to evict, in turn, and the command for each. Empty if no safe eviction was found to help. */
	readonly evictions: readonly string[];
	readonly commands: readonly string[];
};

/** Each is a forecast. */
const mostProofs = 60;

const readyOf = (state: ClusterState, workload: string) =>
	state.podsOf(workload).filter((pod) => isHealthy(pod) && pod.node !== undefined);

const zoneOf = (state: ClusterState, {node = ''}: Pod) =>
	domainOf(state.get('Node', node), zoneKeyOf(state.nodes())) ?? '';

function spreadOf(state: ClusterState, workload: string) {
	const pods = readyOf(state, workload);
	const [node = '', most = 0] = maxBy([...tally(pods, (pod) => pod.node)], ([, count]) => count) ?? [];
	return {count: pods.length, zones: unique(pods.map((pod) => zoneOf(state, pod))), node, most};
}

type Spread = ReturnType<typeof spreadOf>;

/** The zones that it has lost, and the pods too many on a node that now has most of it. */
function skewOf(was: Spread, now: Spread) {
	const piled = now.most - Math.max(was.most, Math.floor(now.count / 2), 1);
	const zones = Math.max(0, Math.min(was.zones.length, now.count) - now.zones.length);
	return {zones, total: zones + Math.max(0, piled)};
}

/** The pods worth trying: one from each node, those of the most crowded zones and nodes first. */
function candidatesOf(state: ClusterState, workload: string, real: ReadonlySet<string>): Pod[] {
	const pods = readyOf(state, workload);
	const zones = tally(pods, (pod) => zoneOf(state, pod));
	const crowdAround = ([pod]: Pod[]) => zones.get(zoneOf(state, pod!)) ?? 0;
	return [...groupBy(pods, ({node}) => node).values()]
		.filter((own) => crowdAround(own) > 1)
		.toSorted((a, b) => crowdAround(b) - crowdAround(a) || b.length - a.length)
		.flatMap((own) => own.find(({uid}) => real.has(uid)) ?? [])
		.slice(0, 3);
}

/** Evicts on a copy, one pod after another, for as long as that is safe and evens the workload out. */
async function evenOut(
	start: Base,
	workload: string,
	was: Spread,
	options: ForecastOptions & {left: {proofs: number}},
) {
	const skewIn = ({settled}: Base) => skewOf(was, spreadOf(settled.state, workload)).total;
	const real = new Set(readyOf(start.present, workload).map(({uid}) => uid));
	const evictions: string[] = [];
	let base = start;
	let queue = candidatesOf(base.settled.state, workload, real);
	for (let pod = queue.shift(); pod && skewIn(base) > 0 && options.left.proofs-- > 0; pod = queue.shift()) {
		const {forecast, after} = await forecastOn(base, [{type: 'evict', pod: pod.key}], options);
		if (forecast.verdict === 'safe' && skewIn(after) < skewIn(base)) {
			evictions.push(pod.key);
			base = after;
			queue = candidatesOf(base.settled.state, workload, real);
		}
	}

	return {evictions, after: base};
}

type Options = {
	readonly drain: DrainOptions;
	readonly scope?: readonly string[];
	readonly signal?: AbortSignal;
	/** The zones that it began in are not known, so any counts that an eviction can bring a pod to. */
	readonly isResumed?: boolean;
};

/** The workloads that are in fewer zones than before a roll, or mostly on one node, with proven evictions. */
export async function lopsidedSince(before: ClusterState, now: Base, options: Options): Promise<Lopsided[]> {
	const {drain, scope, signal, isResumed} = options;
	const everywhere = isResumed && {zones: [...zonesOf(before.nodes()).keys()]};
	const isReplica = (pod: Pod) => !isAgent(pod) && !traitsOf(pod.owner).runsToCompletion;
	const workloads = unique(now.present.all('Pod').flatMap((pod) => (isReplica(pod) ? pod.workload : [])));
	const uneven = workloads
		.map((workload) => ({
			workload,
			was: {...spreadOf(before, workload), ...everywhere},
			is: spreadOf(now.present, workload),
		}))
		.filter(({was, is}) => was.count > 1 && skewOf(was, is).total > 0)
		.toSorted((a, b) => a.is.zones.length - b.is.zones.length || compareText(a.workload, b.workload));
	const proving = {
		signal,
		left: {proofs: mostProofs},
		isExcused: isWaivedBy(drain),
	};
	const found: Lopsided[] = [];
	let base = now;
	for (const {workload, was, is} of uneven) {
		const {evictions, after} = await evenOut(base, workload, was, proving);
		base = after;
		const lost = was.zones.filter((zone) => zone !== '' && !is.zones.includes(zone)).toSorted(compareText);
		const text =
			skewOf(was, is).zones > 0 && lost.length > 0
				? message('left-zones', workload, lost)
				: message('piled-on-node', workload, is.most, is.count, is.node);
		const commands = evictions.flatMap((pod) => kubectlFor({type: 'evict', pod}, scope));
		const isSure = evictions.length > 0 || skewOf(spreadOf(before, workload), is).total > 0;
		found.push(...(isSure ? [{workload, text, evictions, commands}] : []));
	}

	return found;
}
