import {setImmediate} from 'node:timers/promises';
import type {Cluster, ReadOptions} from '../cluster/cluster.ts';
import {SimulatedCluster} from '../simulator/index.ts';
import {ApiError} from '../base/errors.ts';
import {message, type Message, type Sayable} from '../base/message.ts';
import {isDaemon, isHealthy, isMirror} from '../api/pods.ts';
import type {AnyRecord, Change, Pod} from '../api/records.ts';
import {membersOf, type Member} from '../state/control-plane.ts';
import type {ClusterState} from '../state/state.ts';
import {Timeline} from '../state/timeline.ts';
import type {Action, Obstacle} from '../operations/action.ts';
import {newRun} from '../operations/run.ts';
import {perform} from '../operations/perform.ts';
import {budgetStatusOf} from '../placement/budgets.ts';

/** A cluster made ready for any number of forecasts. */
export type Base = {
	/** A copy in which all that was under way has run its course, so that none of it is blamed on an action. */
	readonly settled: SimulatedCluster;
	/** The state before that. */
	readonly present: ClusterState;
	/** The control plane as first seen: the model would let a member that is restarting recover, and it may not. */
	readonly members: readonly Member[];
	/** Why nothing forecast from this base can be trusted. */
	readonly flaws: readonly Message[];
	/** Pods made in all the rehearsals that stem from it: a measure of work that is the same on every machine. */
	readonly work: {pods: number};
};

/** All that happened when actions were performed on a fork of a base. */
export type Rehearsal = Readonly<Awaited<ReturnType<typeof rehearse>>>;

/** The loss of a pod that left a budget with fewer healthy ones than it demands. */
type Breach = {readonly budget: string; readonly pod: Pod; readonly healthy: number; readonly needed: number};

export async function baseOf(cluster: Cluster, signal?: AbortSignal): Promise<Base> {
	await cluster.loaded();
	const {link} = cluster;
	const present = cluster.state.fork();
	const settled = SimulatedCluster.copyOf(cluster, {pace: 'instant'});
	const ending = await settled.settle({signal});
	const flaws = [
		...(link.status === 'stale' ? [message('view-stale', link.reason)] : []),
		...(ending === 'capped' ? [message('never-rests-alone')] : []),
	];
	return {settled, present, members: membersOf(present), flaws, work: {pods: 0}};
}

/** A base that starts where a rehearsal ended. */
export const baseAfter = ({base, cluster}: Rehearsal): Base => ({...base, settled: cluster, present: cluster.state});

export const nodesOf = (actions: readonly Action[]): string[] =>
	actions.flatMap((action) => ('nodes' in action ? action.nodes : []));

/** A node's own agents are meant to go down with it. */
export const goesWithNode = (pod: Pod, nodesOut: ReadonlySet<string>): boolean =>
	(isDaemon(pod) || isMirror(pod)) && nodesOut.has(pod.node ?? '');

/** The pod that a change takes out of service, unless by an eviction, which its budget has allowed. */
function unaskedLoss({before, after}: Change): Pod | undefined {
	if (before?.kind !== 'Pod' || !isHealthy(before)) {
		return undefined;
	}

	const isAsked = after?.kind === 'Pod' && (isHealthy(after) || after.disruption?.reason === 'EvictionByEvictionAPI');
	return isAsked ? undefined : before;
}

const breachesBy = (pod: Pod, cluster: Cluster): Breach[] =>
	cluster.state.budgetsCovering(pod).flatMap((budget) => {
		const status = budgetStatusOf(cluster.state, budget, cluster.now());
		const {currentHealthy: healthy = 0, desiredHealthy: needed = 0} = status;
		return healthy < needed ? {budget: budget.key, pod, healthy, needed} : [];
	});

export const isLive = (record: AnyRecord | undefined): boolean =>
	record !== undefined && record.deletesAt === undefined;

function observe(cluster: Cluster, nodesOut: ReadonlySet<string>) {
	const timeline = new Timeline();
	const createdPods = new Set<string>();
	const breaches: Breach[] = [];
	const deletedClaims: AnyRecord[] = [];
	const stop = cluster.subscribe((change) => {
		timeline.apply(change, cluster.state);
		if (change.after?.kind === 'Pod' && change.after.uid !== change.before?.uid) {
			createdPods.add(change.after.key);
		}

		if (change.before?.kind === 'PersistentVolumeClaim' && isLive(change.before) && !isLive(change.after)) {
			deletedClaims.push(change.before);
		}

		const lost = unaskedLoss(change);
		if (lost && !goesWithNode(lost, nodesOut)) {
			breaches.push(...breachesBy(lost, cluster));
		}
	});
	return {seen: {timeline, createdPods, deletedClaims, breaches}, stop};
}

/** Performs the actions for real on a fork, letting the cluster come to rest after each. */
export async function rehearse(base: Base, actions: readonly Action[], {seed, signal}: ReadOptions & {seed?: number}) {
	// An audit is thousands of these, and keys must keep working meanwhile.
	await setImmediate();
	signal?.throwIfAborted();
	const cluster = base.settled.fork({seed, isUnwatched: true});
	const start = cluster.now();
	const actor = {cluster, run: newRun('forecast', start), signal, isRehearsal: true};
	const nodesOut = new Set(nodesOf(actions.filter(({type}) => type === 'drain' || type === 'outage')));
	const {seen, stop} = observe(cluster, nodesOut);
	const obstacles: Obstacle[] = [];
	/** What the API server answered to the action that it refused. */
	let rejection: Sayable | undefined;
	let isCapped = false;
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

		isCapped ||= (await cluster.settle({signal})) === 'capped';
	}

	stop();
	base.work.pods += seen.createdPods.size;
	const seconds = Math.round((cluster.now() - start) / 1000);
	return {base, actions, cluster, ...seen, obstacles, rejection, isCapped, nodesOut, seconds};
}
