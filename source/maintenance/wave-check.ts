import {isControlPlaneNode} from '../plan/shortlist.ts';
import {isSafe, tryWave, unsafeAlone} from '../plan/search.ts';
import {baseOf, type Base} from '../forecast/rehearse.ts';
import type {Forecast} from '../forecast/types.ts';
import {unique} from '../base/collections.ts';
import {isControlPlane, isNodeReady} from '../api/nodes.ts';
import {isActive} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {counted, listed} from '../base/text.ts';
import {countHealthy} from '../state/workloads.ts';
import type {Setback} from './progress.ts';
import {awaitReady, type Targets} from './recovery.ts';
import type {PlanRun} from './plan-run.ts';

/** Whether a wave may go now. `isDivisible`: not together, but each of its nodes may. */
export type WaveCheck = {readonly forecast: Forecast} | {readonly setback: Setback; readonly isDivisible?: boolean};

const longestStart = 5 * 60_000;

/** The workloads that have pods on their way to being ready. */
function inFlight({present, settled}: Base, workloads: readonly string[]): Targets {
	const isComing = (pod: Pod) =>
		pod.node !== undefined &&
		isActive(pod) &&
		(pod.isReady || (pod.restarts === 0 && settled.now() - (pod.startedAt ?? 0) < longestStart));
	return unique(workloads)
		.map((workload) => [workload, settled.state.podsOf(workload).filter((pod) => isComing(pod)).length] as const)
		.filter(([workload, ready]) => countHealthy(present.podsOf(workload)) < ready);
}

function otherControlPlaneOut(roll: PlanRun, nodes: readonly string[]): string | undefined {
	const {state} = roll.cluster;
	const own = nodes.filter((node) => isControlPlaneNode(state, node));
	const isUnfinished = (name: string) => ![undefined, 'done'].includes(roll.entry(name)?.step);
	const others = state.nodes().filter((node) => isControlPlane(node) && node.name !== own[0]);
	const out = others.find((node) => own.includes(node.name) || !isNodeReady(node) || isUnfinished(node.name));
	return own.length > 0 && out ? `Control-plane node ${out.name} would be out together with ${own[0]}.` : undefined;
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
		roll.log(undefined, `Waiting for ${counted(gone - joined(), 'deleted node')} to be replaced.`);
		await roll.waitOut(() => (joined() < gone ? 'nodes are missing' : undefined));
	}

	await awaitReady(roll, starting);
	return isShort || starting.length > 0;
}

/** Forecasts a wave again, from the cluster as it is now. */
export async function clear(roll: PlanRun, nodes: readonly string[], canWait = true): Promise<WaveCheck> {
	const {cluster, maintenance, actor} = roll;
	const reason = (await roll.waitOut(() => undefined)) ?? otherControlPlaneOut(roll, nodes);
	if (reason) {
		return {setback: {nodes, reason}};
	}

	const rules = {...maintenance.plan, signal: actor.signal};
	const base = await baseOf(cluster, actor.signal);
	if (canWait && nodes.some((node) => roll.entry(node))) {
		// Which pods left before the interruption is no longer known, so all that are starting are waited for.
		await awaitReady(
			roll,
			inFlight(
				base,
				base.present.all('Pod').map((pod) => pod.workload),
			),
		);
		return clear(roll, nodes, false);
	}

	const wave = await tryWave(base, nodes, rules);
	if (isSafe(wave)) {
		return {forecast: wave.forecast};
	}

	if (canWait && (await awaitArrivals(roll, base, wave.forecast))) {
		return clear(
			roll,
			nodes.filter((node) => roll.node(node)),
			false,
		);
	}

	const unsafe = nodes.length === 1 ? nodes : await unsafeAlone(base, nodes, rules);
	const {verdict, risks} = wave.forecast;
	const why = `The forecast is now ${verdict}. ${listed(unique(risks.map(({text}) => text)), 3)}`;
	return {setback: {nodes: unsafe.length > 0 ? unsafe : nodes, reason: why}, isDivisible: unsafe.length === 0};
}
