import {setTimeout as sleep} from 'node:timers/promises';
import {isDeepStrictEqual} from 'node:util';
import type {ApiMetadata, ApiObject} from '../../model/api.ts';
import {AccessError, hasStatus, messageOf} from '../../model/errors.ts';
import {keyOf, knownKind, type Kind, type Reference} from '../../model/kinds.ts';
import type {Pod} from '../../model/records.ts';
import {fieldManager, type Cluster, type RemovalOptions, type WriteOptions} from '../cluster.ts';
import type {Client, Request} from './client.ts';
import {isThrottled, isUnanswered, LinkError} from './failures.ts';
import type {Feed} from './feed.ts';
import {collectionPath, objectPath} from './paths.ts';
import {askUnless, resourceOf} from './queries.ts';

type Fields = Readonly<Record<string, unknown>>;

type Write = {
	/** Such as `patch Node worker-1`. */
	readonly title: string;
	readonly request: Request;
	readonly kind: Kind | undefined;
	readonly namespace: string | undefined;
	/** Where to read the object back, if its name is known. */
	readonly readPath: string | undefined;
	/** Whether the server would turn down a second copy, if the first had arrived. */
	readonly isRepeatable: boolean;
	/** Whether the object as the server has it, or its absence, shows this write. */
	readonly hasLanded: (stored: ApiObject | undefined) => boolean;
	/** For a removal, whose reply has no resource version: whether the state shows it. */
	readonly isShown?: () => boolean;
};

const mostAttempts = 5;

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** Whether `stored` has all that a manifest or a merge patch asks for. The server may have added defaults. */
function holds(stored: unknown, asked: unknown): boolean {
	if (Array.isArray(asked)) {
		const items: unknown[] = Array.isArray(stored) ? stored : [];
		return items.length === asked.length && asked.every((item, index) => holds(items[index], item));
	}

	if (isFields(asked)) {
		return Object.entries(asked).every(
			([field, value]) =>
				value === undefined ||
				field === 'resourceVersion' ||
				holds(isFields(stored) ? stored[field] : undefined, value),
		);
	}

	// The server leaves out false, zero and empty values.
	return isDeepStrictEqual(stored, asked) || (!asked && stored === undefined);
}

const versionIn = (body: Fields) => (body.metadata as ApiMetadata | undefined)?.resourceVersion;
const writeQuery = ({isDryRun}: WriteOptions) => ({fieldManager, dryRun: isDryRun ? 'All' : undefined});

const deleteOptions = (uid: string | undefined, {isDryRun, gracePeriodSeconds}: RemovalOptions) => ({
	preconditions: uid ? {uid} : undefined,
	dryRun: isDryRun ? ['All'] : undefined,
	gracePeriodSeconds,
});

/** Sends writes only while the state can be trusted, each at most once in effect, and waits for the state to show them. */
export class Writer {
	constructor(
		readonly cluster: Pick<Cluster, 'state' | 'link' | 'until' | 'loaded'>,
		readonly client: Client,
		readonly feeds: ReadonlyMap<Kind | undefined, Feed>,
	) {}

	async create(object: ApiObject, options: WriteOptions): Promise<void> {
		const {collection, ...target} = await this.#locate(object, 'create');
		const {name = '', labels} = object.metadata;
		const existed = target.kind && this.cluster.state.find({kind: target.kind, namespace: target.namespace, name});
		const request = {method: 'POST', path: collection, query: writeQuery(options), body: object} as const;
		const hasLanded = (stored: ApiObject | undefined) =>
			!existed &&
			stored?.metadata.managedFields?.some(({manager}) => manager === fieldManager) === true &&
			holds(stored.metadata.labels, labels ?? {});
		await this.#perform({...target, request, isRepeatable: name !== '', hasLanded}, options);
	}

	async replace(object: ApiObject, options: WriteOptions): Promise<void> {
		const {collection, ...target} = await this.#locate(object, 'replace');
		const path = target.readPath ?? collection;
		const request = {method: 'PUT', path, query: writeQuery(options), body: object} as const;
		const isRepeatable = Boolean(versionIn(object));
		await this.#perform({...target, request, isRepeatable, hasLanded: (stored) => holds(stored, object)}, options);
	}

	async patch(reference: Reference, patch: Fields, options: WriteOptions): Promise<void> {
		const request = {method: 'PATCH', path: objectPath(reference), query: writeQuery(options), body: patch} as const;
		const isRepeatable = Boolean(versionIn(patch));
		const hasLanded = (stored: ApiObject | undefined) => stored !== undefined && holds(stored, patch);
		await this.#perform({...targetOf(reference, 'patch'), request, isRepeatable, hasLanded}, options);
	}

	async delete(reference: Reference & {readonly uid?: string}, options: RemovalOptions): Promise<void> {
		const body = {...deleteOptions(reference.uid, options), propagationPolicy: 'Background'};
		await this.#remove(reference, 'delete', {method: 'DELETE', path: objectPath(reference), body}, options);
	}

