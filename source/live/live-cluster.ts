import {clamp} from 'es-toolkit/math';
import {AccessError, ApiError, messageOf} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {listedKinds, type Kind, type NameOnlyKind} from '../api/kinds.ts';
import type {AnyRecord, Pod} from '../api/records.ts';
import {dropIdleGaps} from '../state/gaps.ts';
import {ClusterState} from '../state/state.ts';
import type {Identity, Link, WaitOptions} from '../cluster/cluster.ts';
import {longestTimeout, ObservedCluster} from '../cluster/observers.ts';
import type {Client} from './client.ts';
import {Feed} from './feed.ts';
import {glance} from './patience.ts';
import {References} from './references.ts';

// A small cluster is read, and `status` is over, in less. A watch starts from its listing's version, so it misses nothing.
const longestUnwatched = 300;

/** The part of `Cluster` that follows a server. `connect` adds the queries and the writes. */
export class LiveCluster extends ObservedCluster {
	readonly state = new ClusterState();
	readonly now = Date.now;
	readonly feeds: Readonly<Record<Exclude<Kind, NameOnlyKind>, Feed>>;
	readonly #references: References = new References(this);
	readonly #loading: Promise<void>;
	#filling: Promise<void> | undefined;
	#startWatching: (() => void) | undefined;
	#hasLoaded = false;
	#hasFilled = false;
	#failure: Link | undefined;
	#isUpdateDue = false;

	constructor(
		readonly client: Client,
		public identity: Identity,
	) {
		super();
		const listener = {changed: this.announceChange.bind(this), updated: this.#scheduleUpdate.bind(this)};
		const feeds = listedKinds.map((kind) => [kind, new Feed(kind, client, this.state, listener)]);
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
			const pending = Object.values(this.feeds)
				.filter(({isListed, isNewer}) => !isListed && !isNewer)
				.map(({kind}) => kind);
			return this.#failure ?? {status: 'loading', pending, expectedPods: this.feeds.Pod.expected};
		}

		const [oldest] = Object.values(this.feeds)
			.flatMap(({stale}) => stale ?? [])
			.toSorted((a, b) => a.since - b.since);
		return oldest ? {status: 'stale', ...oldest} : {status: 'current', ...(!this.#hasFilled && {isFilling: true})};
	}

	async loaded(extent?: 'brief'): Promise<void> {
		if (extent) {
			return this.#loading;
		}

		this.#startWatching?.();
		await this.#loading;
		this.#filling ??= this.#fill();
		await this.#filling;
	}

	async lookUpReferences(pods: readonly Pod[]): Promise<void> {
		await this.loaded();
		await this.#references.lookUp(pods);
	}

	/** Takes in what was just written, where no watch will bring it. */
	show(after: AnyRecord): void {
		this.announceChange({at: Date.now(), before: this.state.put(after), after});
		this.#scheduleUpdate();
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
		const feeds = Object.values(this.feeds).filter(({isNewer}) => !isNewer);
		const watching = new Promise<void>((resolve) => {
			this.#startWatching = resolve;
			setTimeout(resolve, longestUnwatched).unref();
		});
		// In a large cluster the first two kinds, which the map draws, have the server to themselves.
		const drawn = Promise.all(feeds.slice(0, 2).map(async (feed) => feed.start({watching})));
		const turn = drawn.catch(() => undefined);
		const others = feeds.slice(2).map(async (feed) => feed.start({turn, watching}));
		await Promise.all([drawn, ...others, this.#loadVersion()]).catch((error: unknown) => {
			throw error instanceof ApiError ? this.#unreadable(error) : error;
		});
		const denial = this.feeds.Node.denial && this.feeds.Pod.denial;
		if (denial && this.state.count('Node') + this.state.count('Pod') === 0) {
			throw this.#unreadable(denial);
		}

		this.#hasLoaded = true;
		this.#scheduleUpdate();
	}

	async #fill(): Promise<void> {
		const feeds = Object.values(this.feeds).filter(({isNewer}) => isNewer);
		await Promise.all([...feeds.map(async (feed) => feed.start()), this.#references.readAutoscaler()]);
		dropIdleGaps(this.state);
		this.#hasFilled = true;
		this.announceUpdate();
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
