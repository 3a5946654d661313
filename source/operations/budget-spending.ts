import type {Budget} from '../api/records.ts';
import type {Tally} from './evict.ts';

/** A budget that was just edited answers with a ten-second delay until its controller has seen it. */
export const isProcessed = ({generation = 0, status}: Budget) => (status.observedGeneration ?? 0) >= generation;

/** What a drain has taken from each budget, which their statuses show only a moment later. */
export class BudgetSpending {
	/** The version of each budget that was last spent from: it says nothing more until it changes. */
	readonly #spent = new Map<string, Budget>();
	readonly #evictedUnder = new Set<string>();

	/** How many evictions are worth asking for now. */
	allowance(budget: Budget, isRetry: boolean): number {
		const allowed = this.#spent.get(budget.key) === budget ? 0 : (budget.status.disruptionsAllowed ?? 0);
		// A closed budget is asked once at first and at each retry: the server is the judge, and gives the reason.
		const isWorthAsking = isRetry || !this.#spent.has(budget.key);
		return isProcessed(budget) ? Math.max(allowed, Number(isWorthAsking)) : 0;
	}

	noteAnswer(budget: Budget): void {
		this.#spent.set(budget.key, budget);
	}

	noteEviction(budget: Budget): void {
		this.#evictedUnder.add(budget.key);
	}

	/** An eviction closes a budget at once, and its controller counts the pod out only a moment later. */
	caughtUp(budget: Budget, counted: Tally | undefined): Tally | undefined {
		const isBehind = counted && counted.healthy > counted.needed && this.#evictedUnder.has(budget.key);
		return isBehind ? {...counted, healthy: counted.needed} : counted;
	}
}
