import {setImmediate} from 'node:timers/promises';
import type {Cluster, ReadOptions} from '../cluster/cluster.ts';
import {SimulatedCluster} from '../simulator/index.ts';
import {unique} from '../base/collections.ts';
import {ApiError} from '../base/errors.ts';
import {isMessage, message, type Message, type Sayable} from '../base/message.ts';
import type {Pod} from '../api/records.ts';
import {membersOf, type Member} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import type {Action, Obstacle, Progress} from '../operations/action.ts';
import {newRun, runLabel} from '../operations/run.ts';
import {perform} from '../operations/perform.ts';
import {observe, type Seen} from './observe.ts';
import {mayRunLate, slowestCopyOf} from './slowest.ts';
import {followChanges, leaveAlone, setAside, type UnderWay} from './under-way.ts';

export {goesWithNode, isLive} from './observe.ts';

/** A cluster made ready for any number of forecasts. */
export type Base = {
	/** Where rehearsals start: a copy whose controllers have caught up, with all that takes time still to come. */
	readonly settled: SimulatedCluster;
	/** The state before that. */
	readonly present: ClusterState;
	/** How it ends if nothing is done. */
	readonly alone: SimulatedCluster;
	/** What happens on the way there, unless the cluster is at rest. */
	readonly underWay: UnderWay | undefined;
	/** The pods that start times are learned from. */
	readonly examples: readonly Pod[];
	/** The control plane as first seen: the model would let a member that is restarting recover, and it may not. */
	readonly members: readonly Member[];
	/** Why nothing forecast from this base can be trusted. */
	readonly flaws: readonly Message[];
	/** Pods made in all the rehearsals that stem from it: a measure of work that is the same on every machine. */
	readonly work: {pods: number};
};

/** All that happened when actions were performed on a fork of a base. */
export type Rehearsal = Stage &
	Performance & {
		/** The workloads that change only as they would have anyway. */
		readonly bystanders: ReadonlySet<string> | undefined;
		readonly endsAt: number;
		readonly seconds: number;
	};

/** `pods` are those that may have to be replaced: by default, all. */
export async function baseOf(cluster: Cluster, signal?: AbortSignal, pods?: readonly Pod[]): Promise<Base> {
	await cluster.loaded();
	await cluster.lookUpReferences?.(pods ?? cluster.state.all('Pod'));
	const {link} = cluster;
	const present = cluster.state.fork();
	const alone = SimulatedCluster.copyOf(cluster, {pace: 'instant'});
	const examples = alone.state.all('Pod');
	await alone.until(() => false, {deadline: alone.now(), signal});
	const start = alone.fork();
	const {ending, underWay} = await leaveAlone(alone, signal);
	const settled = underWay ? start : alone;
	const flaws = [
		...(link.status === 'stale' ? [message('view-stale', link.reason)] : []),
		...(ending === 'capped' ? [message('never-rests-alone')] : []),
	];
	return {settled, present, alone, underWay, examples, members: membersOf(present), flaws, work: {pods: 0}};
}

function podsMovedBy(action: Action, state: ClusterState): readonly Pod[] {
	if ('nodes' in action) {
		return action.type === 'cordon' ? [] : action.nodes.flatMap((node) => state.podsOn(node));
	}

	if (action.type === 'evict' || action.type === 'scale') {
		return state.podsOf(action.type === 'scale' ? action.workload : (state.get('Pod', action.pod)?.workload ?? ''));
	}

	const objects = action.type === 'apply' ? action.objects.map(({kind, metadata}) => ({kind, ...metadata})) : [];
	const targets = 'target' in action ? [action.target] : objects;
	return [
		...unique(targets.map(({namespace = ''}) => namespace)).flatMap((name) => state.inNamespace('Pod', name)),
		...targets.flatMap(({kind, name = ''}) => (kind === 'Node' ? state.podsOn(name) : [])),
	];
}

/** A base for these actions alone, which asks a live cluster only about what their pods need. */
export async function baseFor(cluster: Cluster, actions: readonly Action[], signal?: AbortSignal): Promise<Base> {
	await cluster.loaded();
	const pods = cluster.lookUpReferences && actions.flatMap((action) => podsMovedBy(action, cluster.state));
	return baseOf(cluster, signal, pods);
}

/** A base that starts where a rehearsal ended. */
export const baseAfter = ({base, cluster}: Rehearsal): Base => ({
	...base,
	settled: cluster,
	present: cluster.state,
	alone: cluster,
	underWay: undefined,
});

/** A copy on which these actions are done, with no time passing. */
export async function baseWith(base: Base, actions: readonly Action[]): Promise<Base> {
	const cluster = base.settled.fork();
	const actor = {cluster, run: newRun('forecast', cluster.now()), isRehearsal: true};
	for (const action of actions) {
		await perform(action, actor);
	}

	return {...base, settled: cluster};
}

