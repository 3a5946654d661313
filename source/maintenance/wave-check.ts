import {isNodeReady} from '../api/nodes.ts';
import {isActive} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import {baseOf, type Base} from '../forecast/rehearse.ts';
import type {Forecast} from '../forecast/types.ts';
import type {WaitingForecast} from '../forecast/waiting.ts';
import {withoutExpired} from '../plan/accept.ts';
import {isSafe, tryWave, unsafeAlone} from '../plan/search.ts';
import {countHealthy} from '../state/workloads.ts';
import {otherMemberOut} from './control-plane.ts';
import type {PlanRun} from './plan-run.ts';
import type {Setback} from './progress.ts';
import {awaitReady} from './recovery.ts';

/** Whether a wave may go now. `isDivisible`: not together, but each of its nodes may. */
export type WaveCheck =
	{readonly forecast: WaitingForecast} | {readonly setback: Setback; readonly isDivisible?: boolean};

const longestStart = 5 * 60_000;

/** The workloads that have pods on their way to being ready, with how many they will have. */
function inFlight({present, alone}: Base, workloads: readonly string[]) {
	const isComing = (pod: Pod) =>
		pod.node !== undefined &&
		isActive(pod) &&
		(pod.isReady || (pod.restarts === 0 && alone.now() - (pod.startedAt ?? 0) < longestStart));
	return unique(workloads)
		.map((workload) => [workload, alone.state.podsOf(workload).filter((pod) => isComing(pod)).length] as const)
		.filter(([workload, ready]) => countHealthy(present.podsOf(workload)) < ready);
}

/** What the last waves set going may be all that stands in the way: starting pods, or replacement nodes. */
async function awaitArrivals(roll: PlanRun, base: Base, {risks}: Forecast): Promise<boolean> {
	const {cluster, maintenance} = roll;
	const {state} = cluster;
	const gone = maintenance.plan.waves.flat().filter((node) => !roll.node(node)).length;
	const joined = () =>
		state.nodes().filter((node) => (node.createdAt ?? 0) > maintenance.run.startedAt - 1000 && isNodeReady(node))
			.length;
	const starting = inFlight(
		base,
		risks.map(({workload}) => workload),
	);
	const isShort = joined() < gone;
	if (isShort) {
		const awaited = message('awaiting-nodes', gone - joined());
		roll.log(undefined, awaited);
		await roll.waitOut(() => (joined() < gone ? awaited : undefined));
	}

	await awaitReady(roll, starting);
	// An outage that began during the forecast is no answer about the wave.
	return isShort || starting.length > 0 || base.flaws.length > 0;
}

/** Forecasts a wave again, from the cluster as it is now. */
export async function checkWave(roll: PlanRun, nodes: readonly string[], canWait = true): Promise<WaveCheck> {
	const {cluster, maintenance, signal} = roll;
	const reason = (await roll.waitOut(() => undefined)) ?? otherMemberOut(cluster.state, nodes);
	if (reason) {
		return {setback: {nodes, reason}};
	}

	const rules = {...withoutExpired(maintenance.plan).plan, signal};
	const base = await baseOf(
		cluster,
		signal,
		nodes.flatMap((node) => cluster.state.podsOn(node)),
	);
	const wave = await tryWave(base, nodes, rules);
	if (isSafe(wave)) {
		return {forecast: wave.forecast};
	}

	if (canWait && (await awaitArrivals(roll, base, wave.forecast))) {
		const present = nodes.filter((node) => roll.node(node));
		return checkWave(roll, present, false);
	}

	const unsafe = nodes.length === 1 ? nodes : await unsafeAlone(base, nodes, rules);
	const {verdict, risks} = wave.forecast;
	const why = message(
		'wave-now-unsafe',
		verdict,
		risks.map(({text}) => text),
	);
	return {setback: {nodes: unsafe.length > 0 ? unsafe : nodes, reason: why}, isDivisible: unsafe.length === 0};
}
