import {StalledError} from '../cluster/cluster.ts';
import {groupBy} from '../base/collections.ts';
import {message, messageKey} from '../base/message.ts';
import {traitsOf} from '../api/owners.ts';
import {isHealthy, isTerminating} from '../api/pods.ts';
import type {Budget, Change, Pod} from '../api/records.ts';
import type {Actor, DrainOptions, Obstacle} from './action.ts';
import {BudgetQueues} from './budget-queues.ts';
import {BudgetSpending, isProcessed} from './budget-spending.ts';
import {isOverdue} from './drain-filters.ts';
import {tryEvict, type Tally} from './evict.ts';
import {describeClosed, lingering, reportLeaving, withCulprits} from './drain-reasons.ts';
import {eachSettled} from './settled.ts';
import {Surges} from './surge/index.ts';

// Changes wake the drain; this covers refusals that no watched object explains, such as a webhook's.
const retryInterval = 5000;

// A simulated cluster answers without a pause, so a round of thousands would hold up the keyboard.
const mostLanesInRound = 200;

// Beyond this many under one budget, a rehearsal does not tell each pod of every change to it.
const longestLane = 16;

type Departure = {
	/** As it was when last looked at. */
	pod: Pod;
	stage: 'waiting' | 'leaving' | 'failed';
	/** Since the last retry. */
	isAsked?: boolean;
	obstacle?: Obstacle & {readonly tally?: Tally};
};

const isSameTally = (a: Tally | undefined, b: Tally | undefined) =>
	a?.needed === b?.needed && a?.healthy === b?.healthy;

/** How many times over a budget has to open for these pods. A turn is longer where the old pod must go first. */
function turnsOf([key, lane]: readonly [Budget | Departure, readonly Departure[]]): number {
	const turns = 'kind' in key ? Math.ceil(lane.length / Math.max(1, key.status.disruptionsAllowed ?? 0)) : 1;
	return traitsOf(lane[0]?.pod.owner).replaces === 'once-gone' ? turns * 1.5 : turns;
}

/** Evicts a set of pods as fast as their budgets allow, and follows each by UID until it is gone. */
export class Evacuation {
	/** By the pod's key. */
	readonly #departures: Map<string, Departure>;
	/** Those whose pod or budget has changed since they were last looked at. */
	readonly #due: Set<Departure>;
	readonly #waitingOnBudget = new Map<string, Set<Departure>>();
	readonly #queues = new BudgetQueues<Departure>();
	readonly #spending = new BudgetSpending();
	readonly #surges: Surges | undefined;
	#failures = 0;
	/** A budget has changed, which a drain that polls will find at its next try. */
	#isRetryOwed = false;

	constructor(
		private readonly actor: Actor,
		pods: readonly Pod[],
		private readonly options: DrainOptions,
	) {
		this.#departures = new Map(pods.map((pod) => [pod.key, {pod, stage: 'waiting'}]));
		this.#due = new Set(this.#departures.values());
		this.#surges = options.surge ? new Surges(actor, pods, options.accept) : undefined;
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
			await this.#surges?.end();
		}

		for (const key of this.#queues.budgets()) {
			const budget = this.actor.cluster.state.get('PodDisruptionBudget', key);
			for (const departure of budget ? this.#queues.at(key) : []) {
				this.#waitUnasked(departure, budget!);
			}
		}