export const nodesOf = (actions: readonly Action[]): string[] =>
	actions.flatMap((action) => ('nodes' in action ? action.nodes : []));

/** Those that are drained in order to be stopped. */
export const nodesShutDown = (actions: readonly Action[]): string[] =>
	nodesOf(actions.filter((action) => action.type === 'drain' && action.options.isShutdown));

/** Those whose agents are meant to go with them. An undo deletes the nodes that its runs added. */
function nodesTakenOut(action: Action, state: ClusterState): readonly string[] {
	if (action.type === 'undo') {
		return state.nodes().flatMap(({name, labels}) => (action.runs.includes(labels[runLabel] ?? '') ? name : []));
	}

	if (action.type === 'delete') {
		return action.target.kind === 'Node' ? [action.target.name] : [];
	}

	return action.type === 'drain' || action.type === 'outage' ? action.nodes : [];
}

/** Performs the actions for real, letting the cluster come to rest after each. */
async function performAll(cluster: SimulatedCluster, actions: readonly Action[], signal: AbortSignal | undefined) {
	/** What a surge said that it left undone. */
	const remarks: Message[] = [];
	const note = (progress: Progress) => {
		if (progress.type === 'left' && isMessage(progress.text)) {
			remarks.push(progress.text);
		}
	};

	const report = actions.some((action) => action.type === 'drain' && action.options.surge) ? note : undefined;
	const actor = {cluster, run: newRun('forecast', cluster.now()), signal, report, isRehearsal: true};
	const obstacles: Obstacle[] = [];
	/** What the API server answered to the action that it refused. */
	let rejection: Sayable | undefined;
	let isCapped = false;
	let doneAt = cluster.now();
	for (const action of actions) {
		try {
			const outcome = await perform(action, actor);
			// A pod that came back held nothing up, and `checkReturns` sees it whenever it lands.
			obstacles.push(...outcome.obstacles.filter(({cause}) => cause !== 'returned'));
		} catch (error) {
			if (!(error instanceof ApiError)) {
				throw error;
			}

			rejection ??= error.text;
		}

		doneAt = cluster.now();
		isCapped ||= (await cluster.settle({signal})) === 'capped';
	}

	return {obstacles, remarks, rejection, isCapped, doneAt};
}

/** A fork that is being acted on, and all that has been seen of it so far. */
export type Stage = Seen & {
	readonly base: Base;
	readonly cluster: SimulatedCluster;
	/** The nodes whose agents are meant to go with them. */
	readonly nodesOut: Set<string>;
};

/** What was done on a stage, and how it ended. */
export type Performance = Awaited<ReturnType<typeof performAll>> & {
	readonly actions: readonly Action[];
	/** What a timeout would find still there, if pods took as long as they may. */
	readonly stragglers: readonly Obstacle[];
	/** Its nodes go out in turn, and each is back or replaced before the end. */
	readonly isRoll: boolean;
};

type RehearsalOptions = ReadOptions & {readonly seed?: number};

/** Has a script act on a fork, beside all that is under way, and keeps what is its doing. */
export async function rehearseScript(
	base: Base,
	script: (stage: Stage) => Promise<Performance>,
	{seed, signal}: RehearsalOptions,
): Promise<Rehearsal> {
	// An audit is thousands of these, and keys must keep working meanwhile.
	await setImmediate();
	signal?.throwIfAborted();
	const {settled, underWay} = base;
	const cluster = settled.fork({seed, isUnwatched: true});
	const start = cluster.now();
	const nodesOut = new Set<string>();
	const {seen, stop} = observe(cluster, nodesOut);
	const changes = underWay && followChanges(cluster);
	const stage = {base, cluster, nodesOut, ...seen};
	const performance = await script(stage);
	stop();
	changes?.stop();
	base.work.pods += seen.createdPods.size;
	const bystanders = underWay && setAside(underWay, seen, cluster.state, performance.obstacles);
	const endsAt = changes?.lastOutside(bystanders, performance.doneAt) ?? cluster.now();
	return {...stage, ...performance, bystanders, endsAt, seconds: Math.round((endsAt - start) / 1000)};
}

export async function rehearse(base: Base, actions: readonly Action[], options: RehearsalOptions): Promise<Rehearsal> {
	const {settled} = base;
	const {seed, signal} = options;
	async function script({cluster, nodesOut, timeline}: Stage): Promise<Performance> {
		for (const node of actions.flatMap((action) => nodesTakenOut(action, settled.state))) {
			nodesOut.add(node);
		}

		const start = cluster.now();
		const outcome = await performAll(cluster, actions, signal);
		const isLate =
			outcome.obstacles.length === 0 && mayRunLate(actions, timeline, settled.state, outcome.doneAt - start);
		const slowest = isLate ? await performAll(slowestCopyOf(settled, seed), actions, signal) : undefined;
		return {...outcome, actions, stragglers: slowest?.obstacles ?? [], isRoll: false};
	}

	return rehearseScript(base, script, options);
}
