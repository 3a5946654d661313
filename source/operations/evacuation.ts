import {StalledError} from '../cluster/cluster.ts';
import {groupBy} from '../model/collections.ts';
import {isHealthy, isTerminating} from '../model/pods.ts';
import type {Budget, Pod} from '../model/records.ts';
import type {Actor, DrainOptions, Obstacle} from './action.ts';
import {tryEvict} from './evict.ts';
import {eachSettled} from './settled.ts';

// Changes wake the drain; this covers refusals that no watched object explains, such as a webhook's.
const retryInterval = 5000;

type Departure = {
	/** As it was when last looked at. */
	pod: Pod;
	/** The one budget that the pod would spend from, as it was when last looked at. */
	budget?: Budget;
	stage: 'due' | 'waiting' | 'leaving' | 'failed';
	obstacle?: Obstacle;
};

/** A budget that was just edited answers with a ten-second delay until its controller has seen it. */
const isProcessed = ({generation = 0, status}: Budget) => (status.observedGeneration ?? 0) >= generation;

function describeClosed(budget: Budget): string {
	const {desiredHealthy = 0, currentHealthy = 0} = budget.status;
	return isProcessed(budget)
		? `The disruption budget ${budget.name} needs ${desiredHealthy} healthy pods and has ${currentHealthy} currently`
		: `The disruption budget ${budget.name} is still being processed by the server`;
}

/** Evicts a set of pods as fast as their budgets allow, and follows each by UID until it is gone. */
export class Evacuation {
	readonly #departures: Set<Departure>;
	/** The version of each budget that was last spent from: it says nothing more until it changes. */
	readonly #spent = new Map<string, Budget>();

	constructor(
		private readonly actor: Actor,
		pods: readonly Pod[],
		private readonly options: DrainOptions,
	) {
		this.#departures = new Set(pods.map((pod) => ({pod, stage: 'due'})));
	}

	/** Resolves with the pods that are still there when nothing more can happen, or at the deadline. */
	async run(deadline: number): Promise<Obstacle[]> {
		const {cluster, signal} = this.actor;
		let retryAt = cluster.now() + retryInterval;
		try {
			do {
				const isRetry = cluster.now() >= retryAt;
				retryAt = isRetry ? cluster.now() + retryInterval : retryAt;
				await this.#evictDue(isRetry);
				await cluster.until(() => this.#review() || this.#isOver(), {
					deadline: Math.min(deadline, retryAt),
					isPeriodic: retryAt < deadline,
					signal,
				});
			} while (!this.#isOver() && cluster.now() < deadline);
		} catch (error) {
			if (!(error instanceof StalledError)) {
				throw error;
			}
		}

		return [...this.#departures].map(
			({pod, obstacle}) => obstacle ?? {pod, cause: 'terminating', reason: 'it is still terminating'},
		);
	}

	#isOver(): boolean {
		return [...this.#departures].every(({stage}) => stage === 'failed');
	}

	/** Catches up with the state. Returns whether any eviction is worth asking for again. */
	#review(): boolean {
		const {cluster, report} = this.actor;
		let isAnyDue = false;
		for (const departure of this.#departures) {
			const {pod, budget, stage} = departure;
			const current = cluster.state.get('Pod', pod.key);
			if (current?.uid !== pod.uid) {
				this.#departures.delete(departure);
				report?.({type: 'gone', pod});
			} else if (stage === 'due' || stage === 'waiting') {
				const hasChanged = current !== pod || (budget && budget !== cluster.state.get(budget.kind, budget.key));
				departure.pod = current;
				departure.stage = hasChanged ? 'due' : stage;
				isAnyDue ||= departure.stage === 'due';
			}
		}

		return isAnyDue;
	}

	async #evictDue(isRetry: boolean): Promise<void> {
		this.#review();
		const due = [...this.#departures].filter(({stage}) => stage === 'due' || (isRetry && stage === 'waiting'));
		for (const departure of due) {
			const budgets = this.options.disableEviction ? [] : this.actor.cluster.state.budgetsCovering(departure.pod);
			departure.budget = budgets.length === 1 ? budgets[0] : undefined;
		}

		// Evictions under one budget go in turn: sent together, they conflict on it and the server sleeps half a second.
		const lanes = groupBy(due, (departure) => departure.budget ?? departure);
		await eachSettled(lanes.values(), async (lane) => this.#evictLane(lane, isRetry));
	}

	#allowance(budget: Budget, isRetry: boolean): number {
		const allowed = this.#spent.get(budget.key) === budget ? 0 : (budget.status.disruptionsAllowed ?? 0);
		// A closed budget is asked once at first and at each retry: the server is the judge, and gives the reason.
		const isWorthAsking = isRetry || !this.#spent.has(budget.key);
		return isProcessed(budget) ? Math.max(allowed, Number(isWorthAsking)) : 0;
	}

	async #evictLane(lane: readonly Departure[], isRetry: boolean): Promise<void> {
		const budget = lane[0]?.budget;
		let allowance = budget ? this.#allowance(budget, isRetry) : Infinity;
		for (const departure of lane) {
			const {pod} = departure;
			// Whether a pod that is not ready needs the budget is for the server to say.
			if (!budget || !isHealthy(pod)) {
				await this.#evict(departure);
			} else if (allowance > 0) {
				this.#spent.set(budget.key, budget);
				allowance = (await this.#evict(departure)) ? allowance - 1 : 0;
			} else {
				const isExplained = departure.obstacle?.reason.includes(describeClosed(budget));
				const obstacle = {pod, cause: 'budget', reason: describeClosed(budget), budgets: [budget.key]} as const;
				this.#block(departure, (isExplained && departure.obstacle) || obstacle, 'waiting');
			}
		}
	}

	async #evict(departure: Departure): Promise<boolean> {
		const {pod} = departure;
		const isAlreadyLeaving = isTerminating(pod) && this.options.gracePeriodSeconds === undefined;
		const refusal = isAlreadyLeaving ? undefined : await tryEvict(this.actor, pod, this.options);
		if (refusal) {
			const {isFinal, ...obstacle} = refusal;
			this.#block(departure, obstacle, isFinal ? 'failed' : 'waiting');
			return false;
		}

		departure.stage = 'leaving';
		departure.obstacle = undefined;
		this.actor.report?.({type: 'evicted', pod});
		return true;
	}

	#block(departure: Departure, obstacle: Obstacle, stage: Departure['stage']): void {
		if (departure.obstacle?.cause !== obstacle.cause) {
			this.actor.report?.({type: 'blocked', ...obstacle});
		}

		departure.obstacle = obstacle;
		departure.stage = stage;
	}
}
