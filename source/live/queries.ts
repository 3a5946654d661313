import type {ApiObject, Quantities} from '../api/objects.ts';
import {hasStatus, InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {kinds, knownKind, type Reference} from '../api/kinds.ts';
import {parseResources, sumResources, type Resources} from '../api/quantity.ts';
import type {ClusterEvent, ReadOptions, Right} from '../cluster/cluster.ts';
import type {Client, Request} from './client.ts';
import {absentOn, isThrottled, isUnanswered, LinkError} from './failures.ts';
import {Patience, type Linked} from './patience.ts';
import {collectionPath, groupPath, objectPath, type Resource} from './paths.ts';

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
const reviewsPath = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
const leases = {apiVersion: 'coordination.k8s.io/v1', resource: 'leases', isNamespaced: true};

/** The requests that change nothing, and so can be repeated. */
export class Queries {
	constructor(
		readonly cluster: Linked,
		readonly client: Client,
	) {}

	/** Waits for the server as a write does. */
	async ask<Result>(request: Request): Promise<Result> {
		const isPassing = (error: unknown, patience: Patience) =>
			isUnanswered(error) || isThrottled(error) || hasStatus(error, 500) || patience.isEarlyDenial(error);
		return this.#repeat(request, isPassing);
	}

	/** For what is only shown, and so not worth the wait. */
	async glance<Result>(request: Request): Promise<Result> {
		const isPassing = (error: unknown, {failures}: Patience) =>
			failures < mostGlances && (error instanceof LinkError || isThrottled(error));
		return this.#repeat(request, isPassing);
	}

	async fetch(reference: Reference, {signal}: ReadOptions = {}): Promise<ApiObject> {
		return this.ask({path: objectPath(reference), signal});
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

	async heartbeat(node: string, {signal}: ReadOptions = {}): Promise<number | undefined> {
		const path = `${collectionPath(leases, 'kube-node-lease')}/${encodeURIComponent(node)}`;
		const lease = await this.ask<{spec?: {renewTime?: string}}>({path, signal}).catch(absentOn(403, 404));
		return Date.parse(lease?.spec?.renewTime ?? '') || undefined;
	}

	async missingRights(rights: readonly Right[]): Promise<Right[]> {
		const review = async () => {
			const allowed = await Promise.all(rights.map(async (right) => this.#isAllowed(right)));
			return rights.filter((_, index) => !allowed[index]);
		};

		// An access review is itself a POST, and no right can be used anyway.
		const missing = this.client.isReadonly ? [...rights] : await review();
		if (this.client.isReadonly || missing.length === 0 || this.cluster.link.status !== 'stale') {
			return missing;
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

	async #isAllowed({verb, kind, subresource, namespace}: Right): Promise<boolean> {
		const {apiVersion, resource} = kinds[kind];
		const group = apiVersion.split('/').at(-2) ?? '';
		const body = {spec: {resourceAttributes: {verb, group, resource, subresource, namespace}}};
		const {status} = await this.ask<{status: {allowed: boolean}}>({method: 'POST', path: reviewsPath, body});
		return status.allowed;
	}

	async #repeat<Result>(request: Request, isPassing: (error: unknown, patience: Patience) => boolean): Promise<Result> {
		const patience = new Patience(this.cluster, this.client, request.signal);
		for (;;) {
			try {
				return await this.client.json<Result>(request);
			} catch (error) {
				if (!isPassing(error, patience)) {
					throw error;
				}

				await patience.endure(error);
			}
		}
	}
}
