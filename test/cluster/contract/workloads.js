import {daemonSet, deployment, hostLabel, job, statefulSet} from '../../support/manifests.js';
import {
	activeOf,
	cordon,
	createAll,
	eventually,
	follow,
	latest,
	named,
	patchNode,
	patchTemplate,
	pendingOf,
	podsOf,
	readyOf,
	running,
	setTaints,
} from '../../support/simulated.js';

const nextVersion = {metadata: {labels: {version: 'two'}}};
const nodesOf = (pods) => pods.map(({node}) => node).toSorted();

const rolledOut = (cluster, app, count) =>
	eventually(cluster, () => {
		const pods = podsOf(cluster, app);
		return pods.length === count && pods.every(({labels, isReady}) => labels.version === 'two' && isReady);
	});

/** `+db-0` for a pod that is made, `db-0` when it is ready, `~db-0` when it terminates, `-db-0` when it has gone. */
function stepOf({before, after}) {
	if ((after ?? before).kind !== 'Pod') {
		return [];
	}

	if (!before || !after) {
		return after ? `+${after.name}` : `-${before.name}`;
	}

	if (after.deletesAt && !before.deletesAt) {
		return `~${after.name}`;
	}

	return after.isReady && !before.isReady ? after.name : [];
}

const claimsIn = ({state}) =>
	state
		.all('PersistentVolumeClaim')
		.map(({name}) => name)
		.toSorted()
		.join(' ');

/** Nothing provisions the claims, so the pods are made all at once and need not start. */
function withClaims(name, persistentVolumeClaimRetentionPolicy) {
	const spec = {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}};
	const volumeClaimTemplates = [{metadata: {name: 'data'}, spec}];
	return statefulSet(name, {
		replicas: 2,
		spec: {podManagementPolicy: 'Parallel', volumeClaimTemplates, persistentVolumeClaimRetentionPolicy},
	});
}