	async evict(pod: Pod, options: RemovalOptions): Promise<void> {
		const metadata = {name: pod.name, namespace: pod.namespace};
		const body = {apiVersion: 'policy/v1', kind: 'Eviction', metadata, deleteOptions: deleteOptions(pod.uid, options)};
		await this.#remove(pod, 'evict', {method: 'POST', path: `${objectPath(pod)}/eviction`, body}, options);
	}

	async #locate(object: ApiObject, verb: string) {
		this.client.assertWritable();
		const resource = await resourceOf(this.client, object);
		const {name, generateName, namespace: given = this.client.context.namespace} = object.metadata;
		const namespace = resource.isNamespaced ? given : undefined;
		const collection = collectionPath(resource, namespace);
		return {
			title: `${verb} ${object.kind} ${keyOf({namespace, name: name ?? `${generateName}…`})}`,
			kind: knownKind(object),
			namespace,
			collection,
			readPath: name ? `${collection}/${encodeURIComponent(name)}` : undefined,
		};
	}

	async #remove(reference: Reference & {uid?: string}, verb: string, request: Request, options: WriteOptions) {
		const {state} = this.cluster;
		const uid = reference.uid ?? state.find(reference)?.uid;
		const write = {
			...targetOf(reference, verb),
			request,
			isRepeatable: Boolean(reference.uid),
			hasLanded: (stored: ApiObject | undefined) =>
				!stored || (uid !== undefined && stored.metadata.uid !== uid) || Boolean(stored.metadata.deletionTimestamp),
			isShown() {
				const record = state.find(reference);
				return !record || record.uid !== uid || record.deletesAt !== undefined;
			},
		};
		await this.#perform(write, options);
	}

	async #perform(write: Write, options: WriteOptions): Promise<void> {
		this.client.assertWritable();
		const result = await this.#deliver(write, options);
		const feed = this.feeds.get(write.kind);
		if (!options.isDryRun && feed?.covers(write.namespace)) {
			const resourceVersion = result?.metadata.resourceVersion ?? '';
			await this.#awaitEcho(feed, write.isShown ?? (() => feed.hasReached(resourceVersion)));
		}
	}

	/** A write under way is never abandoned for the signal: it could land after the cleanup has looked. */
	async #deliver(write: Write, {isDryRun, signal}: WriteOptions): Promise<ApiObject | undefined> {
		let lost: unknown;
		for (let attempt = 1; ; attempt++) {
			try {
				await this.#hold(write, lost ? undefined : signal);
				const landed = lost ? await this.#readBack(write) : undefined;
				if (landed) {
					return landed.stored;
				}

				if (lost && !write.isRepeatable) {
					throw lost as Error;
				}

				return await this.client.json<ApiObject>(write.request);
			} catch (error) {
				const isPassing = isUnanswered(error) || isThrottled(error) || (lost && hasStatus(error, 404, 409));
				if (lost && hasStatus(error, 404, 409)) {
					// The repeat ran into something: the first copy, or someone else's change.
					const landed = await this.#readBack(write).catch(() => {
						throw this.#unknownOutcome(write, lost);
					});
					if (landed) {
						return landed.stored;
					}

					throw error;
				}

				if (!isDryRun && isUnanswered(error) && !(error instanceof LinkError && !error.fault.wasSent)) {
					lost ??= error;
				}

				if (!isPassing || attempt === mostAttempts || (attempt > 1 && error === lost)) {
					throw lost ? this.#unknownOutcome(write, lost) : error;
				}

				await sleep(isThrottled(error) ? (error.details.retryAfterSeconds ?? 1) * 1000 : 100 * attempt);
			}
		}
	}

	async #readBack({readPath, hasLanded}: Write): Promise<{stored: ApiObject | undefined} | undefined> {
		const stored = readPath ? await askUnless<ApiObject>(this.client, {path: readPath}, 404) : undefined;
		return hasLanded(stored) ? {stored} : undefined;
	}

	#unknownOutcome({title}: Write, cause: unknown): AccessError {
		return new AccessError(
			`The outcome of the request to ${title} is unknown. ${messageOf(cause)}`,
			'Once the cluster answers, see what is left with: kubedrill undo --list',
		);
	}

	/** The wait counts from the start of the outage, so that a series of writes does not wait for each in turn. */
	async #hold({title}: Write, signal: AbortSignal | undefined): Promise<void> {
		const {cluster} = this;
		const {hold, lag} = this.client.timing;
		await cluster.loaded();
		const deadline =
			cluster.link.status === 'stale' ? Math.max(cluster.link.since + hold, Date.now() + lag / 2) : undefined;
		await cluster.until(() => cluster.link.status === 'current', {deadline, signal});
		if (cluster.link.status === 'stale') {
			throw new AccessError(
				`Did not ${title}, because what kubedrill knows of the cluster is out of date. ${cluster.link.reason}`,
				'Try again once the cluster answers. See what is left with: kubedrill undo --list',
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

const targetOf = (reference: Reference, verb: string) => ({
	title: `${verb} ${reference.kind} ${keyOf(reference)}`,
	kind: reference.kind,
	namespace: reference.namespace,
	readPath: objectPath(reference),
});
