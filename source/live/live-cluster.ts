import {clamp} from 'es-toolkit/math';
import {AccessError, ApiError, messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {kindNames, type Kind} from '../api/kinds.ts';
import {ClusterState} from '../state/state.ts';
import type {Identity, Link, WaitOptions} from '../cluster/cluster.ts';
import {longestTimeout, ObservedCluster} from '../cluster/observers.ts';
import type {Client} from './client.ts';
import {Feed} from './feed.ts';
import {glance} from './patience.ts';

/** The part of `Cluster` that follows a server. `connect` adds the queries and the writes. */
export class LiveCluster extends ObservedCluster {
	readonly state = new ClusterState();
	readonly now = Date.now;
	readonly feeds: Readonly<Record<Kind, Feed>>;
	readonly #loading: Promise<void>;
	#hasLoaded = false;
	#failure: Link | undefined;
	#isUpdateDue = false;

	constructor(
		readonly client: Client,
		public identity: Identity,
	) {
		super();
		const listener = {changed: this.announceChange.bind(this), updated: this.#scheduleUpdate.bind(this)};
		const feeds = kindNames.map((kind) => [kind, new Feed(kind, client, this.state, listener)]);
		this.feeds = Object.fromEntries(feeds) as Record<Kind, Feed>;
		this.#loading = this.#load();
		this.#loading.catch((error: unknown) => {
			this.#failure = {status: 'stale', since: Date.now(), reason: messageOf(error)};
			this.#scheduleUpdate();
			client.close();
		});
	}

	get link(): Link {
		if (!this.#hasLoaded) {
			const pending = kindNames.filter((kind) => !this.feeds[kind].isListed);
			return this.#failure ?? {status: 'loading', pending, expectedPods: this.feeds.Pod.expected};
		}

		const [oldest] = kindNames.flatMap((kind) => this.feeds[kind].stale ?? []).toSorted((a, b) => a.since - b.since);
		return oldest ? {status: 'stale', ...oldest} : {status: 'current'};
	}

	async loaded(): Promise<void> {
		return this.#loading;
	}

	close(): void {
		this.client.close();
	}

	protected setAlarm({deadline = Infinity}: WaitOptions, expire: () => void): () => void {
		const delay = clamp(deadline - Date.now(), 0, longestTimeout);
		const timer = deadline === Infinity ? undefined : setTimeout(expire, delay);
		return () => {
			clearTimeout(timer);
		};
	}

	#scheduleUpdate(): void {
		if (!this.#isUpdateDue && !this.client.closed.aborted) {
			this.#isUpdateDue = true;
			setImmediate(() => {
				this.#isUpdateDue = false;
				this.announceUpdate();
			});
		}
	}

	async #load(): Promise<void> {
		const loads: Array<Promise<unknown>> = [];
		// In a large cluster the first two kinds, which the map draws, each have the server to themselves.
		for (const group of [kindNames.slice(0, 1), kindNames.slice(1, 2), kindNames.slice(2)]) {
			const turn = loads.at(-1)?.catch(() => undefined);
			loads.push(Promise.all(group.map(async (kind) => this.feeds[kind].start(turn))));
		}

		await Promise.all([...loads, this.#loadVersion()]).catch((error: unknown) => {
			throw error instanceof ApiError ? this.#unreadable(error) : error;
		});
		const denial = this.feeds.Node.denial && this.feeds.Pod.denial;
		if (denial && this.state.count('Node') + this.state.count('Pod') === 0) {
			throw this.#unreadable(denial);
		}

		this.#hasLoaded = true;
		this.#scheduleUpdate();
	}

	#unreadable({status, text, hint}: ApiError): AccessError {
		const {name, origin} = this.identity;
		return new AccessError(message('context-unreadable', name, text, status === 404 ? origin : undefined), hint);
	}

	async #loadVersion(): Promise<void> {
		// The listings report whatever is wrong with the server, and better.
		const answer = await glance<{gitVersion?: string}>(this, {path: '/version'}).catch(() => undefined);
		this.identity = {...this.identity, version: answer?.gitVersion ?? ''};
		this.#scheduleUpdate();
	}
}
