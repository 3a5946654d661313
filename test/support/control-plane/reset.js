import {waitFor} from '../wait-for.js';
import {ignore} from './http.js';

const systemNamespaces = new Set(['default', 'kube-system', 'kube-public', 'kube-node-lease']);

// Owners come before what they own, so that nothing is recreated for long.
const namespacedKinds = [
	'HorizontalPodAutoscaler',
	'Deployment',
	'ReplicaSet',
	'ReplicationController',
	'StatefulSet',
	'DaemonSet',
	'Job',
	'ControllerRevision',
	'Pod',
	'PodDisruptionBudget',
	'PersistentVolumeClaim',
	'ResourceQuota',
	'LimitRange',
	'Service',
	'ConfigMap',
	'RoleBinding',
];
// A webhook that is left without its backend could refuse the rest.
const webhookKinds = ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'];
const clusterKinds = ['PersistentVolume', 'StorageClass', 'CSINode', 'PriorityClass', 'ClusterRoleBinding', 'Node'];

const isBuiltIn = ({kind, metadata: {name}}) =>
	/^(system:|system-|cluster-admin$)/v.test(name) ||
	(kind === 'Service' && name === 'kubernetes') ||
	(kind === 'ConfigMap' && /^(extension|kube)-apiserver/v.test(name));

async function purge(cluster, kind) {
	const objects = await cluster.list(kind);
	const added = objects.filter((object) => !isBuiltIn(object));
	await Promise.all(
		added.map(async ({metadata: {namespace, name, finalizers}}) => {
			const key = namespace ? `${namespace}/${name}` : name;
			await cluster.remove(kind, key, {gracePeriodSeconds: 0, propagationPolicy: 'Background'}).catch(ignore(404));
			if (finalizers) {
				await cluster.patch(kind, key, {metadata: {finalizers: null}}).catch(ignore(404));
			}
		}),
	);
	return added.length;
}

async function purgeNamespaces(cluster) {
	const namespaces = await cluster.list('Namespace');
	const added = namespaces.map(({metadata}) => metadata.name).filter((name) => !systemNamespaces.has(name));
	for (const name of added) {
		// It is empty by now, so the namespace controller's five seconds can be skipped.
		await cluster.remove('Namespace', name).catch(ignore(404, 409));
		await cluster
			.request('PUT', `/api/v1/namespaces/${name}/finalize`, {metadata: {name}, spec: {finalizers: []}})
			.catch(ignore(404));
	}

	return added.length;
}

/** Removes what a test added, the nodes included. */
export async function empty(cluster) {
	await waitFor(async () => {
		let found = 0;
		for (const kind of [...webhookKinds, ...namespacedKinds, ...clusterKinds]) {
			found += await purge(cluster, kind);
		}

		return found === 0 && (await purgeNamespaces(cluster)) === 0;
	}, 'the cluster to be empty');

	const events = await cluster.list('Event');
	for (const namespace of new Set(events.map(({metadata}) => metadata.namespace))) {
		await cluster.removeAll('Event', namespace);
	}
}