		return [...this.#departures.values()].map(({pod, obstacle}) =>
			obstacle ? withCulprits(this.actor, obstacle) : lingering(this.actor, pod, message('pod-still-terminating')),
		);
	}

	async #evictUntil(deadline: number): Promise<void> {
		const {cluster, signal} = this.actor;
		const isOver = () => this.#departures.size === this.#failures;
		const interval = this.options.pollInterval ?? retryInterval;
		let retryAt = cluster.now() + interval;
		do {
			const isRetry = cluster.now() >= retryAt;
			retryAt = isRetry ? cluster.now() + interval : retryAt;
			this.#isRetryOwed &&= !isRetry;
			await this.#evictDue(isRetry);
			const wakeAt = Math.min(this.#skipOverdue(), this.#surges?.wakeAt ?? Infinity);
			const wasOwed = this.#isRetryOwed;
			await cluster.until(() => this.#review() || isOver() || this.#surges?.isDue || this.#isRetryOwed !== wasOwed, {
				deadline: Math.min(deadline, retryAt, wakeAt),
				isPeriodic: retryAt < deadline && wakeAt === Infinity && !wasOwed,
				signal,
			});
			this.#skipOverdue();
		} while (!isOver() && cluster.now() < deadline);
	}

	/** Stops waiting for the pods that have been terminating for too long. Returns when the next one will have. */
	#skipOverdue(): number {
		const {skipWaitForDeleteSeconds: seconds = 0} = this.options;
		let next = Infinity;
		for (const {pod, stage} of seconds > 0 ? this.#departures.values() : []) {
			const current = this.actor.cluster.state.get('Pod', pod.key);
			if (stage !== 'leaving' || current?.uid !== pod.uid) {
				continue;
			}

			if (isOverdue(current, this.options, this.actor.cluster.now())) {
				this.#departures.delete(pod.key);
				this.actor.report?.({type: 'skipped', pod, reason: message('pod-overdue')});
			} else {
				next = Math.min(next, (current.deletesAt ?? Infinity) + seconds * 1000 + 1);
			}
		}

		return next;
	}

	#notice({before, after}: Change): void {
		this.#surges?.notice(after ?? before);
		if (before?.kind === 'Node' && after?.kind === 'Node' && before.isCordoned && !after.isCordoned) {
			for (const departure of this.#departures.values()) {
				this.#giveUpIfUncordoned(departure);
			}
		}

		const departure = before?.kind === 'Pod' ? this.#departures.get(before.key) : undefined;
		if (departure) {
			this.#due.add(departure);
			this.#queues.leave(departure);
		} else if (before?.kind === 'PodDisruptionBudget') {
			this.#noticeBudget(before.key);
		}
	}

	#noticeBudget(key: string): void {
		const waiting = this.#waitingOnBudget.get(key);
		if (waiting && this.options.pollInterval !== undefined) {
			this.#isRetryOwed = true;
			return;
		}

		for (const each of waiting ?? []) {
			if (each.stage === 'waiting') {
				this.#due.add(each);
			} else {
				waiting?.delete(each);
			}
		}

		this.#callNext(key);
	}

	#callNext(budget: string): void {
		const [first] = this.#queues.at(budget);
		if (first) {
			this.#due.add(first);
		}
	}

	/** Whoever uncordons a node wants it in service, and what is evicted from it could come straight back. */
	#giveUpIfUncordoned(departure: Departure): void {
		const {pod, stage} = departure;
		const node = this.actor.cluster.state.get('Node', pod.node ?? '');
		if (stage === 'waiting' && node?.isCordoned === false) {
			this.#block(departure, {pod, cause: 'returned', reason: message('uncordoned-under-drain', node.name)}, 'failed');
		}
	}

	/** Catches up with the state. Returns whether any eviction is worth asking for. */
	#review(): boolean {
		const {cluster, report} = this.actor;
		for (const departure of this.#due) {
			const {pod} = departure;
			const current = cluster.state.get('Pod', pod.key);
			if (current?.uid === pod.uid) {
				departure.pod = current;
			} else if (this.#departures.delete(pod.key)) {
				this.#move(departure, 'leaving');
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

	/** Leaves due only the pods that no surge holds. */
	async #surge(surges: Surges, isRetry: boolean): Promise<void> {
		const pods = await surges.advance(isRetry);
		for (const departure of pods.flatMap(({key}) => this.#departures.get(key) ?? [])) {
			this.#due.add(departure);
		}

		this.#review();
		for (const departure of this.#due) {
			const hold = surges.holdOn(departure.pod);
			if (hold) {
				this.#block(departure, hold, hold.isFinal ? 'failed' : 'waiting');
				this.#due.delete(departure);
			}
		}
	}

	async #ask(pod: Pod): ReturnType<typeof tryEvict> {
		const {actor, options} = this;
		if (!this.#surges?.covers(pod)) {
			return tryEvict(actor, pod, options);
		}

		const hold = await this.#surges.confirm(pod);
		actor.signal?.throwIfAborted();
		// Not abortable: a request that is cut off could land after the extra pod has been removed.
		return hold ?? tryEvict({...actor, signal: undefined}, pod, options);
	}

	async #evictDue(isRetry: boolean): Promise<void> {
		for (const departure of isRetry ? this.#departures.values() : []) {
			if (!this.#queues.holds(departure)) {
				departure.isAsked = false;
				this.#due.add(departure);
			}
		}

		for (const budget of isRetry ? this.#queues.budgets() : []) {
			this.#callNext(budget);
		}

		await (this.#surges && this.#surge(this.#surges, isRetry));
		this.#review();
		// Evictions under one budget go in turn: sent together, they conflict on it and the server sleeps half a second.
		const lanes = [...groupBy(this.#due, (departure) => this.#followBudgetOf(departure) ?? departure)];
		// The longest queue decides when the drain ends, so it must not wait for the others to be served.
		lanes.sort((a, b) => turnsOf(b) - turnsOf(a));
		this.#due.clear();
		while (lanes.length > 0) {
			const unasked: Departure[] = [];
			await eachSettled(lanes.splice(0, mostLanesInRound), async ([key, lane]) =>
				'kind' in key ? this.#evictLane(lane, key, isRetry, unasked) : this.#evict(key),
			);
			// An operator may be waiting to hear of each. Refusals write nothing, so these can go together.
			if (unasked.length > 0) {
				await eachSettled(unasked, async (departure) => this.#evict(departure));
			}

			if (lanes.length > 0) {
				await this.actor.cluster.until(() => false, {deadline: this.actor.cluster.now(), signal: this.actor.signal});
			}
		}
	}

	/** Spends what the budget allows. Adds to `unasked` the other pods that the server has yet to refuse. */
	async #evictLane(lane: readonly Departure[], budget: Budget, isRetry: boolean, unasked: Departure[]): Promise<void> {
		let allowance = this.#spending.allowance(budget, isRetry);
		const isLong =
			this.actor.isRehearsal && !this.#surges && (lane.length > longestLane || this.#queues.hasQueue(budget.key));
		for (const departure of isLong ? this.#withQueue(lane, budget, () => allowance > 0) : lane) {
			// Whether a pod that is not ready needs the budget is for the server to say.
			if (!isHealthy(departure.pod)) {
				await this.#evict(departure);
			} else if (allowance > 0) {
				await this.#evict(departure);
				// Any other refusal, such as a webhook's, leaves the budget to the next pod.
				if (departure.stage === 'leaving' || departure.obstacle?.cause === 'budget') {
					this.#spending.noteAnswer(budget);
					allowance = departure.stage === 'leaving' ? allowance - 1 : 0;
				}
			} else if (!departure.isAsked && !this.actor.isRehearsal && isProcessed(budget)) {
				unasked.push(departure);
			} else if (departure.stage === 'waiting') {
				this.#waitUnasked(departure, budget);
				if (isLong) {
					this.#queues.join(departure, budget.key);
					this.#waitingOnBudget.get(budget.key)?.delete(departure);
				}
			}
		}
	}

	/** The lane, then as many of the budget's queue as it has room for. */
	*#withQueue(lane: readonly Departure[], {key}: Budget, hasRoom: () => boolean): Generator<Departure> {
		yield* lane;
		for (const departure of this.#queues.at(key)) {
			if (!hasRoom()) {
				return;
			}

			this.#followBudgetOf(departure);
			yield departure;
		}
	}

	#waitUnasked(departure: Departure, budget: Budget): void {
		const {desiredHealthy: needed = 0, currentHealthy: healthy = 0} = budget.status;
		this.#wait(departure, budget, isProcessed(budget) ? {needed, healthy} : undefined);
	}

	async #evict(departure: Departure): Promise<void> {
		this.#queues.leave(departure);
		this.#giveUpIfUncordoned(departure);
		if (departure.stage !== 'waiting') {
			return;
		}

		const {pod} = departure;
		const [budget] = this.actor.cluster.state.budgetsCovering(pod);
		const isAlreadyLeaving = isTerminating(pod) && this.options.gracePeriodSeconds === undefined;
		departure.isAsked = true;
		const refusal = isAlreadyLeaving ? undefined : await this.#ask(pod);
		if (!refusal) {
			this.#move(departure, 'leaving');
			departure.obstacle = undefined;
			reportLeaving(this.actor, pod);
			if (budget && isHealthy(pod)) {
				this.#spending.noteEviction(budget);
			}
		} else if (departure.stage === 'waiting') {
			const {isFinal, ...obstacle} = refusal;
			if (budget && obstacle.tally && obstacle.tally.healthy > obstacle.tally.needed) {
				this.#wait(departure, budget, obstacle.tally);
			} else {
				this.#block(departure, obstacle, isFinal ? 'failed' : 'waiting');
			}
		}
	}

	/** Says why a budget is closed, unless that has been said: the server's own answer says the same and more. */
	#wait(departure: Departure, budget: Budget, counted: Tally | undefined): void {
		const tally = this.#spending.caughtUp(budget, counted);
		const {pod, obstacle} = departure;
		if (obstacle?.cause !== 'budget' || !isSameTally(obstacle.tally, tally)) {
			const reason = describeClosed(budget, tally);
			this.#block(departure, {pod, cause: 'budget', reason, budgets: [budget.key], tally}, 'waiting');
		}
	}

	#block(departure: Departure, obstacle: NonNullable<Departure['obstacle']>, stage: Departure['stage']): void {
		const {cause, tally, reason = ''} = departure.obstacle ?? {};
		const isSame =
			cause === 'surge' ? messageKey(reason) === messageKey(obstacle.reason) : isSameTally(tally, obstacle.tally);
		if (cause !== obstacle.cause || !isSame) {
			this.actor.report?.({type: 'blocked', ...withCulprits(this.actor, obstacle)});
		}

		departure.obstacle = obstacle;
		this.#move(departure, stage);
	}

	#move(departure: Departure, stage: Departure['stage']): void {
		this.#failures += Number(stage === 'failed') - Number(departure.stage === 'failed');
		departure.stage = stage;
		if (stage !== 'waiting') {
			this.#queues.leave(departure);
		}
	}
}
