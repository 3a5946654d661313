import {deployment, namespace, pod} from '../../support/manifests.js';
import {cordon, eventually, follow, latest, named, patchNode, podsOf, running} from '../../support/simulated.js';

export const failsWith = async (t, promise, status, message) => {
	const error = await t.throwsAsync(promise, message && {message});
	t.is(error.status, status);
	return error;
};

export const interfaceCases = {
	async 'a write shows in the state when it resolves, and is announced'(t, cluster) {
		const changes = follow(cluster);
		await patchNode(cluster, 'node-a', {metadata: {labels: {disk: 'ssd'}}});
		t.is(cluster.state.get('Node', 'node-a').labels.disk, 'ssd');
		t.true(changes.some(({before, after}) => !before?.labels.disk && after?.labels.disk === 'ssd'));

		await patchNode(cluster, 'node-a', {metadata: {labels: {disk: null}}});
		t.false('disk' in cluster.state.get('Node', 'node-a').labels);
		t.is(cluster.state.get('Node', 'node-a').ready, 'True');
	},

	async 'a dry run changes nothing'(t, cluster) {
		await cluster.create(pod('ghost'), {isDryRun: true});
		await cluster.create(pod('solid'));
		const [solid] = await running(cluster, 'solid', 1);
		await cluster.patch(solid, {metadata: {labels: {extra: 'yes'}}}, {isDryRun: true});
		await cluster.delete(solid, {isDryRun: true});
		await cluster.evict(solid, {isDryRun: true});

		await failsWith(t, cluster.fetch(named('Pod', 'ghost')), 404, /pods "ghost" not found/);
		const {metadata} = await cluster.fetch(solid);
		t.deepEqual([metadata.labels, metadata.deletionTimestamp], [{app: 'solid'}, undefined]);
	},

	async 'missing, duplicate and outdated objects get their statuses'(t, cluster) {
		await cluster.create(deployment('web', {replicas: 0}));
		const web = named('Deployment', 'web');
		await failsWith(t, cluster.create(deployment('web')), 409, /deployments.apps "web" already exists/);
		await failsWith(t, cluster.patch(named('Deployment', 'none'), {}), 404);
		await failsWith(t, cluster.create(pod('lost', {namespace: 'nowhere'})), 404, /namespaces "nowhere" not found/);
		await failsWith(t, cluster.delete({...web, uid: '11111111-1111-4111-8111-111111111111'}), 409);

		const {resourceVersion} = latest(cluster, web);
		await cluster.patch(web, {metadata: {labels: {step: 'one'}}});
		await failsWith(t, cluster.patch(web, {metadata: {resourceVersion, labels: {step: 'two'}}}), 409, /modified/);
	},

	async 'only a change of spec raises the generation'(t, cluster) {
		await cluster.create(deployment('web', {replicas: 0}));
		const generation = () => cluster.state.get('Deployment', 'default/web').generation;
		await cluster.patch(named('Deployment', 'web'), {metadata: {labels: {step: 'one'}}});
		t.is(generation(), 1);
		await cluster.replace(deployment('web', {replicas: 1}));
		t.is(generation(), 2);
	},

	async 'a kind with no bearing on placement is accepted'(t, cluster) {
		const metadata = {generateName: 'settings-', namespace: 'default'};
		await t.notThrowsAsync(cluster.create({apiVersion: 'v1', kind: 'ConfigMap', metadata}));
	},

	async 'a wait ends at its deadline, on its signal, or on what its predicate throws'(t, cluster) {
		const deadline = cluster.now() + 50;
		t.is(await cluster.until(() => false, {deadline}), undefined);
		t.true(cluster.now() >= deadline - 1);

		const controller = new AbortController();
		const aborted = cluster.until(() => false, {signal: controller.signal});
		controller.abort(new Error('enough'));
		await t.throwsAsync(aborted, {message: 'enough'});

		const throwing = cluster.until(() => {
			if (cluster.state.get('Node', 'node-a').isCordoned) {
				throw new Error('cordoned');
			}
		});
		await Promise.all([t.throwsAsync(throwing, {message: 'cordoned'}), cordon(cluster, 'node-a')]);
	},

	async 'a deleted pod terminates before it goes, unless it has no grace period'(t, cluster) {
		await cluster.create(pod('slow', {labels: {app: 'both'}}));
		await cluster.create(pod('swift', {labels: {app: 'both'}}));
		const [slow, swift] = await running(cluster, 'both', 2);
		const changes = follow(cluster);
		await cluster.delete(swift, {gracePeriodSeconds: 0});
		await cluster.delete(slow);
		await eventually(cluster, () => !latest(cluster, slow) && !latest(cluster, swift));
		const graced = changes.filter(({at, after}) => after?.deletesAt > at + 20_000);
		t.deepEqual(new Set(graced.map(({after}) => after.name)), new Set(['slow']));
	},

	async 'a finalizer holds a pod until it is removed'(t, cluster) {
		await cluster.create(pod('held'));
		const [held] = await running(cluster, 'held', 1);
		await cluster.patch(held, {metadata: {finalizers: ['example.com/hold']}});
		await cluster.delete(held, {gracePeriodSeconds: 0});
		t.truthy(latest(cluster, held).deletesAt);
		await cluster.patch(held, {metadata: {finalizers: null}});
		await eventually(cluster, () => !latest(cluster, held));
	},

	async 'a terminating namespace refuses new objects, and goes with what it holds'(t, cluster) {
		await cluster.create(namespace('doomed'));
		await cluster.create(deployment('web', {namespace: 'doomed'}));
		await eventually(cluster, () => cluster.state.inNamespace('Pod', 'doomed')[0]?.isReady);
		await cluster.delete({kind: 'Namespace', name: 'doomed'});
		await eventually(cluster, () => cluster.state.inNamespace('Deployment', 'doomed').length === 0);

		const error = await failsWith(t, cluster.create(deployment('late', {namespace: 'doomed'})), 403);
		t.is(error.details.causes[0].reason, 'NamespaceTerminating');
		await eventually(cluster, () => !cluster.state.get('Namespace', 'doomed'));
		t.deepEqual(cluster.state.all('Pod'), []);
	},

	async 'a pod has events'(t, cluster) {
		await cluster.create(pod('web'));
		await running(cluster, 'web', 1);
		const [{node}] = podsOf(cluster, 'web');
		const events = await cluster.events(named('Pod', 'web'));
		t.is(events.find(({reason}) => reason === 'Scheduled').message, `Successfully assigned default/web to ${node}`);
	},
};