export const workloadCases = {
	async 'a Deployment scales, sheds its unplaced pods first, and takes its pods with it'(t, cluster) {
		const web = named('Deployment', 'web');
		await cluster.create(deployment('web', {replicas: 3, cpu: 3}));
		const first = await running(cluster, 'web', 3);
		t.is(first[0].workload, 'default/Deployment/web');
		await cluster.patch(web, {spec: {replicas: 5}});
		await eventually(cluster, () => pendingOf(cluster, 'web').length === 2);
		await cluster.patch(web, {spec: {replicas: 3}});
		t.deepEqual(await running(cluster, 'web', 3), first);
		await cluster.delete(web);
		await eventually(cluster, () => cluster.state.count('Pod') + cluster.state.count('ReplicaSet') === 0);
	},

	async 'a rolling update stays within its bounds'(t, cluster) {
		await cluster.create(deployment('web', {replicas: 4}));
		await running(cluster, 'web', 4);
		const ready = follow(cluster, () => readyOf(cluster, 'web').length);
		const wanted = follow(cluster, () =>
			cluster.state.all('ReplicaSet').reduce((sum, {spec}) => sum + spec.replicas, 0),
		);
		await patchTemplate(cluster, 'Deployment', 'web', nextVersion);
		await rolledOut(cluster, 'web', 4);
		t.is(Math.min(...ready), 3);
		t.true(Math.max(...wanted) <= 6);
	},

	async 'a rollout that cannot be placed stalls, and going back reuses the old ReplicaSet'(t, cluster) {
		await cluster.create(deployment('db', {replicas: 2}));
		const first = await running(cluster, 'db', 2);
		await patchTemplate(cluster, 'Deployment', 'db', {spec: {nodeSelector: {disk: 'nvme'}}});
		await eventually(cluster, () => pendingOf(cluster, 'db').length === 1);
		await patchTemplate(cluster, 'Deployment', 'db', {spec: {nodeSelector: null}});
		t.deepEqual(await running(cluster, 'db', 2), first);
		t.is(cluster.state.count('ReplicaSet'), 2);
	},

	async 'Recreate waits for the old pods to stop'(t, cluster) {
		await cluster.create(deployment('web', {replicas: 2, spec: {strategy: {type: 'Recreate'}}}));
		await running(cluster, 'web', 2);
		const versions = follow(cluster, () => new Set(readyOf(cluster, 'web').map(({labels}) => labels.version)).size);
		await patchTemplate(cluster, 'Deployment', 'web', nextVersion);
		await rolledOut(cluster, 'web', 2);
		t.deepEqual([Math.min(...versions), Math.max(...versions)], [0, 1]);
	},

	async 'a relabelled pod is let go and replaced'(t, cluster) {
		await cluster.create(deployment('web'));
		const [first] = await running(cluster, 'web', 1);
		await cluster.patch(first, {metadata: {labels: {app: 'debug'}}});
		await running(cluster, 'web', 1);
		t.like(latest(cluster, first), {owner: undefined, isReady: true});
	},

	async 'a StatefulSet starts in order, replaces a pod once it has gone, and rolls backwards'(t, cluster) {
		const steps = follow(cluster, stepOf);
		const taken = () => steps.splice(0).flat().join(' ');
		await cluster.create(statefulSet('db', {replicas: 2}));
		const [first] = await running(cluster, 'db', 2);
		t.is(taken(), '+db-0 db-0 +db-1 db-1');
		await cluster.delete(first);
		await running(cluster, 'db', 2);
		t.is(taken(), '~db-0 -db-0 +db-0 db-0');
		await patchTemplate(cluster, 'StatefulSet', 'db', nextVersion);
		await rolledOut(cluster, 'db', 2);
		t.is(taken(), '~db-1 -db-1 +db-1 db-1 ~db-0 -db-0 +db-0 db-0');
		await cluster.patch(named('StatefulSet', 'db'), {spec: {replicas: 0}});
		await running(cluster, 'db', 0);
		t.is(taken(), '~db-1 -db-1 ~db-0 -db-0');
	},

	async 'below its partition, a StatefulSet replaces a pod with the old revision'(t, cluster) {
		const updateStrategy = {type: 'RollingUpdate', rollingUpdate: {partition: 1}};
		await cluster.create(statefulSet('db', {replicas: 2, spec: {updateStrategy}}));
		const [first] = await running(cluster, 'db', 2);
		await patchTemplate(cluster, 'StatefulSet', 'db', nextVersion);
		await eventually(cluster, () => readyOf(cluster, 'db')[1]?.labels.version);
		await cluster.delete(first);
		const pods = await running(cluster, 'db', 2);
		t.deepEqual(
			pods.map(({labels}) => labels.version),
			[undefined, 'two'],
		);
	},

	async 'a StatefulSet loses its claims when its retention policy says so, and only then'(t, cluster) {
		const scale = (name, replicas) => cluster.patch(named('StatefulSet', name), {spec: {replicas}});
		const uidOf = (name) => latest(cluster, {kind: 'PersistentVolumeClaim', name})?.uid;
		await createAll(cluster, withClaims('a', {whenScaled: 'Delete'}), withClaims('b', {whenDeleted: 'Delete'}));
		await eventually(
			cluster,
			() => cluster.state.count('Pod') === 4 && cluster.state.count('PersistentVolumeClaim') === 4,
		);
		const [kept, lost] = [uidOf('data-a-0'), uidOf('data-a-1')];

		const [first] = podsOf(cluster, 'a');
		await cluster.delete(first);
		await eventually(cluster, () => activeOf(cluster, 'a').filter(({uid}) => uid !== first.uid).length === 2);
		await scale('b', 1);
		await scale('a', 1);
		await eventually(cluster, () => cluster.state.count('Pod') === 2 && !uidOf('data-a-1'));
		t.is(claimsIn(cluster), 'data-a-0 data-b-0 data-b-1');
		t.is(uidOf('data-a-0'), kept);

		await scale('a', 2);
		t.not(await eventually(cluster, () => uidOf('data-a-1')), lost);
		await cluster.delete(named('StatefulSet', 'a'));
		await cluster.delete(named('StatefulSet', 'b'));
		await eventually(cluster, () => cluster.state.count('Pod') === 0 && !claimsIn(cluster).includes('data-b'));
		t.is(claimsIn(cluster), 'data-a-0 data-a-1');
	},

	async 'a DaemonSet ignores a cordon, and follows taints and labels'(t, cluster) {
		const desired = () => cluster.state.get('DaemonSet', 'default/agent').status.desiredNumberScheduled;
		await cordon(cluster, 'node-c');
		await cluster.create(daemonSet('agent', {nodeSelector: {'kubernetes.io/os': 'linux'}}));
		await running(cluster, 'agent', 3);
		await setTaints(cluster, 'node-a', 'fire:NoExecute');
		t.deepEqual(nodesOf(await running(cluster, 'agent', 2)), ['node-b', 'node-c']);
		await eventually(cluster, () => desired() === 2);
		await setTaints(cluster, 'node-a');
		await running(cluster, 'agent', 3);

		await patchNode(cluster, 'node-b', {metadata: {labels: {gpu: 'yes'}}});
		await cluster.create(daemonSet('driver', {nodeSelector: {gpu: 'yes'}}));
		t.deepEqual(nodesOf(await running(cluster, 'driver', 1)), ['node-b']);
		await patchNode(cluster, 'node-b', {metadata: {labels: {gpu: null}}});
		await running(cluster, 'driver', 0);
	},

	async 'a DaemonSet rolls one node at a time'(t, cluster) {
		await cluster.create(daemonSet('agent'));
		await running(cluster, 'agent', 3);
		const ready = follow(cluster, () => readyOf(cluster, 'agent').length);
		await patchTemplate(cluster, 'DaemonSet', 'agent', nextVersion);
		await rolledOut(cluster, 'agent', 3);
		t.is(Math.min(...ready), 2);
	},

	async 'an eviction fails a Job that has no retry left'(t, cluster) {
		await cluster.create(job('once', {spec: {backoffLimit: 0}}));
		const [only] = await running(cluster, 'once', 1);
		await cluster.evict(only);
		const conditions = () => cluster.state.get('Job', 'default/once').status.conditions;
		const {reason} = await eventually(cluster, () => conditions()?.find(({type}) => type === 'Failed'));
		t.is(reason, 'BackoffLimitExceeded');
		t.deepEqual(activeOf(cluster, 'once'), []);
	},

	async 'a template whose nodeName is empty names no node'(t, cluster) {
		await createAll(cluster, deployment('huge', {nodeName: '', cpu: 1000}), daemonSet('agent', {nodeName: ''}));
		t.like(await eventually(cluster, () => pendingOf(cluster, 'huge')[0]), {node: undefined});
		await running(cluster, 'agent', 3);
	},

	async 'a template that names a node bypasses the scheduler and its cordon'(t, cluster) {
		await cordon(cluster, 'node-b');
		await cluster.create(deployment('web', {nodeName: 'node-b', nodeSelector: {[hostLabel]: 'node-b'}}));
		t.like(await running(cluster, 'web', 1), [{node: 'node-b'}]);
	},
};
