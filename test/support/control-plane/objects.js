import {waitFor} from '../wait-for.js';
import {withQuery} from './http.js';

const groupVersions = [
	'v1',
	'apps/v1',
	'batch/v1',
	'policy/v1',
	'scheduling.k8s.io/v1',
	'storage.k8s.io/v1',
	'coordination.k8s.io/v1',
	'rbac.authorization.k8s.io/v1',
	'autoscaling/v2',
	'admissionregistration.k8s.io/v1',
];

/** Reads and writes objects by kind. */
export function objectsOf(api) {
	const discovered = new Map();

	async function resourceOf(kind, apiVersion) {
		for (const version of apiVersion ? [apiVersion] : groupVersions) {
			const root = version === 'v1' ? '/api/v1' : `/apis/${version}`;
			discovered.set(version, discovered.get(version) ?? (await api.request('GET', root)));
			const resource = discovered
				.get(version)
				.resources.find(({name, kind: each}) => !name.includes('/') && (each === kind || name === kind));
			if (resource) {
				return {...resource, root, apiVersion: version};
			}
		}

		throw new Error(`The server has no kind ${kind}.`);
	}

	const collection = ({root, name, namespaced}, namespace) =>
		namespaced && namespace ? `${root}/namespaces/${namespace}/${name}` : `${root}/${name}`;

	async function collectionOf({kind, apiVersion, metadata}) {
		return collection(await resourceOf(kind, apiVersion), metadata.namespace ?? 'default');
	}

	/** `name` is `NAME` or `NAMESPACE/NAME`. */
	async function pathOf(kind, name) {
		const [last, namespace = 'default'] = name.split('/').toReversed();
		return `${collection(await resourceOf(kind), namespace)}/${last}`;
	}

	async function list(kindOrPath, {namespace, ...query} = {}) {
		const path = kindOrPath.startsWith('/') ? kindOrPath : collection(await resourceOf(kindOrPath), namespace);
		const items = [];
		for await (const {apiVersion, kind, items: page} of api.pages(withQuery(path, query))) {
			items.push(...page.map((item) => ({apiVersion, kind: kind.replace(/List$/v, ''), ...item})));
		}

		return items;
	}

	async function settled(object) {
		if (object.kind === 'Namespace') {
			const account = `/api/v1/namespaces/${object.metadata.name}/serviceaccounts/default`;
			await waitFor(() => api.request('GET', account), `${account}, without which no pod is admitted`);
		}

		return object;
	}

	async function apply(...objects) {
		const applied = [];
		for (const object of objects.flat(Number.POSITIVE_INFINITY)) {
			const path = `${await collectionOf(object)}/${object.metadata.name}?fieldManager=test&force=true`;
			applied.push(await settled(await api.request('PATCH', path, object, 'application/apply-patch+yaml')));
		}

		return applied;
	}

	return {
		list,
		apply,
		create: async (object) => settled(await api.request('POST', await collectionOf(object), object)),
		get: async (kind, name) => api.request('GET', await pathOf(kind, name)),
		patch: async (kind, name, patch, subresource) =>
			api.request('PATCH', [await pathOf(kind, name), subresource].filter(Boolean).join('/'), patch),
		remove: async (kind, name, options) => api.request('DELETE', await pathOf(kind, name), options),
		removeAll: async (kind, namespace) =>
			api.request('DELETE', collection(await resourceOf(kind), namespace), {gracePeriodSeconds: 0}),
	};
}
