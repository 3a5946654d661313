import type {ApiObject} from '../api/objects.ts';
import {AccessError, ApiError, hasStatus, messageOf} from '../base/errors.ts';
import {message, type Message} from '../base/message.ts';
import type {Kind} from '../api/kinds.ts';
import type {WriteOptions} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import {absentOn, isThrottled, isUnanswered, mayHaveArrived} from './failures.ts';
import type {Feed} from './feed.ts';
import {Patience, type Linked} from './patience.ts';
import type {Queries} from './queries.ts';

type Write = {
	/** Such as "patch Node worker-1". */
	readonly title: Message;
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

const unknownOutcome = ({title}: Write, cause: unknown) =>
	new AccessError(message('write-outcome-unknown', title, messageOf(cause)));

/** A write on a version that has been succeeded can no longer land. */
const conflictOf = ({title, basis}: Write, stored: Stored) =>
	basis && stored && stored.metadata.resourceVersion !== basis
		? new ApiError(409, message('write-overtaken', title))
		: undefined;

/** Sends writes only while the state can be trusted, each at most once in effect, and waits for the state to show them. */
export class Delivery {
	constructor(
		readonly cluster: Linked,
		readonly client: Client,
		readonly queries: Queries,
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
		const patience = new Patience(this.cluster, this.client, signal);
		for (;;) {
			await this.#hold(write, patience);
			try {
				return await this.client.json<ApiObject>(write.request);
			} catch (error) {
				// A 500 may be a hiccup of etcd, even after the write, or a webhook's lasting answer: it gets one more try.
				const isHiccup = hasStatus(error, 500) && (isDryRun ? patience.failures === 0 : write.isRepeatable);
				if ((isHiccup || mayHaveArrived(error)) && !isDryRun) {
					return this.#recover(write, error);
				}

				if (!(isHiccup || isUnanswered(error) || isThrottled(error) || patience.isEarlyDenial(error))) {
					throw error;
				}

				await patience.endure(error);
			}
		}
	}

	/** After a lost reply: looks whether the write landed, and otherwise repeats it if that is safe. */
	async #recover(write: Write, loss: unknown): Promise<Stored> {
		const patience = new Patience(this.cluster, this.client);
		const look = async (after: unknown) => {
			await (refusal ? undefined : patience.endure(after));
			await this.#hold(write, patience);
			const {readPath: path} = write;
			return path ? this.queries.ask<ApiObject>({path}).catch(absentOn(404)) : undefined;
		};

		let refusal: Error | undefined;
		for (let failure = loss; ;) {
			const stored = await look(failure).catch(() => {
				throw unknownOutcome(write, loss);
			});
			if (write.hasLanded(stored)) {
				return stored;
			}

			refusal ??= conflictOf(write, stored);
			if (refusal ?? !write.isRepeatable) {
				throw refusal ?? unknownOutcome(write, loss);
			}

			try {
				return await this.client.json<ApiObject>(write.request);
			} catch (error) {
				failure = error;
				if (
					error instanceof ApiError &&
					!isUnanswered(error) &&
					!isThrottled(error) &&
					!patience.isEarlyDenial(error)
				) {
					// It may have been the first copy, arriving late, that the repeat ran into: look once more.
					refusal = error;
				}
			}
		}
	}

	async #hold({title}: Write, patience: Patience): Promise<void> {
		await patience.untilCurrent();
		const {link} = this.cluster;
		if (link.status === 'stale') {
			throw new AccessError(message('write-unsent', title, link.reason));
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
