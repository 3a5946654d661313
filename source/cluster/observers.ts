import type {Change} from '../api/records.ts';
import type {Cluster, WaitOptions} from './cluster.ts';

/** Calls `expire` at the wait's deadline, on the cluster's clock, or `fail` to give it up. Returns how to cancel. */
export type Alarm = (options: WaitOptions, expire: () => void, fail: (error: Error) => void) => () => void;

/** Beyond this, `setTimeout` fires at once. */
export const longestTimeout = 2 ** 31 - 1;

function listen<Listener>(listeners: Set<Listener>, listener: Listener): () => void {
	listeners.add(listener);
	return () => {
		listeners.delete(listener);
	};
}

/** The half of `Cluster` that every implementation shares: who is told of changes, and who waits on them. */
export abstract class ObservedCluster implements Pick<Cluster, 'subscribe' | 'onUpdate' | 'until'> {
	readonly #changeListeners = new Set<(change: Change) => void>();
	readonly #updateListeners = new Set<() => void>();

	subscribe(listener: (change: Change) => void): () => void {
		return listen(this.#changeListeners, listener);
	}

	onUpdate(listener: () => void): () => void {
		return listen(this.#updateListeners, listener);
	}

	async until<Result>(
		predicate: () => Result | false | undefined,
		options: WaitOptions = {},
	): Promise<Result | undefined> {
		const {signal} = options;
		signal?.throwIfAborted();
		const first = predicate();
		if (first) {
			return first;
		}

		return new Promise((resolve, reject) => {
			const stop = () => {
				stopListening();
				cancelAlarm();
				signal?.removeEventListener('abort', abort);
			};

			const fail = (error: unknown) => {
				stop();
				reject(error instanceof Error ? error : new Error(String(error)));
			};

			const check = (isLast = false) => {
				try {
					const result = predicate();
					if (isLast || result) {
						stop();
						resolve(result === false ? undefined : result);
					}
				} catch (error) {
					fail(error);
				}
			};

			const abort = () => {
				fail(signal?.reason);
			};

			const stopListening = this.onUpdate(check);
			const cancelAlarm = this.setAlarm(options, check.bind(undefined, true), fail);
			signal?.addEventListener('abort', abort);
		});
	}

	protected announceChange(change: Change): void {
		for (const listener of this.#changeListeners) {
			listener(change);
		}
	}

	protected announceUpdate(): void {
		for (const listener of this.#updateListeners) {
			listener();
		}
	}

	/** Called for every wait, with or without a deadline. Must not call back before it returns. */
	protected abstract setAlarm(...parameters: Parameters<Alarm>): ReturnType<Alarm>;
}
