// Builds a dump on a real control plane, with each pod on the node that the dump says.
import {omit, pick, sortBy} from 'es-toolkit';
import {ignore} from '../support/control-plane/http.js';
import {isReady} from '../support/control-plane/index.js';

/** Each before those that hold its UID. Any other kind comes in the place of the empty name. */
const order = [
	'Namespace',
	'CustomResourceDefinition',
	'Node',
	'PersistentVolumeClaim',
	'',
	'Deployment',
	'ReplicaSet',
	'Pod',
];
const rankOf = ({kind}) => order.indexOf(order.includes(kind) ? kind : '');

/** The control plane makes these itself, or would call a server that does not run. */
const isLeftOut = ({kind, metadata, status, webhooks = []}) =>
	['APIService', 'EndpointSlice', 'Endpoints', 'Event', 'Lease'].includes(kind) ||
	webhooks.some(({objectSelector}) => !objectSelector?.matchLabels) ||
	metadata.deletionTimestamp ||
	(kind === 'Pod' && ['Succeeded', 'Failed'].includes(status?.phase));

const jobLabels = ['controller-uid', 'batch.kubernetes.io/controller-uid'];

/** Takes out what the server assigns. */
function asNew({status, ...object}) {
	const {kind, spec} = object;
	object.metadata = pick(object.metadata, [
		'name',
		'namespace',
		'labels',
		'annotations',
		'ownerReferences',
		'finalizers',
	]);
	if (kind === 'Service') {
		object.spec = omit(spec, ['clusterIP', 'clusterIPs']);
	} else if (kind === 'PersistentVolume' && spec.claimRef) {
		spec.claimRef = pick(spec.claimRef, ['namespace', 'name', 'uid']);
	} else if (kind === 'Job') {
		delete spec.selector;
		delete object.metadata.labels;
		spec.template.metadata.labels = omit(spec.template.metadata.labels ?? {}, jobLabels);
	}

	return kind === 'Node' ? {...object, status} : object;
}

async function createAll(cluster, objects) {
	const uids = new Map();
	for (const object of sortBy(objects, [rankOf])) {
		const fresh = JSON.parse(JSON.stringify(object), (_, value) => uids.get(value) ?? value);
		// A kind is served a moment after its definition.
		const made = await cluster.waitFor(async () => (await cluster.create(asNew(fresh)).catch(ignore(409))) ?? {});
		if (object.metadata.uid && made.metadata) {
			uids.set(object.metadata.uid, made.metadata.uid);
		}
	}
}

async function isAtRest(cluster) {
	const kinds = [
		'Pod',
		'PersistentVolumeClaim',
		'PodDisruptionBudget',
		'Deployment',
		'StatefulSet',
		'DaemonSet',
		'Job',
	];
	const [pods, claims, budgets, ...workloads] = await Promise.all(kinds.map((kind) => cluster.list(kind)));
	const isWhole = ({kind, spec, status}) =>
		kind === 'Job'
			? status.startTime
			: status.observedGeneration &&
				(status.readyReplicas ?? status.numberReady ?? 0) === (spec.replicas ?? status.desiredNumberScheduled);
	return (
		pods.every((pod) => isReady(pod)) &&
		claims.every(({status}) => status.phase === 'Bound') &&
		workloads.flat().every((each) => isWhole(each)) &&
		budgets.every(({status}) => status.observedGeneration && status.currentHealthy === status.expectedPods)
	);
}

export async function build(cluster, dump) {
	const objects = dump.filter((object) => !isLeftOut(object));
	const isNamespace = ({kind}) => kind === 'Namespace';
	await createAll(
		cluster,
		objects.filter((object) => isNamespace(object)),
	);
	// Or the controllers would make pods of their own before the dump's are there.
	await cluster.stopComponent('kube-controller-manager');
	await createAll(
		cluster,
		objects.filter((object) => !isNamespace(object)),
	);
	await cluster.startComponent('kube-controller-manager');
	await cluster.waitFor(() => isAtRest(cluster), 'every pod to be ready');
}
