import type {ApiObject, Quantities} from '../api/objects.ts';
import {hasStatus, InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {kinds, knownKind, type Reference} from '../api/kinds.ts';
import {parseResources, sumResources, type Resources} from '../api/quantity.ts';
import type {ClusterEvent, Right} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import {absentOn, isThrottled, isUnanswered, LinkError} from './failures.ts';
import {Patience, type Linked} from './patience.ts';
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

const mostGlances = 3;
const leases = {apiVersion: 'coordination.k8s.io/v1', resource: 'leases', isNamespaced: true};

/** The requests that change nothing, and so can be repeated. */
export class Queries {
	constructor(
		readonly cluster: Linked,
		readonly client: Client,
	) {}

	/** Waits for the server as a write does. */
	async ask<Result>(request: Request): Promise<Result> {
		const patience = new Patience(this.cluster, this.client, request.signal);
		for (;;) {
			try {
				return await this.client.json<Result>(request);
			} catch (error) {
				if (!(isUnanswered(error) || isThrottled(error) || hasStatus(error, 500) || patience.isEarlyDenial(error))) {
					throw error;
				}

				await patience.endure(error);
			}
		}
	}

	/** For what is only shown, and so not worth the wait. */
	async glance<Result>(request: Request): Promise<Result> {
		const patience = new Patience(this.cluster, this.client);
		for (;;) {
			try {
				return await this.client.json<Result>(request);
			} catch (error) {
				if (!(error instanceof LinkError || isThrottled(error)) || patience.failures === mostGlances) {
					throw error;
				}

				await patience.endure(error);
			}
		}
	}

	async events({kind, namespace, name}: Reference): Promise<ClusterEvent[]> {
		const {items} = await this.glance<{items: RawEvent[]}>({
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

	async usage({kind, namespace, name}: Reference): Promise<Resources | undefined> {
		const collection = collectionPath({...kinds[kind], apiVersion: 'metrics.k8s.io/v1beta1'}, namespace);
		const path = `${collection}/${encodeURIComponent(name)}`;
		const metrics = await this.glance<Metrics>({path}).catch(absentOn(403, 404, 503));
		return metrics && sumResources((metrics.containers ?? [metrics]).map(({usage}) => parseResources(usage)));
	}

	async heartbeat(node: string, signal?: AbortSignal): Promise<number | undefined> {
		const path = `${collectionPath(leases, 'kube-node-lease')}/${encodeURIComponent(node)}`;
		const lease = await this.ask<{spec?: {renewTime?: string}}>({path, signal}).catch(absentOn(403, 404));
		return Date.parse(lease?.spec?.renewTime ?? '') || undefined;
	}

	async isAllowed({verb, kind, subresource, namespace}: Right): Promise<boolean> {
		const {apiVersion, resource} = kinds[kind];
		const group = apiVersion.split('/').at(-2) ?? '';
		const review = async () => {
			const {status} = await this.ask<{status: {allowed: boolean}}>({
				method: 'POST',
				path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
				body: {spec: {resourceAttributes: {verb, group, resource, subresource, namespace}}},
			});
			return status.allowed;
		};

		const isAllowed = await review();
		if (isAllowed || this.cluster.link.status !== 'stale') {
			return isAllowed;
		}

		// It may be an early denial.
		await new Patience(this.cluster, this.client).untilCurrent();
		return review();
	}

	/** Where objects of this one's kind are stored. */
	async resourceOf(object: ApiObject, signal?: AbortSignal): Promise<Resource> {
		const {apiVersion, kind} = object;
		const known = knownKind(object);
		if (known) {
			return {...kinds[known], apiVersion};
		}

		const group = await this.ask<{resources?: Discovered[]}>({path: groupPath(apiVersion), signal}).catch(
			absentOn(404),
		);
		const found = group?.resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
		if (!found) {
			throw new InputError(message('kind-not-served', this.client.context.name, kind, apiVersion));
		}

		if (!found.namespaced) {
			throw new InputError(message('kind-not-namespaced', kind));
		}

		return {apiVersion, resource: found.name, isNamespaced: true};
	}
}
