import type {Cluster} from '../cluster/cluster.ts';
import {auditOn} from '../audit/audit.ts';
import {isControlPlaneNode, movablePodsOn} from '../plan/shortlist.ts';
import {baseOf} from '../forecast/rehearse.ts';
import {RefusalError} from '../base/errors.ts';
import type {ClusterState} from '../state/state.ts';
import {listed} from '../base/text.ts';
import {eachSettled} from '../operations/settled.ts';
import {clear} from './wave-check.ts';
import {entryOf, writeEntry} from './node-progress.ts';
import type {Maintenance, RollOptions, RollSummary, Setback, Steering} from './progress.ts';
import {PlanRun} from './plan-run.ts';
import {runWave} from './wave.ts';

type Waves = Array<readonly string[]>;

/** The waves as they will run: one node goes first, so that a bad command or image spoils only that one. */
export function withCanary(state: ClusterState, {plan, run, isResumed, done}: Maintenance): Waves {
	const [first = [], ...rest] = plan.waves;
	const stake = (node: string) =>
		isControlPlaneNode(state, node) ? Number.MAX_SAFE_INTEGER : movablePodsOn(state, node).length;
	const begun = first.filter((node) => entryOf(state.get('Node', node), run));
	const [canary] = [...begun, ...first.toSorted((a, b) => stake(a) - stake(b))];
	const isPast = (isResumed && done.length > 0) || begun.length > 1;
	return isPast || canary === undefined || first.length === 1
		? [...plan.waves]
		: [[canary], first.filter((node) => node !== canary), ...rest];
}

async function checkRights({cluster}: PlanRun): Promise<void> {
	if (cluster.identity.isReadonly) {
		throw new RefusalError('A plan cannot be run with --readonly.', 'Rehearse it with --twin.');
	}

	const missing = await cluster.missingRights([{verb: 'patch', kind: 'Node'}]);
	if (missing.length > 0) {
		throw new RefusalError('This account may not patch nodes, so it cannot cordon them.', 'Rehearse it with --twin.');
	}
}

/** Resolves with the nodes to try again, or with undefined to stop. */
async function resolveSetbacks(roll: PlanRun, setbacks: readonly Setback[]): Promise<string[] | undefined> {
	for (const {nodes, reason} of setbacks) {
		roll.enter('failed', nodes, reason);
		roll.log(undefined, nodes.length > 0 ? `${listed(nodes)}: ${reason}` : reason);
	}

	const again: string[] = [];
	for (const setback of setbacks) {
		const decision = (await roll.options.decide?.(setback)) ?? 'stop';
		if (decision === 'stop') {
			return undefined;
		}

		roll.enter(
			decision === 'skip' ? 'skipped' : 'waiting',
			setback.nodes,
			decision === 'skip' ? setback.reason : undefined,
		);
		again.push(...(decision === 'retry' ? setback.nodes : []));
	}

	return again;
}

/** Resolves with the waves to put in this one's place, or with undefined to stop. */
async function attempt(roll: PlanRun, nodes: readonly string[], onStart: () => void): Promise<Waves | undefined> {
	// A node that has had its maintenance and awaits only its checks has no pods left to lose.
	const clearance = await clear(
		roll,
		nodes.filter((node) => roll.entry(node)?.step !== 'worked'),
	);
	if ('forecast' in clearance) {
		onStart();
		const again = await resolveSetbacks(roll, await runWave(roll, nodes, clearance.forecast));
		return again && [again];
	}

	const {setback, isDivisible} = clearance;
	if (isDivisible && !roll.maintenance.isExact) {
		roll.log(undefined, `Splitting the wave, as its nodes are no longer safe together. ${setback.reason}`);
		return [0, 1].map((half) => nodes.filter((_, index) => index % 2 === half));
	}

	const again = await resolveSetbacks(roll, [setback]);
	return again && [nodes.filter((node) => again.includes(node) || !setback.nodes.includes(node))];
}

async function runWaves(roll: PlanRun): Promise<Pick<RollSummary, 'result' | 'waves'>> {
	const {cluster, maintenance, options} = roll;
	const waves: Waves = [];
	let queue = withCanary(cluster.state, maintenance);
	while (queue.length > 0) {
		const [planned = [], ...rest] = queue;
		const nodes = planned.filter((node) => roll.node(node));
		roll.enter(
			'done',
			planned.filter((node) => !nodes.includes(node)),
			'deleted or replaced',
		);
		if (nodes.some((node) => !roll.entry(node)) && cluster.now() >= (options.deadline ?? Infinity)) {
			return {result: 'deadline', waves};
		}

		const start = () => {
			waves.push(nodes);
			options.onEvent?.({type: 'wave', number: waves.length, total: waves.length + rest.length, nodes});
		};

		const next = nodes.length > 0 ? await attempt(roll, nodes, start) : [];
		if (!next) {
			return {result: 'stopped', waves};
		}

		queue = [...next.filter((wave) => wave.length > 0), ...rest];
	}

	return {result: 'completed', waves};
}

/** Carries a plan out. The caller has had it confirmed. An interruption leaves its progress in the journal. */
export async function runPlan(
	cluster: Cluster,
	maintenance: Maintenance,
	options: RollOptions & Steering = {},
): Promise<RollSummary> {
	const {plan, run, done} = maintenance;
	const {signal} = options;
	const roll = new PlanRun(cluster, maintenance, options);
	await checkRights(roll);
	const start = cluster.now();
	const auditNow = async () => auditOn(await baseOf(cluster, signal), {drain: plan.drain, signal});
	roll.enter('done', done);
	roll.enter('waiting', plan.waves.flat());
	// The first audit works on a copy, in the time that the first waves spend waiting.
	const [auditing, rolling] = [auditNow(), runWaves(roll)] as const;
	await Promise.allSettled([auditing, rolling]);
	const outcome = await rolling;
	const nodes = [...roll.stages].map(([name, {stage, reason}]) => ({
		name,
		stage,
		reason,
		isCordoned: roll.node(name)?.isCordoned ?? false,
	}));
	const finished = outcome.result === 'completed' ? nodes : [];
	const forget = eachSettled(finished, async ({name}) => writeEntry(roll.actor, name, undefined));
	const seconds = Math.round((cluster.now() - start) / 100) / 10;
	const [before, after] = await Promise.all([auditing, auditNow(), forget]);
	return {...outcome, runId: run.id, nodes, seconds, before, after};
}
