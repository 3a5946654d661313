import {setTimeout as sleep} from 'node:timers/promises';
import type {ApiObject} from '../api/objects.ts';
import {AccessError, ApiError, messageOf} from '../base/errors.ts';
import type {Kind} from '../api/kinds.ts';
import type {Cluster, WriteOptions} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import {isThrottled, isUnanswered, LinkError, mayHaveArrived, retryDelay} from './failures.ts';
import type {Feed} from './feed.ts';
import {askUnless} from './queries.ts';

type Write = {
	/** Such as `patch Node worker-1`. */
	readonly title: string;
	readonly request: Request;
	readonly kind: Kind | undefined;
	readonly namespace: string | undefined;
	/** Where to read the object back, if its name is known. */
	readonly readPath: string | undefined;
	/** The resource version that the write is conditional on. */
	readonly basis?: string;
	/** Whether the server would turn down a second copy, if the first had arrived. */
	readonly isRepeatable: boolean;
	/** Whether the object as the server has it, or its absence, shows this write. */
	readonly hasLanded: (stored: ApiObject | undefined) => boolean;
	/** For a removal, whose reply has no resource version: whether the state shows it. */
	readonly isShown?: () => boolean;
};

type Stored = ApiObject | undefined;

const mostAttempts = 5;
const leftoversHint = 'Once the cluster answers, see what is left with: kubedrill undo --list';

const unknownOutcome = ({title}: Write, cause: unknown) =>
	new AccessError(`The outcome of the request to ${title} is unknown. ${messageOf(cause)}`, leftoversHint);

/** A write on a version that has been succeeded can no longer land. */
const conflictOf = ({title, basis}: Write, stored: Stored) =>
	basis && stored && stored.metadata.resourceVersion !== basis
		? new ApiError(409, `Could not ${title}: it has been changed in the meantime.`)
		: undefined;

/** Sends writes only while the state can be trusted, each at most once in effect, and waits for the state to show them. */
export class Delivery {
	constructor(
		readonly cluster: Pick<Cluster, 'link' | 'until' | 'loaded'>,
		readonly client: Client,
		readonly feeds: ReadonlyMap<Kind | undefined, Feed>,
	) {}

	async perform(write: Write, options: WriteOptions): Promise<void> {
		this.client.assertWritable();
		const stored = await this.#send(write, options);
		const feed = this.feeds.get(write.kind);
		if (!options.isDryRun && feed?.covers(write.namespace)) {
			const resourceVersion = stored?.metadata.resourceVersion ?? '';
			await this.#awaitEcho(feed, write.isShown ?? (() => feed.hasReached(resourceVersion)));
		}
	}

	/** A request under way is never abandoned for the signal: it could land after the cleanup has looked. */
	async #send(write: Write, {isDryRun, signal}: WriteOptions): Promise<Stored> {
		for (let attempt = 1; ; attempt++) {
			await this.#hold(write, signal);
			try {
				return await this.client.json<ApiObject>(write.request);
			} catch (error) {
				if (mayHaveArrived(error) && !isDryRun) {
					return this.#recover(write, error);
				}

				if (attempt === mostAttempts || !(isUnanswered(error) || isThrottled(error))) {
					throw error;
				}

				await sleep(retryDelay(error, attempt), undefined, {signal}).catch(() => undefined);
			}
		}
	}

	/** After a lost reply: looks whether the write landed, and otherwise repeats it if that is safe. */
	async #recover(write: Write, loss: unknown): Promise<Stored> {
		let refusal: Error | undefined;
		for (let attempt = 1; attempt <= mostAttempts; attempt++) {
			await sleep(retryDelay(loss, attempt));
			try {
				await this.#hold(write, undefined);
				const {readPath: path} = write;
				const stored = path ? await askUnless<ApiObject>(this.client, {path}, 404) : undefined;
				if (write.hasLanded(stored)) {
					return stored;
				}

				refusal ??= conflictOf(write, stored);
				if (refusal ?? !write.isRepeatable) {
					break;
				}

				return await this.client.json<ApiObject>(write.request);
			} catch (error) {
				if (error instanceof ApiError && !isUnanswered(error) && !isThrottled(error)) {
					// It may have been the first copy, arriving late, that the repeat ran into: look once more.
					refusal = error;
				} else if (!(error instanceof LinkError || error instanceof ApiError)) {
					throw unknownOutcome(write, loss);
				}
			}
		}

		throw refusal ?? unknownOutcome(write, loss);
	}

	/** The wait counts from the start of the outage, so that a series of writes does not wait for each in turn. */
	async #hold({title}: Write, signal: AbortSignal | undefined): Promise<void> {
		const {cluster} = this;
		const {hold, lag} = this.client.timing;
		await cluster.loaded();
		const deadline = Math.max((cluster.link.status === 'stale' ? cluster.link.since : 0) + hold, Date.now() + lag / 2);
		await cluster.until(() => cluster.link.status === 'current', {deadline, signal});
		if (cluster.link.status === 'stale') {
			throw new AccessError(
				`Did not ${title}: the view of the cluster is stale. ${cluster.link.reason}`,
				leftoversHint,
			);
		}
	}

	/** Taking the write from the watch, not from its reply, keeps changes in the server's order. */
	async #awaitEcho(feed: Feed, isShown: () => boolean): Promise<void> {
		const {hold, lag} = this.client.timing;
		const writtenAt = Date.now();
		if (!(await this.cluster.until(isShown, {deadline: writtenAt + lag}))) {
			feed.distrust(writtenAt);
			await this.cluster.until(isShown, {deadline: writtenAt + hold});
		}
	}
}
