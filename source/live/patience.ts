import {setTimeout as sleep} from 'node:timers/promises';
import {AccessError, ApiError, hasStatus} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import {isThrottled, isUnanswered, LinkError, retryDelay} from './failures.ts';

export type Linked = Pick<Cluster, 'link' | 'until' | 'loaded'> & {readonly client: Client};

/** As client-go. */
export const leastThrottledRetries = 10;
const mostGlances = 3;

/** How long one read or write waits for the server, and tries again. */
export class Patience {
	failures = 0;
	readonly #startedAt = Date.now();

	constructor(
		readonly cluster: Linked,
		readonly signal?: AbortSignal,
	) {}

	async untilCurrent(): Promise<void> {
		const {cluster, signal} = this;
		await cluster.loaded();
		await cluster.until(() => cluster.link.status === 'current', {deadline: this.#deadlineFrom(Date.now()), signal});
	}

	mayPass(error: unknown): boolean {
		return isUnanswered(error) || isThrottled(error) || this.#isEarlyDenial(error);
	}

	/** Pauses after a failure that may pass, or throws it if the time is up. */
	async endure(error: unknown): Promise<void> {
		const {closed, timing, context} = this.cluster.client;
		this.signal?.throwIfAborted();
		this.failures++;
		if (isThrottled(error)) {
			if (this.failures > leastThrottledRetries && Date.now() > this.#startedAt + timing.throttle) {
				throw new ApiError(429, message('still-throttled', context.name, this.failures, error.text));
			}
		} else if (this.failures > 1 && Date.now() > this.#deadlineFrom(this.#startedAt)) {
			throw this.#isEarlyDenial(error) ? new AccessError(error.text, error.hint) : error;
		}

		const signal = this.signal ? AbortSignal.any([this.signal, closed]) : closed;
		await sleep(retryDelay(error, this.failures), undefined, {signal}).catch(() => {
			this.signal?.throwIfAborted();
			throw error;
		});
	}

	/** A server that has just restarted has yet to read its roles, and a gateway with nothing behind it may say 404. */
	#isEarlyDenial(error: unknown): error is ApiError {
		return hasStatus(error, 403, 404) && this.cluster.link.status === 'stale';
	}

	/** It counts from the start of the outage, so that a series of requests does not wait for each in turn. */
	#deadlineFrom(start: number): number {
		const {link, client} = this.cluster;
		const {hold, lag} = client.timing;
		return Math.max(Math.min(start, link.status === 'stale' ? link.since : start) + hold, start + lag / 2);
	}
}

const reader =
	(isWorthWaiting: (error: unknown, patience: Patience) => boolean) =>
	async <Result>(cluster: Linked, request: Request): Promise<Result> => {
		const patience = new Patience(cluster, request.signal);
		for (;;) {
			try {
				return await cluster.client.json<Result>(request);
			} catch (error) {
				if (!isWorthWaiting(error, patience)) {
					throw error;
				}

				await patience.endure(error);
			}
		}
	};

/** Repeats a request that changes nothing, and waits for the server as a write does. */
export const ask = reader((error, patience) => patience.mayPass(error) || hasStatus(error, 500));

/** For what is only shown, and so not worth the wait. */
export const glance = reader(
	(error, {failures}) => failures < mostGlances && (error instanceof LinkError || isThrottled(error)),
);
