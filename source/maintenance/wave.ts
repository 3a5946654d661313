import {groupBy} from '../base/collections.ts';
import {AccessError, ApiError, messageOf} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import {apiDowntimes} from '../forecast/checks/control-plane.ts';
import type {Forecast} from '../forecast/types.ts';
import {differences} from '../guard/compare.ts';
import {UnconfirmedError} from '../guard/guard.ts';
import type {Action} from '../operations/action.ts';
import {eachSettled} from '../operations/settled.ts';
import {waveDrainOf} from '../plan/search.ts';
import {DowntimeError} from '../probes/probes.ts';
import {Timeline} from '../state/timeline.ts';
import {awaitOperators, awaitPods} from './hold.ts';
import type {PlanRun} from './plan-run.ts';
import type {Setback} from './progress.ts';
import {awaitReady, targetsOf} from './recovery.ts';
import {admit, giveBack, service} from './service.ts';
import {checkFit, UnfitError} from './work.ts';

/** A refused or lost request is the operator's to decide on, like any other failure. */
function asReason(error: unknown): Sayable {
	if ([ApiError, AccessError, UnconfirmedError, UnfitError].some((kind) => error instanceof kind)) {
		return messageOf(error);
	}

	throw error;
}

const drainOf = ({maintenance, timeout}: PlanRun, nodes: readonly string[]): Action =>
	waveDrainOf(nodes, {...maintenance.plan.drain, timeout: timeout < Infinity ? timeout : undefined});

/** Resolves with the nodes that could not be emptied, or whose pods have not recovered elsewhere. */
async function empty(roll: PlanRun, nodes: readonly string[], forecast: Forecast): Promise<Setback[]> {
	const {cluster, guard, entries, probes} = roll;
	const timeline = new Timeline();
	const stop = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
	});
	try {
		roll.enter('draining', nodes);
		const kept = await awaitOperators(roll, nodes, forecast);
		const free = () => nodes.filter((node) => roll.node(node) && kept.every(({pod}) => pod.node !== node));
		const drained = await roll.patiently(async () => guard.act(drainOf(roll, free()), forecast, probes.signal));
		const outcome = {obstacles: [...kept, ...(await roll.waits.explain(drained.obstacles, roll.signal))]};
		const stuck = groupBy(outcome.obstacles, ({pod}) => pod.node ?? '');
		const emptied = nodes.filter((node) => !stuck.has(node));
		roll.enter('recovering', emptied);
		const targets = emptied.flatMap((node) => entries.get(node)?.targets ?? []);
		const unrecovered = await awaitReady(roll, targets, probes.signal);
		// No machine goes down on the word of answers that are still to come.
		await probes.catchUp(roll.signal);
		probes.signal.throwIfAborted();
		for (const difference of differences(forecast, timeline, outcome)) {
			roll.log(undefined, message('unlike-forecast', difference));
		}

		const setbacks = [...stuck].map(([node, obstacles]) => ({
			nodes: [node],
			reason: message(
				'drain-unfinished',
				obstacles.map(({pod, reason}) => message('about', pod.key, reason)),
			),
		}));
		return unrecovered ? [...setbacks, {nodes: emptied, reason: unrecovered}] : setbacks;
	} finally {
		stop();
	}
}

/** Waits for every node, so that neither a failure nor an interruption leaves a command running. */
async function setbacksOf(nodes: readonly string[], task: (node: string) => Promise<Sayable | void>) {
	const results = await Promise.allSettled(nodes.map(async (node) => task(node)));
	return results.flatMap((result, index): Setback[] => {
		const reason = result.status === 'rejected' ? asReason(result.reason) : result.value;
		return reason ? [{nodes: nodes.slice(index, index + 1), reason}] : [];
	});
}

const spared = (nodes: readonly string[], setbacks: readonly Setback[]) =>
	nodes.filter((node) => !setbacks.some((setback) => setback.nodes.includes(node)));

/** A person is told that a node is theirs on the same terms as a command. */
async function handOver(roll: PlanRun, nodes: readonly string[]): Promise<Setback[]> {
	const {exec, awaitOperator} = roll.options;
	if (exec !== undefined || !awaitOperator) {
		return [];
	}

	const setbacks = await setbacksOf(nodes, async (node) => roll.node(node) && checkFit(roll, node));
	const ready = spared(nodes, setbacks);
	roll.enter('working', ready);
	await (ready.length > 0 ? awaitOperator(ready) : undefined);
	return setbacks;
}

const withHazards = ({cluster}: PlanRun, nodes: readonly string[], forecast: Forecast): Forecast => ({
	...forecast,
	risks: apiDowntimes(cluster.state, nodes),
});

async function admitAll(roll: PlanRun, nodes: readonly string[], forecast: Forecast): Promise<void> {
	const targetsOn = targetsOf(forecast, nodes);
	const wave = {at: roll.cluster.now(), seconds: forecast.seconds};
	await eachSettled(nodes, async (node) => admit(roll, node, targetsOn(node), wave));
}

/** Waits for what should not be disturbed, then drains. A `fresh` node that cannot be drained goes back into service. */
async function holdAndEmpty(roll: PlanRun, nodes: readonly string[], fresh: readonly string[], forecast: Forecast) {
	const held = await awaitPods(roll, nodes, forecast);
	if (!held) {
		return empty(roll, nodes, forecast);
	}

	const untouched = held.setbacks.flatMap((setback) => setback.nodes).filter((node) => fresh.includes(node));
	await eachSettled(untouched, async (node) => giveBack(roll, node, forecast));
	await admitAll(roll, held.nodes, held.forecast);
	const stuck =
		held.nodes.length > 0 ? await empty(roll, held.nodes, withHazards(roll, held.nodes, held.forecast)) : [];
	return [...held.setbacks, ...stuck];
}

/** Takes nodes out, has them serviced, and brings them back. Resolves with those that are left undone. */
export async function runWave(roll: PlanRun, nodes: readonly string[], expected: Forecast): Promise<Setback[]> {
	const forecast = withHazards(roll, nodes, expected);
	// An earlier attempt may have left a node in mid-reboot.
	const fresh = nodes.filter((node) => !roll.entries.has(node));
	try {
		await admitAll(roll, nodes, forecast);
		const begun = nodes.filter((node) => roll.entries.get(node)?.step === 'begun' && roll.node(node));
		const stuck = begun.length > 0 ? await holdAndEmpty(roll, begun, fresh, forecast) : [];
		const held = [...stuck, ...(await handOver(roll, spared(begun, stuck)))];
		return [...held, ...(await setbacksOf(spared(nodes, held), async (node) => service(roll, node, forecast)))];
	} catch (error) {
		if (error instanceof DowntimeError) {
			const held = nodes.flatMap((node) => (fresh.includes(node) ? [] : {nodes: [node], reason: error.text}));
			return [...held, ...(await setbacksOf(fresh, async (node) => giveBack(roll, node, forecast)))];
		}

		return [{nodes, reason: asReason(error)}];
	}
}
