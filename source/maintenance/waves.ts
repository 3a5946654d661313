// The order of a roll: which wave comes next, and what happens when one cannot go on.
import {message, type Sayable} from '../base/message.ts';
import {rampUp} from '../plan/ramp.ts';
import type {ClusterState} from '../state/state.ts';
import {isToDrain, runPreparedWave} from './before.ts';
import {awaitGate, waiveGate} from './gate.ts';
import {entriesOf} from './node-progress.ts';
import type {PlanRun} from './plan-run.ts';
import type {Decision, Maintenance, RollSummary, Setback} from './progress.ts';
import {awaitRecovery} from './recovery.ts';
import {isUpgraded} from './upgrade.ts';
import {steer, stopSteering} from './steer.ts';
import {checkWave} from './wave-check.ts';

type Waves = Array<readonly string[]>;

/** The waves as they will run. */
export function withCanary(state: ClusterState, {plan, run, isResumed, done}: Maintenance): Waves {
	const entries = entriesOf(state, run);
	const begun = plan.waves[0]?.filter((node) => entries.has(node)) ?? [];
	return rampUp(state, plan.waves, begun, !isResumed || done.length === 0);
}

const decide = async ({options, signal, probes}: PlanRun, setback: Setback): Promise<Decision> => {
	signal.throwIfAborted();
	return probes.excess ? 'stop' : ((await options.decide?.(setback)) ?? 'stop');
};

/** Resolves with the nodes to try again, or with undefined to stop. */
async function resolveSetbacks(roll: PlanRun, setbacks: readonly Setback[]): Promise<string[] | undefined> {
	for (const {nodes, reason} of setbacks) {
		roll.enter('failed', nodes, reason);
		roll.log(undefined, message('about-nodes', nodes, reason));
	}

	const again: string[] = [];
	for (const setback of setbacks) {
		const decision = await decide(roll, setback);
		if (decision === 'stop') {
			return undefined;
		}

		const isSkipped = decision === 'skip';
		roll.enter(isSkipped ? 'skipped' : 'waiting', setback.nodes, isSkipped ? setback.reason : undefined);
		again.push(...(isSkipped ? [] : setback.nodes));
	}

	return again;
}

/** Resolves with whether to go on: the wait has ended well, or the operator says so. */
async function getPast(
	roll: PlanRun,
	wait: () => Promise<Sayable | undefined>,
	onSkip?: (roll: PlanRun) => void,
): Promise<boolean> {
	const reason = await wait();
	if (!reason) {
		return true;
	}

	roll.log(undefined, reason);
	const decision = await decide(roll, {nodes: [], reason});
	if (decision === 'skip') {
		onSkip?.(roll);
	}

	roll.holdup = decision === 'stop' ? reason : undefined;
	return decision === 'retry' ? getPast(roll, wait, onSkip) : decision === 'skip';
}

/** Waits for the workloads of those that are done, then for the gate. To skip one is not to skip the other. */
async function recover(roll: PlanRun, nodes: readonly string[]): Promise<boolean> {
	const done = nodes.filter((node) => roll.stages.get(node)?.stage === 'done');
	const isWhole = await getPast(roll, async () => awaitRecovery(roll, done));
	return isWhole && getPast(roll, async () => awaitGate(roll), waiveGate);
}

/** Resolves with the waves to put in this one's place, or with undefined to stop. */
async function attempt(roll: PlanRun, nodes: readonly string[], onStart: () => void): Promise<Waves | undefined> {
	const toDrain = nodes.filter((node) => isToDrain(roll, node));
	const check = await checkWave(roll, toDrain);
	if (roll.probes.excess) {
		return undefined;
	}

	if ('forecast' in check) {
		onStart();
		const again = await resolveSetbacks(roll, await runPreparedWave(roll, nodes, check.forecast));
		const isCutShort = roll.probes.excess && nodes.some((node) => roll.stages.get(node)?.stage !== 'done');
		return again && !isCutShort && (await recover(roll, nodes)) ? [again] : undefined;
	}

	const {setback, isDivisible} = check;
	if (isDivisible && !roll.maintenance.isExact) {
		roll.log(undefined, message('splitting-wave', setback.reason));
		return [0, 1].map((half) => nodes.filter((_, index) => index % 2 === half));
	}

	const again = await resolveSetbacks(roll, [setback]);
	// The gate may have been put off for a node that is now skipped.
	const mayGoOn = again && (again.length > 0 || (await recover(roll, [])));
	return mayGoOn ? [nodes.filter((node) => again.includes(node) || !setback.nodes.includes(node))] : undefined;
}

/** The gate is put off while a node is out, so those are brought back before any other is begun. */
function outFirst({options, entries}: PlanRun, waves: Waves): Waves {
	const only = (isOut: boolean) => waves.map((wave) => wave.filter((node) => entries.has(node) === isOut));
	return (options.gate === undefined ? waves : [...only(true), ...only(false)]).filter((wave) => wave.length > 0);
}

type Ending = Pick<RollSummary, 'result' | 'waves'>;

async function runQueue(roll: PlanRun): Promise<Ending> {
	const {cluster, maintenance, options, brakes} = roll;
	const waves: Waves = [];
	let queue = (await recover(roll, maintenance.done))
		? outFirst(roll, withCanary(cluster.state, maintenance))
		: undefined;
	while (queue && queue.length > 0) {
		const [planned = [], ...rest]: Waves = queue;
		const gone = planned.filter((node) => !roll.node(node));
		const upgraded = planned.filter(
			(node) => !roll.entries.has(node) && isUpgraded(cluster.state, node, maintenance.plan.upgrade?.until),
		);
		const nodes = planned.filter((node) => !gone.includes(node) && !upgraded.includes(node));
		roll.enter('done', upgraded, message('already-upgraded'));
		roll.enter('done', gone, message('node-replaced'));
		const isLate = cluster.now() >= (options.deadline ?? Infinity);
		if (nodes.some((node) => !roll.entries.has(node)) && (isLate || brakes.isLastWave || roll.probes.excess)) {
			return {result: isLate ? 'deadline' : 'stopped', waves};
		}

		const start = () => {
			waves.push(nodes);
			roll.emit({type: 'wave', number: waves.length, total: waves.length + rest.length, nodes});
		};

		await steer(roll, nodes, rest.flat());
		const next = nodes.length > 0 ? await attempt(roll, nodes, start) : [];
		queue = next && outFirst(roll, [...next, ...rest]);
	}

	return {result: queue ? 'completed' : 'stopped', waves};
}

/** A roll that could not take back its taints has not completed: the same command, or an undo, has that left to do. */
export async function runWaves(roll: PlanRun): Promise<Ending> {
	const ending = await runQueue(roll).catch(async (error: unknown) => {
		await stopSteering(roll);
		throw error;
	});
	return (await stopSteering(roll)) ? ending : {...ending, result: 'stopped'};
}
