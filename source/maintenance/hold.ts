// What a wave waits for on its cordoned nodes before it is drained: Jobs, do-not-disrupt pods and primaries.
import type {Pod} from '../api/records.ts';
import {message, type Sayable} from '../base/message.ts';
import type {WaitingForecast} from '../forecast/waiting.ts';
import type {Obstacle} from '../operations/action.ts';
import {occupantsOf} from '../operations/drain-filters.ts';
import {eachSettled} from '../operations/settled.ts';
import {waveDrainOf} from '../plan/search.ts';
import {SimulatedCluster} from '../simulator/index.ts';
import {awaitedOn, isJobPod, pleaOf, standbysOf} from '../state/awaited.ts';
import type {PlanRun} from './plan-run.ts';
import type {Setback} from './progress.ts';
import {checkWave} from './wave-check.ts';

const cordonWait = 2000;

/** A do-not-disrupt pod may never end, so this wait has a limit even where the others have none. */
const defaultLimit = 15 * 60_000;

/** Nothing ends by itself in a simulation, which someone may be watching. */
const simulatedLimit = 10_000;

function limitOf({options: {waitLimit, timeout = Infinity}, cluster}: PlanRun): number {
	const fallback = cluster.identity.mode === 'live' ? defaultLimit : simulatedLimit;
	return waitLimit ?? (timeout < Infinity ? timeout : fallback);
}

const leavingFrom = ({cluster, maintenance}: PlanRun, node: string) =>
	occupantsOf(cluster.state, node, maintenance.plan.drain, cluster.now());

function awaitedAmong(roll: PlanRun, nodes: readonly string[]): Pod[] {
	return nodes.flatMap((node) =>
		awaitedOn(roll.cluster.state, node).filter((pod) => leavingFrom(roll, node).includes(pod)),
	);
}

async function cordon(roll: PlanRun, nodes: readonly string[], forecast: WaitingForecast): Promise<void> {
	const {cluster, guard, probes, signal} = roll;
	const present = () => nodes.filter((node) => roll.node(node));
	await roll.patiently(async () => guard.act({type: 'cordon', nodes: present()}, forecast, probes.signal));
	const areCordoned = () => present().every((node) => roll.node(node)?.isCordoned);
	await cluster.until(areCordoned, {deadline: cluster.now() + cordonWait, signal});
}

/** A simulated roll takes its plan at its word, and says so. */
function playOut(roll: PlanRun, pods: readonly Pod[], code: 'job-end-simulated' | 'release-simulated'): void {
	if (roll.cluster instanceof SimulatedCluster && roll.cluster.identity.mode !== 'live') {
		for (const {key, node} of pods) {
			roll.log(node, message(code, key));
			roll.cluster.suppose([key]);
		}
	}
}

const describe = (pod: Pod) =>
	isJobPod(pod) ? message('job-still-runs', pod.key) : message('pod-asks-to-stay', pod.key, pleaOf(pod) ?? '');

type Held = {
	readonly nodes: readonly string[];
	readonly forecast: WaitingForecast;
	readonly setbacks: readonly Setback[];
};

/** The cluster has moved on during the wait, so the wave is forecast again, less the nodes of Jobs that must finish. */
async function reconsider(roll: PlanRun, held: Held): Promise<Held> {
	const {nodes, setbacks} = held;
	const check = nodes.length > 0 ? await checkWave(roll, nodes) : held;
	if ('setback' in check) {
		return {...held, nodes: [], setbacks: [...setbacks, {nodes, reason: check.setback.reason}]};
	}

	const [job] = nodes.length > 0 ? (check.forecast.awaited?.jobs ?? []) : [];
	if (job?.node === undefined) {
		return {...held, forecast: check.forecast};
	}

	const setback = {nodes: [job.node], reason: message('job-outlasted-wait', job.workload, limitOf(roll))};
	return reconsider(roll, {
		...held,
		nodes: nodes.filter((node) => node !== job.node),
		setbacks: [...setbacks, setback],
	});
}

/** Waits for Jobs and do-not-disrupt pods. Resolves with the nodes to drain; nothing has been evicted from the others. */
export async function awaitPods(
	roll: PlanRun,
	nodes: readonly string[],
	forecast: WaitingForecast,
): Promise<Held | undefined> {
	if (awaitedAmong(roll, nodes).length === 0) {
		return undefined;
	}

	await cordon(roll, nodes, forecast);
	roll.enter('holding', nodes);
	const limit = limitOf(roll);
	const cordoned = () => nodes.filter((node) => roll.node(node)?.isCordoned);
	const complaint = () => {
		const pods = awaitedAmong(roll, cordoned());
		return pods.length > 0
			? message(
					'several',
					pods.map((pod) => describe(pod)),
				)
			: undefined;
	};

	if (limit > 0) {
		await roll.waitOut(complaint, roll.probes.signal, {timeout: limit, nodes});
		playOut(roll, forecast.awaited?.jobs ?? [], 'job-end-simulated');
	}

	const opened = nodes.filter((node) => roll.node(node)?.isCordoned === false);
	const setbacks = opened.map((node) => ({nodes: [node], reason: message('node-opened', node)}));
	const held = await reconsider(roll, {nodes: cordoned(), forecast, setbacks});
	for (const {key, node} of awaitedAmong(roll, held.nodes)) {
		roll.log(node, message('wait-is-over', key, limit));
	}

	return held;
}

/** Those whose role can go to a standby at once. One that shares the wave with a standby may need it moved first. */
function primariesOn(roll: PlanRun, nodes: readonly string[]): Pod[] {
	const pods = roll.maintenance.plan.drain.disableEviction ? [] : nodes.flatMap((node) => leavingFrom(roll, node));
	return pods.filter((pod) => {
		const standbys = standbysOf(roll.cluster.state, pod);
		return standbys.length > 0 && standbys.every(({node = ''}) => !nodes.includes(node));
	});
}

/**
Evicts primaries ahead of all else, so that a switchover that never comes costs no other pod.

It asks for the eviction while it waits, since that is what some operators answer to.
*/
export async function awaitOperators(
	roll: PlanRun,
	nodes: readonly string[],
	forecast: WaitingForecast,
): Promise<Obstacle[]> {
	const {guard, maintenance, probes} = roll;
	const timeout = roll.timeout < Infinity ? roll.timeout : undefined;
	const [primaries, held] = [primariesOn(roll, nodes), forecast.awaited?.held ?? []];
	await (primaries.length + held.length > 0 ? cordon(roll, nodes, forecast) : undefined);
	for (const {key, node} of primaries) {
		roll.log(node, message('awaiting-switchover', key, timeout));
	}

	playOut(roll, held, 'release-simulated');
	const obstacles: Obstacle[] = [];
	await eachSettled(primaries, async ({node = '', namespace, labels}) => {
		const only = {namespace, podSelector: {matchLabels: labels}, timeout};
		const drain = waveDrainOf([node], {...maintenance.plan.drain, ...only});
		const outcome = await roll.patiently(async () => guard.act(drain, forecast, probes.signal));
		obstacles.push(...outcome.obstacles.map((obstacle) => ({...obstacle, reason: whyKept(obstacle, timeout)})));
	});
	return obstacles;
}

const whyKept = ({cause, reason}: Obstacle, timeout?: number): Sayable =>
	cause === 'budget' ? message('never-released', reason, timeout) : reason;
