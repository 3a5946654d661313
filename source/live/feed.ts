import {setTimeout as sleep} from 'node:timers/promises';
import type {ApiObject} from '../api/objects.ts';
import {ApiError, hasStatus, KubedrillError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import {groupOfCustom, isReferenced, keyOf, kinds, versionOneKinds, type Kind} from '../api/kinds.ts';
import {readAs} from '../api/read/index.ts';
import type {AnyRecord, Change} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import type {Client} from './client.ts';
import {isThrottled, LinkError, retryDelay, SilenceError} from './failures.ts';
import {list} from './list.ts';
import {pathOf} from './paths.ts';
import {leastThrottledRetries} from './patience.ts';
import {watch, type WatchEvent} from './watch.ts';

type FeedListener = {changed(change: Change): void; updated(): void};

const mostFirstRetries = 5;
// Only an attempt that has cost the server a listing is worth a long pause.
const longestPauseAfterListing = 15_000;

// A stall of these is noticed sooner, since they decide whether a disruption is safe.
const vitalKinds = new Set<Kind>(['Node', 'Pod', 'PodDisruptionBudget']);

/** Keeps the records of one kind equal to the server's: a listing, then watches, and a new listing when those fail. */
export class Feed {
	isListed = false;
	/** How many objects the listing under way will bring. */
	expected: number | undefined;
	/** Set from the moment that changes may be missing until they have been caught up. */
	stale: {readonly since: number; readonly reason: Sayable} | undefined;
	/** Why none of this kind can be seen. */
	denial: ApiError | undefined;
	/** Set if only one namespace may be read. */
	#namespace: string | undefined;
	#resourceVersion: string | undefined;
	#watching: AbortController | undefined;
	#isFirstWatch = true;
	#hasJustListed = false;

	constructor(
		readonly kind: Kind,
		readonly client: Client,
		readonly state: ClusterState,
		readonly listener: FeedListener,
	) {}

	/** Most answers do not rest on such a kind, so it loads last, and failing to read it is only a gap. */
	get isNewer(): boolean {
		return !versionOneKinds.includes(this.kind);
	}

	/** Whether an object in this namespace would show in the state. */
	covers(namespace: string | undefined): boolean {
		return !this.denial && (this.#namespace === undefined || this.#namespace === namespace);
	}

	hasReached(resourceVersion: string): boolean {
		return Number(this.#resourceVersion) >= Number(resourceVersion);
	}

	/** The watch has failed to show something that is known to have happened. */
	distrust(since: number): void {
		this.#watching?.abort(new SilenceError(since));
	}

	/**
	Resolves after the first listing. Rejects if the cluster cannot be read, but not if only this kind cannot.

	A long listing waits for its `turn`, and the watch for `watching`.
	*/
	async start({turn, watching}: {turn?: Promise<unknown>; watching?: Promise<unknown>} = {}): Promise<void> {
		for (let failures = 1; !this.isListed; failures++) {
			try {
				await this.#list(turn);
				this.isListed = true;
				if (isReferenced(this.kind)) {
					this.state.searched.set(this.kind, new Set([this.#namespace ?? '']));
				}
			} catch (error) {
				await this.#recoverFirstListing(error, failures);
			}
		}

		this.listener.updated();
		void this.#follow(watching);
	}

	/** Runs until the client is closed. */
	async #follow(watching?: Promise<unknown>): Promise<void> {
		await watching;
		let failures = 0;
		let wasListing = false;
		while (!this.denial && !this.client.closed.aborted) {
			this.#hasJustListed = false;
			try {
				await this.#watch(this.#resourceVersion ?? (await this.#list()));
				failures = 0;
			} catch (error) {
				if (!(error instanceof KubedrillError)) {
					throw error;
				}

				// A server that lists again is back, however long it was away.
				failures = this.#hasJustListed && !wasListing ? 0 : failures;
				wasListing = this.#hasJustListed;
				this.#noteFault(error);
				await this.#pause(retryDelay(error, ++failures, this.#hasJustListed ? longestPauseAfterListing : undefined));
			}
		}
	}

	async #pause(milliseconds: number): Promise<void> {
		await sleep(milliseconds, undefined, {signal: this.client.closed}).catch(() => undefined);
	}

	async #recoverFirstListing(error: unknown, failures: number): Promise<void> {
		const isPassing = this.client.hasAnswered && (error instanceof LinkError || error instanceof ApiError);
		if (hasStatus(error, 403) && kinds[this.kind].isNamespaced && this.#namespace === undefined) {
			this.#namespace = this.client.context.namespace;
			this.state.gaps.set(this.kind, message('gap-one-namespace', this.#namespace));
		} else if (this.#isNotInstalled(error)) {
			this.#giveUp(error);
		} else if (hasStatus(error, 403, 404)) {
			this.#giveUp(error, message(error.status === 403 ? 'gap-may-not-list' : 'gap-not-served'));
		} else if (isPassing && failures <= (isThrottled(error) ? leastThrottledRetries : mostFirstRetries)) {
			await this.#pause(retryDelay(error, failures));
		} else if (this.isNewer && error instanceof ApiError) {
			this.#giveUp(error, error.text);
		} else {
			throw error;
		}
	}

	#isNotInstalled(error: unknown): error is ApiError {
		return hasStatus(error, 404) && groupOfCustom(this.kind) !== undefined;
	}

	#giveUp(error: ApiError, gap?: Sayable): void {
		this.denial = error;
		this.isListed = true;
		if (gap !== undefined) {
			this.state.gaps.set(this.kind, gap);
		}
	}

	#noteFault(error: KubedrillError): void {
		if (this.#isNotInstalled(error)) {
			this.#giveUp(error, message('gap-not-served'));
			this.stale = undefined;
			this.listener.updated();
			return;
		}

		// A later denial may pass: a restarted server has yet to read its roles.
		if (hasStatus(error, 403) && this.#isFirstWatch) {
			this.denial = error;
			this.state.gaps.set(this.kind, message('gap-may-not-watch'));
			this.state.searched.delete(this.kind);
			if (!vitalKinds.has(this.kind)) {
				this.listener.updated();
				return;
			}
		}

		this.#isFirstWatch = false;
		if (error instanceof ApiError && !isThrottled(error) && !hasStatus(error, 403, 502, 503)) {
			this.#resourceVersion = undefined;
		}

		const since = this.stale?.since ?? (error instanceof LinkError ? error.since : Date.now());
		const {resource} = kinds[this.kind];
		const reason = error instanceof ApiError ? message('watch-failed', resource, error.text) : error.text;
		this.stale = {since, reason};
		this.listener.updated();
	}

	async #list(turn?: Promise<unknown>): Promise<string> {
		const {kind, state} = this;
		const unseen = new Set(state.all(kind).map((record) => record.key));
		const resourceVersion = await list(this.client, kind, pathOf(kinds[kind], this.#namespace), {
			turn,
			item: (item) => {
				const known = unseen.size > 0 ? state.get(kind, keyOf({name: '', ...item.metadata})) : undefined;
				unseen.delete(known?.key ?? '');
				if (!known || known.resourceVersion !== item.metadata.resourceVersion || known.uid !== item.metadata.uid) {
					this.#put(item);
				}
			},
			progress: (expected) => {
				this.expected = expected;
				this.#hasJustListed = true;
				this.listener.updated();
			},
		});
		for (const key of unseen) {
			this.#announce(state.remove(kind, key), undefined);
		}

		this.#resourceVersion = resourceVersion;
		this.listener.updated();
		return resourceVersion;
	}

	async #watch(resourceVersion: string): Promise<void> {
		// Nothing marks the end of a backlog, but a watch of one second that ends cleanly has delivered it.
		const seconds = this.stale ? 1 : Math.ceil((this.client.timing.watch * (vitalKinds.has(this.kind) ? 1 : 6)) / 1000);
		this.#watching = new AbortController();
		const path = pathOf(kinds[this.kind], this.#namespace);
		await watch(this.client, {path, resourceVersion, seconds, signal: this.#watching.signal}, this.#apply.bind(this));
		this.#isFirstWatch = false;
		if (this.stale) {
			this.stale = undefined;
			this.listener.updated();
		}
	}

	#apply({type, object}: WatchEvent): void {
		this.#resourceVersion = object.metadata.resourceVersion;
		if (type === 'BOOKMARK') {
			return;
		}

		if (type === 'DELETED') {
			this.#announce(this.state.remove(this.kind, keyOf({name: '', ...object.metadata})), undefined);
		} else {
			this.#put(object);
		}

		this.listener.updated();
	}

	#put(object: ApiObject): void {
		const after = readAs(this.kind, object);
		const before = this.state.get(this.kind, after.key);
		if (before && before.uid !== after.uid) {
			this.#announce(this.state.remove(this.kind, after.key), undefined);
		}

		this.#announce(this.state.put(after), after);
	}

	#announce(before: AnyRecord | undefined, after: AnyRecord | undefined): void {
		if (this.isListed && (before ?? after)) {
			this.listener.changed({at: Date.now(), before, after});
		}
	}
}
