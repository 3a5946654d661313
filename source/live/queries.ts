import type {ApiObject, Quantities} from '../api/objects.ts';
import {kinds} from '../api/kinds.ts';
import {parseResources, sumResources} from '../api/quantity.ts';
import type {Cluster, Right} from '../cluster/cluster.ts';
import {absentOn} from './failures.ts';
import {ask, glance, Patience, type Linked} from './patience.ts';
import {objectPath, pathOf} from './paths.ts';

type RawEvent = ApiObject &
	Partial<Record<'type' | 'reason' | 'message' | 'lastTimestamp' | 'eventTime', string>> & {
		readonly series?: {readonly lastObservedTime?: string};
	};

type Metrics = {readonly usage?: Quantities; readonly containers?: readonly Metrics[]};
type Queries = Pick<Cluster, 'fetch' | 'events' | 'usage' | 'heartbeat' | 'missingRights'>;

const reviewsPath = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
const leases = {apiVersion: 'coordination.k8s.io/v1', resource: 'leases', isNamespaced: true};

async function isAllowed(cluster: Linked, {verb, kind, subresource, namespace}: Right): Promise<boolean> {
	const {apiVersion, resource} = kinds[kind];
	const group = apiVersion.split('/').at(-2) ?? '';
	const body = {spec: {resourceAttributes: {verb, group, resource, subresource, namespace}}};
	const {status} = await ask<{status: {allowed: boolean}}>(cluster, {method: 'POST', path: reviewsPath, body});
	return status.allowed;
}

/** The requests that change nothing, and so can be repeated. */
export const queriesTo = (cluster: Linked): Queries => ({
	fetch: async (reference, {signal} = {}) => ask(cluster, {path: objectPath(reference), signal}),

	async events({kind, namespace, name}) {
		const {items} = await glance<{items: RawEvent[]}>(cluster, {
			path: pathOf({apiVersion: 'v1', resource: 'events', isNamespaced: true}, namespace),
			query: {fieldSelector: `involvedObject.kind=${kind},involvedObject.name=${name}`},
		});
		return items
			.map(({type = 'Normal', reason = '', message = '', series, lastTimestamp, eventTime, metadata}) => {
				const time = series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp;
				return {at: Date.parse(time ?? ''), type, reason, message};
			})
			.toSorted((a, b) => a.at - b.at);
	},

	async usage({kind, namespace, name}) {
		const path = pathOf({...kinds[kind], apiVersion: 'metrics.k8s.io/v1beta1'}, namespace, name);
		const metrics = await glance<Metrics>(cluster, {path}).catch(absentOn(403, 404, 503));
		return metrics && sumResources((metrics.containers ?? [metrics]).map(({usage}) => parseResources(usage)));
	},

	async heartbeat(node, {signal} = {}) {
		const path = pathOf(leases, 'kube-node-lease', node);
		const lease = await ask<{spec?: {renewTime?: string}}>(cluster, {path, signal}).catch(absentOn(403, 404));
		return Date.parse(lease?.spec?.renewTime ?? '') || undefined;
	},

	async missingRights(rights) {
		const review = async () => {
			const allowed = await Promise.all(rights.map(async (right) => isAllowed(cluster, right)));
			return rights.filter((_, index) => !allowed[index]);
		};

		// An access review is itself a POST, and no right can be used anyway.
		const missing = cluster.client.isReadonly ? [...rights] : await review();
		if (cluster.client.isReadonly || missing.length === 0 || cluster.link.status !== 'stale') {
			return missing;
		}

		// It may be an early denial.
		await new Patience(cluster).untilCurrent();
		return review();
	},
});
