import {budget, daemonSet, deployment, statefulSet, zoneLabel} from '../manifests.js';
import {container, created, defaultTolerations, runningStatus} from './bulk.js';

const builders = {Deployment: deployment, StatefulSet: statefulSet, DaemonSet: daemonSet};

const ownedBy = ({apiVersion, kind, metadata: {name, uid}}) => [
	{apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true},
];

const stamped = (object, random) => ({
	...object,
	metadata: {...object.metadata, uid: random.uid(), creationTimestamp: created, generation: 1},
});

function statusOf(kind, count) {
	return kind === 'DaemonSet'
		? {
				observedGeneration: 1,
				currentNumberScheduled: count,
				desiredNumberScheduled: count,
				numberMisscheduled: 0,
				numberReady: count,
			}
		: {observedGeneration: 1, replicas: count, readyReplicas: count, availableReplicas: count};
}

function budgetObject({name, namespace, replicas, limit}, random) {
	const count = (value) =>
		typeof value === 'string' ? Math.ceil((Number.parseInt(value, 10) * replicas) / 100) : value;
	const desiredHealthy = count(limit.minAvailable) ?? replicas - count(limit.maxUnavailable);
	const status = {
		observedGeneration: 1,
		expectedPods: replicas,
		currentHealthy: replicas,
		desiredHealthy,
		disruptionsAllowed: replicas - desiredHealthy,
	};
	return {...stamped(budget(name, {namespace, ...limit}), random), status};
}

const storage = {accessModes: ['ReadWriteOnce'], storageClassName: 'zonal'};
const claimSpec = {...storage, resources: {requests: {storage: '10Gi'}}};

function* volumeObjects(name, namespace, zone, random) {
	const volumeName = `pvc-${random.uid()}`;
	const inZone = {matchExpressions: [{key: zoneLabel, operator: 'In', values: [zone]}]};
	const spec = {
		...storage,
		capacity: {storage: '10Gi'},
		csi: {driver: 'disk.example.com', volumeHandle: volumeName},
		claimRef: {namespace, name},
		nodeAffinity: {required: {nodeSelectorTerms: [inZone]}},
	};
	const common = {apiVersion: 'v1', status: {phase: 'Bound'}};
	yield stamped({...common, kind: 'PersistentVolume', metadata: {name: volumeName}, spec}, random);
	const metadata = {name, namespace, annotations: {'pv.kubernetes.io/bind-completed': 'yes'}};
	yield stamped({...common, kind: 'PersistentVolumeClaim', metadata, spec: {...claimSpec, volumeName}}, random);
}

function replicaSetOf(owner, random) {
	const {name, namespace} = owner.metadata;
	const {replicas, selector, template} = owner.spec;
	const hash = {'pod-template-hash': random.suffix(10)};
	const labels = {...template.metadata.labels, ...hash};
	const metadata = {name: `${name}-${hash['pod-template-hash']}`, namespace, labels, ownerReferences: ownedBy(owner)};
	const spec = {
		replicas,
		selector: {matchLabels: {...selector.matchLabels, ...hash}},
		template: {...template, metadata: {...template.metadata, labels}},
	};
	return stamped({apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata, spec, status: owner.status}, random);
}

function* podObjects(owner, {nodes, priority}, random) {
	const {name, namespace} = owner.metadata;
	const {template} = owner.spec;
	const names = new Set();
	for (const [index, node] of nodes.entries()) {
		let podName = `${name}-${index}`;
		const spec = {
			...template.spec,
			nodeName: node.name,
			priority,
			restartPolicy: 'Always',
			schedulerName: 'default-scheduler',
			terminationGracePeriodSeconds: 30,
			tolerations: [...(template.spec.tolerations ?? []), ...(owner.kind === 'DaemonSet' ? [] : defaultTolerations)],
		};
		if (owner.kind === 'StatefulSet') {
			spec.volumes = [{name: 'data', persistentVolumeClaim: {claimName: `data-${podName}`}}];
			yield* volumeObjects(`data-${podName}`, namespace, node.zone, random);
		} else {
			do {
				podName = `${name}-${random.suffix(5)}`;
			} while (names.has(podName));

			names.add(podName);
		}

		const metadata = {...template.metadata, name: podName, namespace, ownerReferences: ownedBy(owner)};
		yield stamped({apiVersion: 'v1', kind: 'Pod', metadata, spec, status: runningStatus(spec, random)}, random);
	}
}

/** A workload with everything that belongs to it, owners first. */
export function* workloadObjects(plan, random) {
	const {kind, name, namespace, replicas, rules} = plan;
	const manifest = builders[kind](name, {
		namespace,
		...(kind !== 'DaemonSet' && {replicas}),
		...(kind === 'StatefulSet' && {spec: {volumeClaimTemplates: [{metadata: {name: 'data'}, spec: claimSpec}]}}),
		labels: {'app.kubernetes.io/part-of': namespace},
		annotations: {'checksum/config': random.hex(64)},
		containers: [container(name, plan, random)],
		...rules,
	});
	let owner = {...stamped(manifest, random), status: statusOf(kind, replicas)};
	yield owner;
	if (kind === 'Deployment') {
		owner = replicaSetOf(owner, random);
		yield owner;
	}

	if (plan.limit) {
		yield budgetObject(plan, random);
	}

	yield* podObjects(owner, plan, random);
}
