import {auditOn} from '../audit/audit.ts';
import {messageOf, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {apiDowntimes} from '../forecast/checks/control-plane.ts';
import {baseOf} from '../forecast/rehearse.ts';
import type {Intent} from '../guard/proposal.ts';
import {eachSettled} from '../operations/settled.ts';
import {lopsidedSince} from '../plan/lopsided.ts';
import {waveDrainOf} from '../plan/search.ts';
import {unlessOvertaken} from './lock.ts';
import {digestOf} from './node-progress.ts';
import {PlanRun} from './plan-run.ts';
import type {Maintenance, RollOptions, RollSummary, Steering} from './progress.ts';
import {shortfallsSince} from './shortfalls.ts';
import {runWaves, withCanary} from './waves.ts';

/** What a yes to a plan agrees to: each wave's drain, for as long as it is safe. */
export const intentsOf = ({state}: Cluster, maintenance: Maintenance): Intent[] =>
	withCanary(state, maintenance).map((nodes) => ({
		action: waveDrainOf(nodes, maintenance.plan.drain),
		hazards: apiDowntimes(state, nodes),
	}));

async function agree({cluster, guard, maintenance, options}: PlanRun): Promise<void> {
	guard.checkWritable();
	const missing = await cluster.missingRights([{verb: 'patch', kind: 'Node'}]);
	if (missing.length > 0) {
		throw new RefusalError(message('may-not-cordon'));
	}

	await guard.agree(intentsOf(cluster, maintenance), options.question);
}

async function summarize(roll: PlanRun): Promise<RollSummary> {
	const {cluster, signal, probes} = roll;
	const {plan, run, done, isResumed} = roll.maintenance;
	const start = cluster.now();
	const first = cluster.state.fork();
	const auditNow = async () => auditOn(await baseOf(cluster, signal), {drain: plan.drain, signal});
	roll.enter('done', done);
	roll.enter('waiting', plan.waves.flat());
	// The first audit works on a copy, in the time that the first waves spend waiting.
	const [auditing, rolling] = [auditNow(), runWaves(roll)] as const;
	await Promise.allSettled([auditing, rolling]);
	const outcome = await rolling;
	const seconds = Math.round((cluster.now() - start) / 100) / 10;
	await probes.awaitRecovery(signal);
	await probes.catchUp(signal);
	probes.stop();
	const probed = {probes: probes.results, excess: probes.excess?.text};
	const nodes = [...roll.stages].map(([name, {stage, reason}]) => ({
		name,
		stage,
		reason,
		isCordoned: roll.node(name)?.isCordoned ?? false,
	}));
	const last = await baseOf(cluster, signal);
	const evening = {drain: plan.drain, scope: cluster.identity.flags, signal, isResumed};
	const told = {reason: outcome.result === 'stopped' ? roll.holdup : undefined, tally: roll.tally()};
	return {
		...outcome,
		...told,
		runId: run.id,
		nodes,
		seconds,
		...probed,
		short: shortfallsSince(first, last.present),
		before: await auditing,
		after: await auditOn(last, {drain: plan.drain, signal}),
		lopsided: outcome.result === 'completed' ? await lopsidedSince(first, last, evening) : [],
	};
}

/** Clears the progress of a completed roll. One note speaks for all until the others are gone, in case this is cut off. */
async function forget(roll: PlanRun, {nodes}: RollSummary): Promise<void> {
	const chosen = nodes.filter(({name}) => roll.entries.has(name) && roll.cluster.state.get('Node', name));
	const names = chosen.map(({name}) => name);
	const last = names.find((name) => roll.entries.get(name)?.finished) ?? names[0];
	const entry = last === undefined ? undefined : roll.entries.get(last);
	if (last !== undefined && entry) {
		const finished = nodes.flatMap(({name, stage}) => (stage === 'done' ? digestOf(name) : []));
		await roll.record(last, {...entry, finished});
		await eachSettled(names, async (name) => name === last || roll.record(name));
		await roll.lock?.release();
		await roll.record(last);
	}
}

/** Has a plan agreed, and carries it out alone. An interruption leaves its progress in the journal. */
export async function runPlan(
	cluster: Cluster,
	maintenance: Maintenance,
	options: RollOptions & Steering = {},
): Promise<RollSummary> {
	const roll = new PlanRun(cluster, maintenance, options);
	await unlessOvertaken(cluster, async () => agree(roll));
	await roll.probes.start(roll.signal);
	roll.probes.signal.addEventListener('abort', () => {
		roll.log(undefined, messageOf(roll.probes.excess));
	});
	try {
		await roll.patiently(async () => roll.lock?.acquire());
		const summary = await summarize(roll);
		await options.onSummary?.(summary);
		if (summary.result === 'completed') {
			await forget(roll, summary).catch((error: unknown) => {
				roll.log(undefined, message('notes-left', maintenance.run.id, messageOf(error)));
			});
		}

		return summary;
	} finally {
		roll.probes.stop();
		roll.waits.endDrain();
		await roll.lock?.release();
	}
}
