import {StalledError} from '../cluster/cluster.ts';
import {groupBy} from '../base/collections.ts';
import {isHealthy, isTerminating} from '../api/pods.ts';
import type {Budget, Change, Pod} from '../api/records.ts';
import type {Actor, DrainOptions, Obstacle} from './action.ts';
import {tryEvict} from './evict.ts';
import {eachSettled} from './settled.ts';

// Changes wake the drain; this covers refusals that no watched object explains, such as a webhook's.
const retryInterval = 5000;

// A simulated cluster answers without a pause, so a round of thousands would hold up the keyboard.
const mostLanesInRound = 200;

type Departure = {
	/** As it was when last looked at. */
	pod: Pod;
	stage: 'waiting' | 'leaving' | 'failed';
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

/** How many times over a budget has to open for these pods. A StatefulSet's turn is longer, as the old pod must go first. */
function turnsOf([key, lane]: readonly [Budget | Departure, readonly Departure[]]): number {
	const turns = 'kind' in key ? Math.ceil(lane.length / Math.max(1, key.status.disruptionsAllowed ?? 0)) : 1;
	return lane[0]?.pod.owner?.kind === 'StatefulSet' ? turns * 1.5 : turns;
}

/** Evicts a set of pods as fast as their budgets allow, and follows each by UID until it is gone. */
export class Evacuation {
	/** By the pod's key. */
	readonly #departures: Map<string, Departure>;
	/** Those whose pod or budget has changed since they were last looked at. */
	readonly #due: Set<Departure>;
	readonly #waitingOnBudget = new Map<string, Set<Departure>>();
	/** The version of each budget that was last spent from: it says nothing more until it changes. */
	readonly #spent = new Map<string, Budget>();
	#failures = 0;

	constructor(
		private readonly actor: Actor,
		pods: readonly Pod[],
		private readonly options: DrainOptions,
	) {
		this.#departures = new Map(pods.map((pod) => [pod.key, {pod, stage: 'waiting'}]));
		this.#due = new Set(this.#departures.values());
	}

	/** Resolves with the pods that are still there when nothing more can happen, or at the deadline. */
	async run(deadline: number): Promise<Obstacle[]> {
		const unsubscribe = this.actor.cluster.subscribe((change) => {
			this.#notice(change);
		});
		try {
			await this.#evictUntil(deadline);
		} catch (error) {
			if (!(error instanceof StalledError)) {
				throw error;
			}
		} finally {
			unsubscribe();
		}

		return [...this.#departures.values()].map(
			({pod, obstacle}) => obstacle ?? {pod, cause: 'terminating', reason: 'it is still terminating'},
		);
	}

	async #evictUntil(deadline: number): Promise<void> {
		const {cluster, signal} = this.actor;
		const isOver = () => this.#departures.size === this.#failures;
		let retryAt = cluster.now() + retryInterval;
		do {
			const isRetry = cluster.now() >= retryAt;
			retryAt = isRetry ? cluster.now() + retryInterval : retryAt;
			await this.#evictDue(isRetry);
			await cluster.until(() => this.#review() || isOver(), {
				deadline: Math.min(deadline, retryAt),
				isPeriodic: retryAt < deadline,
				signal,
			});
		} while (!isOver() && cluster.now() < deadline);
	}

	#notice({before}: Change): void {
		const departure = before?.kind === 'Pod' ? this.#departures.get(before.key) : undefined;
		const waiting = before?.kind === 'PodDisruptionBudget' ? this.#waitingOnBudget.get(before.key) : undefined;
		for (const each of departure ? [departure] : (waiting ?? [])) {
			this.#due.add(each);
		}
	}

	/** Catches up with the state. Returns whether any eviction is worth asking for. */
	#review(): boolean {
		const {cluster, report} = this.actor;
		for (const departure of this.#due) {
			const {pod, stage} = departure;
			const current = cluster.state.get('Pod', pod.key);
			if (current?.uid === pod.uid) {
				departure.pod = current;
			} else if (this.#departures.delete(pod.key)) {
				this.#failures -= Number(stage === 'failed');
				departure.stage = 'leaving';
				report?.({type: 'gone', pod});
			}

			if (departure.stage !== 'waiting') {
				this.#due.delete(departure);
			}
		}

		return this.#due.size > 0;
	}

	/** The one budget that a pod would spend from. From now on a change to it makes the pod due. */
	#followBudgetOf(departure: Departure): Budget | undefined {
		const budgets = this.options.disableEviction ? [] : this.actor.cluster.state.budgetsCovering(departure.pod);
		for (const {key} of budgets) {
			this.#waitingOnBudget.set(key, (this.#waitingOnBudget.get(key) ?? new Set()).add(departure));
		}

		return budgets.length === 1 ? budgets[0] : undefined;
	}

	async #evictDue(isRetry: boolean): Promise<void> {
		for (const departure of isRetry ? this.#departures.values() : []) {
			this.#due.add(departure);
		}

		this.#review();
		// Evictions under one budget go in turn: sent together, they conflict on it and the server sleeps half a second.
		const lanes = [...groupBy(this.#due, (departure) => this.#followBudgetOf(departure) ?? departure)];
		// The longest queue decides when the drain ends, so it must not wait for the others to be served.
		lanes.sort((a, b) => turnsOf(b) - turnsOf(a));
		this.#due.clear();
		while (lanes.length > 0) {
			await eachSettled(lanes.splice(0, mostLanesInRound), async ([key, lane]) =>
				this.#evictLane(lane, 'kind' in key ? key : undefined, isRetry),
			);
			if (lanes.length > 0) {
				await this.actor.cluster.until(() => false, {deadline: this.actor.cluster.now(), signal: this.actor.signal});
			}
		}
	}

	#allowance(budget: Budget, isRetry: boolean): number {
		const allowed = this.#spent.get(budget.key) === budget ? 0 : (budget.status.disruptionsAllowed ?? 0);
		// A closed budget is asked once at first and at each retry: the server is the judge, and gives the reason.
		const isWorthAsking = isRetry || !this.#spent.has(budget.key);
		return isProcessed(budget) ? Math.max(allowed, Number(isWorthAsking)) : 0;
	}

	async #evictLane(lane: readonly Departure[], budget: Budget | undefined, isRetry: boolean): Promise<void> {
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
				const reason = describeClosed(budget);
				// The server's own answer, where it still holds, says the same and more.
				const known = departure.obstacle?.reason.includes(reason) ? departure.obstacle : undefined;
				this.#block(departure, known ?? {pod, cause: 'budget', reason, budgets: [budget.key]}, 'waiting');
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
		this.#failures += Number(stage === 'failed');
	}
}
