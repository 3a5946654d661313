import {isDeepStrictEqual} from 'node:util';
import type {ApiMetadata, ApiObject} from '../api/objects.ts';
import {InputError, RefusalError} from '../base/errors.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {message} from '../base/message.ts';
import {isNameOnly, keyOf, kinds, knownKind, type Reference} from '../api/kinds.ts';
import {journalPrefix} from '../state/indexes.ts';
import {fieldManager, type Cluster, type RemovalOptions, type WriteOptions} from '../cluster/cluster.ts';
import type {Request} from './client.ts';
import {deliver, type Stored} from './delivery.ts';
import {absentOn} from './failures.ts';
import type {LiveCluster} from './live-cluster.ts';
import {groupPath, objectPath, pathOf, type Resource} from './paths.ts';
import {ask} from './patience.ts';

type Verb = 'create' | 'replace' | 'patch' | 'delete' | 'evict';
type Discovery = {readonly resources?: ReadonlyArray<{name: string; kind: string; namespaced: boolean}>};

/** Whether `stored` has all that a manifest or a merge patch asks for. The server may have added defaults. */
function holds(stored: unknown, asked: unknown): boolean {
	if (Array.isArray(asked)) {
		const items: unknown[] = Array.isArray(stored) ? stored : [];
		return items.length === asked.length && asked.every((item, index) => holds(items[index], item));
	}

	if (isFields(asked)) {
		const wanted = Object.entries(asked).filter(([field, value]) => value !== undefined && field !== 'resourceVersion');
		return wanted.every(([field, value]) => holds(isFields(stored) ? stored[field] : undefined, value));
	}

	// The server leaves out false, zero and empty values.
	return isDeepStrictEqual(stored, asked) || (!asked && stored === undefined);
}

const versionIn = (body: Fields) => (body.metadata as ApiMetadata | undefined)?.resourceVersion;
const marksOf = (object: Stored) => [object?.metadata.labels, object?.metadata.annotations];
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
	path: objectPath(reference),
});

/** Where objects of a kind that the model does not know are stored. */
async function discover(cluster: LiveCluster, {apiVersion, kind}: ApiObject, signal?: AbortSignal): Promise<Resource> {
	const group = await ask<Discovery>(cluster, {path: groupPath(apiVersion), signal}).catch(absentOn(404));
	const found = group?.resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
	if (!found) {
		throw new InputError(message('kind-not-served', cluster.identity.name, kind, apiVersion));
	}

	if (!found.namespaced) {
		throw new InputError(message('kind-not-namespaced', kind));
	}

	return {apiVersion, resource: found.name, isNamespaced: true};
}

async function locate(cluster: LiveCluster, object: ApiObject, verb: Verb, {signal}: WriteOptions) {
	cluster.client.assertWritable();
	const kind = knownKind(object);
	const resource = kind ? {...kinds[kind], apiVersion: object.apiVersion} : await discover(cluster, object, signal);
	const {name, generateName, namespace: given = cluster.identity.namespace} = object.metadata;
	const namespace = resource.isNamespaced ? given : undefined;
	const title = message('write-title', verb, object.kind, keyOf({namespace, name: name ?? `${generateName}…`}));
	const path = name ? pathOf(resource, namespace, name) : undefined;
	return {title, kind, namespace, path, collection: pathOf(resource, namespace)};
}

function removal({state}: LiveCluster, reference: Reference & {uid?: string}, verb: Verb, request: Request) {
	const current = () => state.get(reference.kind, keyOf(reference));
	const uid = reference.uid ?? current()?.uid;
	return {
		...targetOf(reference, verb),
		request,
		isRepeatable: Boolean(reference.uid),
		hasLanded: (stored: Stored) =>
			!stored || (uid !== undefined && stored.metadata.uid !== uid) || Boolean(stored.metadata.deletionTimestamp),
		isShown() {
			const record = current();
			return !record || record.uid !== uid || record.deletesAt !== undefined;
		},
	};
}

/** Words each write as a request, with how to tell whether it was carried out. */
export const writesTo = (cluster: LiveCluster): Pick<Cluster, Verb | 'asStored' | 'setPower'> => ({
	async create(object, options = {}) {
		const target = await locate(cluster, object, 'create', options);
		const {name = '', labels, annotations = {}} = object.metadata;
		// These are never listed, so undo would not find the record.
		if (
			target.kind &&
			isNameOnly(target.kind) &&
			Object.keys(annotations).some((key) => key.startsWith(journalPrefix))
		) {
			throw new RefusalError(message('cannot-be-journalled', object.kind));
		}

		const existed = target.kind && cluster.state.get(target.kind, keyOf({namespace: target.namespace, name}));
		const request = {method: 'POST', path: target.collection, query: writeQuery(options), body: object} as const;
		const hasLanded = (stored: Stored) =>
			!existed &&
			stored?.metadata.managedFields?.some(({manager}) => manager === fieldManager) === true &&
			holds(stored.metadata.labels, labels ?? {});
		await deliver(cluster, {...target, request, isRepeatable: name !== '', hasLanded}, options);
	},

	async replace(object, options = {}) {
		const {collection, ...target} = await locate(cluster, object, 'replace', options);
		const request = {method: 'PUT', path: target.path ?? collection, query: writeQuery(options), body: object} as const;
		const basis = versionIn(object);
		// A replacement also takes away the labels and annotations that it leaves out.
		const hasLanded = (stored: Stored) => holds(stored, object) && holds(marksOf(object), marksOf(stored));
		await deliver(cluster, {...target, request, basis, isRepeatable: Boolean(basis), hasLanded}, options);
	},

	async asStored(object, options = {}) {
		const {path = ''} = await locate(cluster, object, 'replace', options);
		const query = {...writeQuery({isDryRun: true}), fieldValidation: 'Strict'};
		return ask<ApiObject>(cluster, {method: 'PUT', path, query, body: object, signal: options.signal});
	},

	async patch(reference, patch, options = {}) {
		const target = targetOf(reference, 'patch');
		const request = {method: 'PATCH', path: target.path, query: writeQuery(options), body: patch} as const;
		const basis = versionIn(patch);
		const hasLanded = (stored: Stored) => stored !== undefined && holds(stored, patch);
		await deliver(cluster, {...target, request, basis, isRepeatable: Boolean(basis), hasLanded}, options);
	},

	async delete(reference, options = {}) {
		const body = {...deleteOptions(reference.uid, options), propagationPolicy: 'Background'};
		const request = {method: 'DELETE', path: objectPath(reference), body} as const;
		await deliver(cluster, removal(cluster, reference, 'delete', request), options);
	},

	async evict(pod, options = {}) {
		const metadata = {name: pod.name, namespace: pod.namespace};
		const body = {apiVersion: 'policy/v1', kind: 'Eviction', metadata, deleteOptions: deleteOptions(pod.uid, options)};
		const request = {method: 'POST', path: `${objectPath(pod)}/eviction`, body} as const;
		await deliver(cluster, removal(cluster, pod, 'evict', request), options);
	},

	async setPower(node) {
		throw new RefusalError(message('no-power-switch', node));
	},
});
