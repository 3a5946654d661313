// The roll's side of `plan/steering.ts`: it sets the taints, and sees to it that none is left.
import {steeringTaint} from '../api/node-pools.ts';
import {formatTaint} from '../api/taints.ts';
import {hasStatus, messageOf} from '../base/errors.ts';
import {memoize} from '../base/memo.ts';
import {message} from '../base/message.ts';
import type {Forecast} from '../forecast/types.ts';
import type {Run} from '../operations/run.ts';
import {eachSettled} from '../operations/settled.ts';
import {ignoringGone} from '../operations/undo.ts';
import {isSteeredFrom, runsSteering, steerAway, steeredFrom} from '../plan/steering.ts';
import type {PlanRun} from './plan-run.ts';

/** How long an interrupted roll waits for an API that is away, before it leaves its taints to an undo. */
const lastChance = 5000;

/** A soft taint moves no pod and keeps none out. */
const harmless: Forecast = {
	verdict: 'safe',
	pods: [],
	workloads: [],
	unknown: [],
	risks: [],
	excused: [],
	notes: [],
	seconds: 0,
	times: [],
};

/** `written` has each node that may have the taint: a write can land although its answer, or its event, is lost. */
const memoryOf = memoize((_roll: PlanRun) => ({written: new Set<string>(), isRefused: false}));

/** A node that is gone needs nothing. */
const lift = async ({guard}: PlanRun, name: string, run: Run) =>
	ignoringGone(guard.liftSoftTaint(name, steeringTaint.key, run), 404);

/** Takes the taint off all nodes but these. One plan runs at a time, so another's taint is one that it left behind. */
async function liftAllBut(roll: PlanRun, kept: ReadonlySet<string>, signal: AbortSignal): Promise<void> {
	const {cluster, maintenance, lock} = roll;
	const {written} = memoryOf(roll);
	const isOwn = ({id}: {id: string}) => id === maintenance.run.id;
	await roll.patiently(async () => {
		const found = cluster.state.nodes().flatMap((node) => runsSteering(node).map((run) => ({name: node.name, run})));
		const strays = lock?.lost.aborted ? [] : found.filter(({run}) => !isOwn(run));
		const own = new Set([...written, ...found.flatMap(({name, run}) => (isOwn(run) ? name : []))]);
		await eachSettled(strays, async ({name, run}) => lift(roll, name, run));
		await eachSettled(
			[...own].filter((name) => !kept.has(name)),
			async (name) => {
				await lift(roll, name, maintenance.run);
				written.delete(name);
			},
		);
	}, signal);
}

/** Has the nodes tainted as the planner had them for this wave. A roll that may not taint goes on without. */
export async function steer(roll: PlanRun, wave: readonly string[], later: readonly string[]): Promise<void> {
	const {cluster, guard, signal} = roll;
	const memory = memoryOf(roll);
	const toCome = new Set(later.filter((name) => roll.node(name)));
	const wanted = memory.isRefused ? [] : steeredFrom(cluster.state, wave, toCome);
	try {
		await liftAllBut(roll, new Set(wanted), signal);
		await roll.patiently(async () => {
			const lacking = wanted.flatMap((name) => roll.node(name) ?? []).filter((node) => !isSteeredFrom(node));
			await eachSettled(lacking, async ({name}) => {
				memory.written.add(name);
				await guard.act(steerAway([name]), harmless).catch((error: unknown) => {
					if (roll.node(name) && !hasStatus(error, 404)) {
						throw error;
					}
				});
			});
		});
	} catch (error) {
		signal.throwIfAborted();
		roll.log(undefined, message('not-steering', messageOf(error)));
		memory.isRefused = hasStatus(error, 400, 403, 422);
	}
}

/** Resolves with whether every taint is gone. It never fails, since it runs while other failures are on their way out. */
export async function stopSteering(roll: PlanRun): Promise<boolean> {
	const {cluster, maintenance, signal} = roll;
	try {
		await liftAllBut(roll, new Set(), signal.aborted ? AbortSignal.timeout(lastChance) : signal);
		return true;
	} catch (error) {
		const seen = cluster.state.nodes().flatMap((node) => (runsSteering(node).length > 0 ? node.name : []));
		const left = [...new Set([...seen, ...memoryOf(roll).written])];
		roll.log(
			undefined,
			message('steering-left', formatTaint(steeringTaint), left, maintenance.run.id, messageOf(error)),
		);
		return false;
	}
}
