import {clamp} from 'es-toolkit/math';
import {AccessError, ApiError, messageOf, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {kindNames, type Kind} from '../api/kinds.ts';
import {ClusterState} from '../state/state.ts';
import type {Cluster, Identity, Link, WaitOptions} from '../cluster/cluster.ts';
import {ObservedCluster} from '../cluster/observers.ts';
import type {Client} from './client.ts';
import {Delivery} from './delivery.ts';
import {Feed, type FeedListener} from './feed.ts';
import {Queries} from './queries.ts';
import {Writer} from './writer.ts';

// Beyond this, `setTimeout` fires at once.
const longestTimeout = 2 ** 31 - 1;

export class LiveCluster extends ObservedCluster implements Cluster {
	readonly state = new ClusterState();
	identity: Identity;
	readonly #client: Client;
	readonly #feeds: ReadonlyMap<Kind, Feed>;
	readonly #queries: Queries;
	readonly #writer: Writer;
	readonly #loading: Promise<void>;
	#hasLoaded = false;
	#failure: Link | undefined;
	#isUpdateDue = false;

	constructor(client: Client, flags: readonly string[]) {
		super();
		const {context, route, isReadonly} = client;
		const {name, namespace} = context;
		const origin = route.server.origin + route.prefix;
		this.identity = {mode: 'live', name, origin, version: '', flags, namespace, isReadonly};
		const listener: FeedListener = {
			changed: (before, after) => {
				this.announceChange({at: Date.now(), before, after});
			},
			updated: () => {
				this.#scheduleUpdate();
			},
		};
		this.#client = client;
		this.#feeds = new Map(kindNames.map((kind) => [kind, new Feed(kind, client, this.state, listener)]));
		this.#queries = new Queries(this, client);
		this.#writer = new Writer(this.state, client, new Delivery(this, client, this.#queries, this.#feeds));
		this.#loading = this.#load();
		this.#loading.catch((error: unknown) => {
			this.#failure = {status: 'stale', since: Date.now(), reason: messageOf(error)};
			this.#scheduleUpdate();
			client.close();
		});
	}

	readonly fetch: Cluster['fetch'] = async (...given) => this.#queries.fetch(...given);
	readonly events: Cluster['events'] = async (...given) => this.#queries.events(...given);
	readonly usage: Cluster['usage'] = async (...given) => this.#queries.usage(...given);
	readonly heartbeat: Cluster['heartbeat'] = async (...given) => this.#queries.heartbeat(...given);
	readonly missingRights: Cluster['missingRights'] = async (...given) => this.#queries.missingRights(...given);
	readonly create: Cluster['create'] = async (...given) => this.#writer.create(...given);
	readonly replace: Cluster['replace'] = async (...given) => this.#writer.replace(...given);
	readonly patch: Cluster['patch'] = async (...given) => this.#writer.patch(...given);
	readonly delete: Cluster['delete'] = async (...given) => this.#writer.delete(...given);
	readonly evict: Cluster['evict'] = async (...given) => this.#writer.evict(...given);

	get link(): Link {
		if (this.#failure) {
			return this.#failure;
		}

		const feeds = [...this.#feeds.values()];
		if (!this.#hasLoaded) {
			const pending = feeds.filter((feed) => !feed.isListed).map((feed) => feed.kind);
			return {status: 'loading', pending, expectedPods: this.#feeds.get('Pod')?.expected};
		}

		const [oldest] = feeds.flatMap((feed) => feed.stale ?? []).toSorted((a, b) => a.since - b.since);
		return oldest ? {status: 'stale', ...oldest} : {status: 'current'};
	}

	now(): number {
		return Date.now();
	}

	async loaded(): Promise<void> {
		return this.#loading;
	}

	async setPower(node: string): Promise<void> {
		throw new RefusalError(message('no-power-switch', node));
	}

	close(): void {
		this.#client.close();
	}

	protected setAlarm({deadline = Infinity}: WaitOptions, expire: () => void): () => void {
		const delay = clamp(deadline - Date.now(), 0, longestTimeout);
		const timer = deadline === Infinity ? undefined : setTimeout(expire, delay);
		return () => {
			clearTimeout(timer);
		};
	}

	#scheduleUpdate(): void {
		if (!this.#isUpdateDue && !this.#client.closed.aborted) {
			this.#isUpdateDue = true;
			setImmediate(() => {
				this.#isUpdateDue = false;
				this.announceUpdate();
			});
		}
	}

	async #load(): Promise<void> {
		const load = async (kind: Kind, after?: Promise<void>) => {
			const feed = this.#feeds.get(kind);
			await feed?.load(after?.catch(() => undefined));
			void feed?.follow();
		};

		// In a large cluster, what the map draws comes first: nodes, then pods.
		const nodes = load('Node');
		const pods = load('Pod', nodes);
		const others = kindNames.filter((kind) => kind !== 'Node' && kind !== 'Pod');
		const loads = [nodes, pods, ...others.map(async (kind) => load(kind, pods))];
		await Promise.all([...loads, this.#loadVersion()]).catch((error: unknown) => {
			throw error instanceof ApiError ? this.#unreadable(error) : error;
		});
		const denial = this.#feeds.get('Node')?.denial && this.#feeds.get('Pod')?.denial;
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
		const answer = await this.#queries.glance<{gitVersion?: string}>({path: '/version'}).catch(() => undefined);
		this.identity = {...this.identity, version: answer?.gitVersion ?? ''};
		this.#scheduleUpdate();
	}
}
