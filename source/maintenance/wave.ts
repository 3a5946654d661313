import {differences} from '../guard/compare.ts';
import {waveDrainOf} from '../plan/search.ts';
import type {Forecast} from '../forecast/types.ts';
import {groupBy} from '../base/collections.ts';
import {ApiError, AccessError, messageOf} from '../base/errors.ts';
import {listed} from '../base/text.ts';
import {Timeline} from '../state/timeline.ts';
import {perform} from '../operations/perform.ts';
import {eachSettled} from '../operations/settled.ts';
import type {Setback} from './progress.ts';
import {awaitReady, targetsOnceBack, targetsWhileOut} from './recovery.ts';
import type {PlanRun} from './plan-run.ts';
import {admit, service, type NodeInService} from './service.ts';

/** Resolves with the nodes that could not be emptied, or whose pods have not recovered elsewhere. */
async function empty(roll: PlanRun, nodes: readonly string[], forecast: Forecast): Promise<Setback[]> {
	const {cluster, actor, maintenance, timeout} = roll;
	const timeline = new Timeline();
	const stop = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
	});
	try {
		roll.enter('draining', nodes);
		const outcome = await perform(waveDrainOf(nodes, {...maintenance.plan.drain, timeout}), actor);
		const stuck = groupBy(outcome.obstacles, ({pod}) => pod.node ?? '');
		const emptied = nodes.filter((node) => !stuck.has(node));
		roll.enter('recovering', emptied);
		const unrecovered = emptied.length > 0 ? await awaitReady(roll, targetsWhileOut(forecast)) : undefined;
		for (const difference of differences(forecast, timeline, outcome)) {
			roll.log(undefined, `Unlike the forecast: ${difference}`);
		}

		const setbacks = [...stuck].map(([node, obstacles]) => ({
			nodes: [node],
			reason: `The drain did not finish: ${listed(
				obstacles.map(({pod, reason}) => `${pod.key}: ${reason}`),
				2,
			)}`,
		}));
		return unrecovered ? [...setbacks, {nodes: emptied, reason: unrecovered}] : setbacks;
	} finally {
		stop();
	}
}

/** A refused or lost request is the operator's to decide on, like any other failure. */
function asSetback(nodes: readonly string[], error: unknown): Setback[] {
	if (error instanceof ApiError || error instanceof AccessError) {
		return [{nodes, reason: messageOf(error)}];
	}

	throw error;
}

async function serviceAll(roll: PlanRun, patients: readonly NodeInService[]): Promise<Setback[]> {
	const {exec, awaitOperator} = roll.options;
	const awaited = patients.filter(({entry}) => entry.step === 'begun').map(({name}) => name);
	if (exec === undefined && awaitOperator && awaited.length > 0) {
		roll.enter('working', awaited);
		await awaitOperator(awaited);
	}

	// Settled, so that an interruption leaves no command running.
	const results = await Promise.allSettled(patients.map(async (patient) => service(roll, patient)));
	return results.flatMap((result, index) => {
		const nodes = patients.slice(index, index + 1).map(({name}) => name);
		if (result.status === 'rejected') {
			return asSetback(nodes, result.reason);
		}

		return result.value ? [{nodes, reason: result.value}] : [];
	});
}

/** Takes nodes out, has them serviced, and brings them back. Resolves with those that are left cordoned. */
export async function runWave(roll: PlanRun, nodes: readonly string[], forecast: Forecast): Promise<Setback[]> {
	try {
		const patients: NodeInService[] = [];
		await eachSettled(nodes, async (node) => patients.push(await admit(roll, node)));
		const toDrain = patients.filter(({name, entry}) => entry.step === 'begun' && roll.node(name)).map(({name}) => name);
		const stuck = toDrain.length > 0 ? await empty(roll, toDrain, forecast) : [];
		const drained = patients.filter(({name}) => !stuck.some((setback) => setback.nodes.includes(name)));
		const setbacks = [...stuck, ...(await serviceAll(roll, drained))];
		const reason = setbacks.length > 0 ? undefined : await awaitReady(roll, targetsOnceBack(forecast));
		return reason ? [{nodes: [], reason}] : setbacks;
	} catch (error) {
		return asSetback(nodes, error);
	}
}
