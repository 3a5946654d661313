import {setTimeout as sleep} from 'node:timers/promises';
import type {ApiObject, Quantities} from '../api/objects.ts';
import {hasStatus, InputError} from '../base/errors.ts';
import {kinds, knownKind, type Reference} from '../api/kinds.ts';
import {parseResources, sumResources, type Resources} from '../api/quantity.ts';
import type {ClusterEvent, Right} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import {isThrottled, LinkError, retryDelay} from './failures.ts';
import {collectionPath, groupPath, type Resource} from './paths.ts';

type RawEvent = ApiObject & {
	readonly type?: string;
	readonly reason?: string;
	readonly message?: string;
	readonly lastTimestamp?: string;
	readonly eventTime?: string;
	readonly series?: {readonly lastObservedTime?: string};
};

type Metrics = {readonly usage?: Quantities; readonly containers?: readonly Metrics[]};
type Discovered = {readonly name: string; readonly kind: string; readonly namespaced: boolean};

const mostAttempts = 4;

/** A request that changes nothing, and so can be repeated when it is throttled or its connection breaks. */
export async function ask<Result>(client: Client, request: Request): Promise<Result> {
	for (let attempt = 1; ; attempt++) {
		try {
			return await client.json<Result>(request);
		} catch (error) {
			if (isThrottled(error) && attempt < mostAttempts) {
				await sleep(retryDelay(error, attempt), undefined, {signal: client.closed});
			} else if (!(error instanceof LinkError && error.fault.wasSent && attempt === 1)) {
				throw error;
			}
		}
	}
}

/** As `ask`, but undefined if the answer is one of these statuses. */
export async function askUnless<Result>(client: Client, request: Request, ...statuses: number[]) {
	try {
		return await ask<Result>(client, request);
	} catch (error) {
		if (hasStatus(error, ...statuses)) {
			return undefined;
		}

		throw error;
	}
}

export async function eventsOf(client: Client, {kind, namespace, name}: Reference): Promise<ClusterEvent[]> {
	const {items} = await ask<{items: RawEvent[]}>(client, {
		path: collectionPath({apiVersion: 'v1', resource: 'events', isNamespaced: true}, namespace),
		query: {fieldSelector: `involvedObject.kind=${kind},involvedObject.name=${name}`},
	});
	return items
		.map(({type = 'Normal', reason = '', message = '', series, lastTimestamp, eventTime, metadata}) => {
			const time = series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp;
			return {at: Date.parse(time ?? ''), type, reason, message};
		})
		.toSorted((a, b) => a.at - b.at);
}

export async function usageOf(client: Client, {kind, namespace, name}: Reference): Promise<Resources | undefined> {
	const collection = collectionPath({...kinds[kind], apiVersion: 'metrics.k8s.io/v1beta1'}, namespace);
	const metrics = await askUnless<Metrics>(client, {path: `${collection}/${encodeURIComponent(name)}`}, 403, 404, 503);
	return metrics && sumResources((metrics.containers ?? [metrics]).map(({usage}) => parseResources(usage)));
}

export async function isAllowed(client: Client, {verb, kind, subresource, namespace}: Right): Promise<boolean> {
	const {apiVersion, resource} = kinds[kind];
	const group = apiVersion.split('/').at(-2) ?? '';
	const {status} = await ask<{status: {allowed: boolean}}>(client, {
		method: 'POST',
		path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
		body: {spec: {resourceAttributes: {verb, group, resource, subresource, namespace}}},
	});
	return status.allowed;
}

/** Where objects of this one's kind are stored. */
export async function resourceOf(client: Client, object: ApiObject): Promise<Resource> {
	const {apiVersion, kind} = object;
	const known = knownKind(object);
	if (known) {
		return {...kinds[known], apiVersion};
	}

	const group = await askUnless<{resources?: Discovered[]}>(client, {path: groupPath(apiVersion)}, 404);
	const found = group?.resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
	if (!found) {
		throw new InputError(
			`Context "${client.context.name}" has no kind ${kind} in ${apiVersion}.`,
			'Check its apiVersion and kind against: kubectl api-resources',
		);
	}

	if (!found.namespaced) {
		throw new InputError(
			`A ${kind} belongs to no namespace, so undo could not find it again.`,
			'Create it beforehand with kubectl.',
		);
	}

	return {apiVersion, resource: found.name, isNamespaced: true};
}
