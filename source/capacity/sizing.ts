// A pool at one count: the way there, and the cluster afterwards.
import {memoize, once} from 'es-toolkit';
import {splitWorkloadId} from '../api/kinds.ts';
import {traitsOf} from '../api/owners.ts';
import {drainOf} from '../audit/audit.ts';
import {unique} from '../base/collections.ts';
import {forecastOn, type ForecastOptions} from '../forecast/forecast.ts';
import {rehearse, type Base} from '../forecast/rehearse.ts';
import type {Forecast} from '../forecast/types.ts';
import type {Action, DrainOptions} from '../operations/action.ts';
import {newNodeLike} from '../operations/new-node.ts';
import {autoscalersOf} from '../state/pod-autoscalers.ts';
import type {ClusterState} from '../state/state.ts';
import {isWaiting, outlookOf, type Outlook} from './outlook.ts';
import {changeTo, type Change, type Pool} from './pool.ts';

export type SizingOptions = ForecastOptions & {readonly drain?: DrainOptions};

export type Sizing = Change & {
	readonly forecast: Forecast;
	/** With the replicas as they are. */
	readonly now: Outlook;
	/** With every HPA of the pool's workloads at its maximum. */
	readonly peak: () => Promise<Outlook>;
};

export type Sizings = (count: number) => Promise<Sizing>;

/** As a careful operator would: the new nodes first, then one old node at a time, each after the last has settled. */
function actionsFor(state: ClusterState, {added, removed}: Change, drain?: DrainOptions): Action[] {
	const objects = added.flatMap(({name, model}) => newNodeLike(state, model, name));
	return [
		...(objects.length > 0 ? [{type: 'apply', objects} as const] : []),
		{type: 'cordon', nodes: removed},
		...removed.flatMap((name): Action[] => [drainOf([name], drain), {type: 'delete', target: {kind: 'Node', name}}]),
	];
}

/** What takes the pool's autoscaled workloads to their maximum. Zero replicas switch an autoscaler off. */
export function scalesToPeak({state, nodes}: Pool): Array<Extract<Action, {type: 'scale'}>> {
	return unique(nodes.flatMap(({name}) => state.podsOn(name).map(({workload}) => workload))).flatMap((id) => {
		const [replicas, workload] = [autoscalersOf(state, id)[0]?.spec.maxReplicas ?? 0, state.workload(id)];
		const current = workload && traitsOf(workload).canScale ? (workload.spec.replicas ?? 1) : 0;
		return current > 0 && current < replicas ? {type: 'scale', workload: id, replicas} : [];
	});
}

/** A DaemonSet's pods come and go with their nodes. */
const isDaemonSet = (workload: string) => splitWorkloadId(workload).kind === 'DaemonSet';

type Start = {readonly base: Base; readonly waiting: readonly string[]; readonly others: readonly ClusterState[]};

/** Pods that wait for a node already count against a size if an ample pool would take them. */
async function startOf(base: Base, pool: Pool, ample: number, {signal, drain}: SizingOptions): Promise<Start> {
	const {state} = base.alone;
	const waiting = unique(
		state.all('Pod').flatMap((pod) => (isWaiting(pod) && !isDaemonSet(pod.workload) ? pod.workload : [])),
	);
	const roomy =
		waiting.length > 0 && (await rehearse(base, actionsFor(pool.state, changeTo(pool, ample), drain), {signal}));
	return {base, waiting, others: roomy ? [state, roomy.cluster.state] : [state]};
}

async function size(
	{base, waiting, others}: Start,
	pool: Pool,
	count: number,
	options: SizingOptions,
): Promise<Sizing> {
	const change = changeTo(pool, count);
	const actions = actionsFor(pool.state, change, options.drain);
	const {forecast: whole, after} = await forecastOn(base, actions, options);
	// Nobody deletes a node that did not empty. What comes afterwards is told as if its pods had been let go.
	const held = new Set(whole.pods.flatMap(({fate, from}) => (fate === 'blocked' ? from : [])));
	const careful = actions.filter((action) => action.type !== 'delete' || !held.has(action.target.name));
	const {forecast} = held.size > 0 ? await forecastOn(base, careful, options) : {forecast: whole};
	const names = [...pool.nodes.slice(change.removed.length), ...change.added].map(({name}) => name);
	const touched = unique([...whole.workloads.map(({workload}) => workload), ...waiting]);
	const peak = once(async () => {
		const scaled = await forecastOn(after, scalesToPeak(pool), options);
		const all = unique([...touched, ...scaled.forecast.workloads.map(({workload}) => workload)]);
		return outlookOf(others, scaled.after, names, all);
	});
	const pods = forecast.pods.filter(({workload, fate}) => fate === 'pending' || !isDaemonSet(workload));
	return {...change, forecast: {...forecast, pods}, now: outlookOf(others, after, names, touched), peak};
}

/** Each count is worked out once. */
export async function sizingsOf(base: Base, pool: Pool, ample: number, options: SizingOptions): Promise<Sizings> {
	const start = await startOf(base, pool, ample, options);
	return memoize(async (count: number) => size(start, pool, count, options));
}
