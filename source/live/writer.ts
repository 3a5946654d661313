import {isDeepStrictEqual} from 'node:util';
import type {ApiMetadata, ApiObject} from '../api/objects.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message} from '../base/message.ts';
import {keyOf, knownKind, type Reference} from '../api/kinds.ts';
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {fieldManager, type RemovalOptions, type WriteOptions} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import type {Delivery} from './delivery.ts';
import {collectionPath, objectPath} from './paths.ts';

type Verb = 'create' | 'replace' | 'patch' | 'delete' | 'evict';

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
const marksOf = (object: ApiObject | undefined) => [object?.metadata.labels, object?.metadata.annotations];
const writeQuery = ({isDryRun}: WriteOptions) => ({fieldManager, dryRun: isDryRun ? 'All' : undefined});

const deleteOptions = (uid: string | undefined, {isDryRun, gracePeriodSeconds}: RemovalOptions) => ({
	preconditions: uid ? {uid} : undefined,
	dryRun: isDryRun ? ['All'] : undefined,
	gracePeriodSeconds,
});

const targetOf = (reference: Reference, verb: Verb) => ({
	title: message('write-title', verb, reference.kind, keyOf(reference)),
	kind: reference.kind,
	namespace: reference.namespace,
	readPath: objectPath(reference),
});

/** Words each write as a request, with how to tell whether it was carried out. */
export class Writer {
	constructor(
		readonly state: ClusterState,
		readonly client: Client,
		readonly delivery: Delivery,
	) {}

	async create(object: ApiObject, options: WriteOptions = {}): Promise<void> {
		const {collection, ...target} = await this.#locate(object, 'create', options);
		const {name = '', labels} = object.metadata;
		const existed = target.kind && this.state.get(target.kind, keyOf({namespace: target.namespace, name}));
		const request = {method: 'POST', path: collection, query: writeQuery(options), body: object} as const;
		const hasLanded = (stored: ApiObject | undefined) =>
			!existed &&
			stored?.metadata.managedFields?.some(({manager}) => manager === fieldManager) === true &&
			holds(stored.metadata.labels, labels ?? {});
		await this.delivery.perform({...target, request, isRepeatable: name !== '', hasLanded}, options);
	}

	async replace(object: ApiObject, options: WriteOptions = {}): Promise<void> {
		const {collection, ...target} = await this.#locate(object, 'replace', options);
		const path = target.readPath ?? collection;
		const request = {method: 'PUT', path, query: writeQuery(options), body: object} as const;
		const basis = versionIn(object);
		// A replacement also takes away the labels and annotations that it leaves out.
		const hasLanded = (stored: ApiObject | undefined) =>
			holds(stored, object) && holds(marksOf(object), marksOf(stored));
		await this.delivery.perform({...target, request, basis, isRepeatable: Boolean(basis), hasLanded}, options);
	}

	async patch(reference: Reference, patch: Fields, options: WriteOptions = {}): Promise<void> {
		const target = targetOf(reference, 'patch');
		const request = {method: 'PATCH', path: target.readPath, query: writeQuery(options), body: patch} as const;
		const basis = versionIn(patch);
		const hasLanded = (stored: ApiObject | undefined) => stored !== undefined && holds(stored, patch);
		await this.delivery.perform({...target, request, basis, isRepeatable: Boolean(basis), hasLanded}, options);
	}

	async delete(reference: Reference & {readonly uid?: string}, options: RemovalOptions = {}): Promise<void> {
		const body = {...deleteOptions(reference.uid, options), propagationPolicy: 'Background'};
		await this.#remove(reference, 'delete', {method: 'DELETE', path: objectPath(reference), body}, options);
	}

	async evict(pod: Pod, options: RemovalOptions = {}): Promise<void> {
		const metadata = {name: pod.name, namespace: pod.namespace};
		const body = {apiVersion: 'policy/v1', kind: 'Eviction', metadata, deleteOptions: deleteOptions(pod.uid, options)};
		await this.#remove(pod, 'evict', {method: 'POST', path: `${objectPath(pod)}/eviction`, body}, options);
	}

	async #locate(object: ApiObject, verb: Verb, {signal}: WriteOptions) {
		this.client.assertWritable();
		const resource = await this.delivery.queries.resourceOf(object, signal);
		const {name, generateName, namespace: given = this.client.context.namespace} = object.metadata;
		const namespace = resource.isNamespaced ? given : undefined;
		const collection = collectionPath(resource, namespace);
		return {
			title: message('write-title', verb, object.kind, keyOf({namespace, name: name ?? `${generateName}…`})),
			kind: knownKind(object),
			namespace,
			collection,
			readPath: name ? `${collection}/${encodeURIComponent(name)}` : undefined,
		};
	}

	async #remove(reference: Reference & {uid?: string}, verb: Verb, request: Request, options: WriteOptions) {
		const current = () => this.state.get(reference.kind, keyOf(reference));
		const uid = reference.uid ?? current()?.uid;
		const write = {
			...targetOf(reference, verb),
			request,
			isRepeatable: Boolean(reference.uid),
			hasLanded: (stored: ApiObject | undefined) =>
				!stored || (uid !== undefined && stored.metadata.uid !== uid) || Boolean(stored.metadata.deletionTimestamp),
			isShown() {
				const record = current();
				return !record || record.uid !== uid || record.deletesAt !== undefined;
			},
		};
		await this.delivery.perform(write, options);
	}
}
