import {setTimeout as sleep} from 'node:timers/promises';
import {AccessError, ApiError, hasStatus} from '../base/errors.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Client} from './client.ts';
import {isThrottled, retryDelay} from './failures.ts';

export type Linked = Pick<Cluster, 'link' | 'until' | 'loaded'>;

/** As client-go. */
export const leastThrottledRetries = 10;

/** How long one read or write waits for the server, and tries again. */
export class Patience {
	failures = 0;
	readonly #startedAt = Date.now();

	constructor(
		readonly cluster: Linked,
		readonly client: Client,
		readonly signal?: AbortSignal,
	) {}

	async untilCurrent(): Promise<void> {
		const {cluster, signal} = this;
		await cluster.loaded();
		await cluster.until(() => cluster.link.status === 'current', {deadline: this.#deadlineFrom(Date.now()), signal});
	}

	/** A server that has just restarted has yet to read its roles, and a gateway with nothing behind it may say 404. */
	isEarlyDenial(error: unknown): error is ApiError {
		return hasStatus(error, 403, 404) && this.cluster.link.status === 'stale';
	}

	/** Pauses after a failure that may pass, or throws it if the time is up. */
	async endure(error: unknown): Promise<void> {
		const {closed, timing, context} = this.client;
		this.signal?.throwIfAborted();
		this.failures++;
		if (isThrottled(error)) {
			if (this.failures > leastThrottledRetries && Date.now() > this.#startedAt + timing.throttle) {
				throw new ApiError(429, message('still-throttled', context.name, this.failures, error.text));
			}
		} else if (this.failures > 1 && Date.now() > this.#deadlineFrom(this.#startedAt)) {
			throw this.isEarlyDenial(error) ? new AccessError(error.text, error.hint) : error;
		}

		const signal = this.signal ? AbortSignal.any([this.signal, closed]) : closed;
		await sleep(retryDelay(error, this.failures), undefined, {signal}).catch(() => {
			this.signal?.throwIfAborted();
			throw error;
		});
	}

	/** It counts from the start of the outage, so that a series of requests does not wait for each in turn. */
	#deadlineFrom(start: number): number {
		const {link} = this.cluster;
		const {hold, lag} = this.client.timing;
		return Math.max(Math.min(start, link.status === 'stale' ? link.since : start) + hold, start + lag / 2);
	}
}
