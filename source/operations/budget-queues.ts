/** By budget, in turn: those who have nothing to do until it has room for them. */
export class BudgetQueues<Waiter> {
	readonly #queues = new Map<string, Set<Waiter>>();
	readonly #queuedAt = new Map<Waiter, string>();

	/** The budgets that have had a queue. */
	budgets(): Iterable<string> {
		return this.#queues.keys();
	}

	hasQueue(budget: string): boolean {
		return this.#queues.has(budget);
	}

	at(budget: string): Iterable<Waiter> {
		return this.#queues.get(budget) ?? [];
	}

	holds(waiter: Waiter): boolean {
		return this.#queuedAt.has(waiter);
	}

	join(waiter: Waiter, budget: string): void {
		this.#queuedAt.set(waiter, budget);
		this.#queues.set(budget, (this.#queues.get(budget) ?? new Set()).add(waiter));
	}

	leave(waiter: Waiter): void {
		const budget = this.#queuedAt.get(waiter);
		if (budget !== undefined) {
			this.#queues.get(budget)?.delete(waiter);
			this.#queuedAt.delete(waiter);
		}
	}
}
