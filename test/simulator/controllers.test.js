// What the contract leaves out: it takes too long on a real control plane, or needs a real kubelet.
import test from 'ava';
import {budget, deployment, hostLabel, job, node, pod, priorityClass, statefulSet} from '../support/manifests.js';
import {
	activeOf,
	captured,
	createAll,
	eventually,
	follow,
	named,
	patchNode,
	patchTemplate,
	pendingOf,
	podsOf,
	readyOf,
	running,
	simulate,
} from '../support/simulated.js';

const using = (memory, options) => ({
	annotations: {'kubedrill.dev/memory-usage': memory},
	containers: [{name: 'main', image: 'pause', resources: {limits: {memory: '64Mi'}}}],
	...options,
});

const quota = (hard, more) => ({
	apiVersion: 'v1',
	kind: 'ResourceQuota',
	metadata: {name: 'team'},
	spec: {hard, ...more},
});

test('a container over its limit is killed, and restarts ever more slowly', async (t) => {
	const cluster = await simulate([pod('hog', using('100Mi'))]);
	t.like(podsOf(cluster, 'hog'), [{isReady: false, terminationReason: 'OOMKilled', waitingReason: 'CrashLoopBackOff'}]);
	const waits = [];
	for (const restarts of [1, 2, 3]) {
		const since = cluster.now();
		await eventually(cluster, () => podsOf(cluster, 'hog')[0].restarts === restarts);
		waits.push((cluster.now() - since) / 1000);
	}

	t.deepEqual(waits, [10, 22, 42]);
	t.is(await cluster.settle(), 'quiet');
});

test('usage is what the annotation says, and unknown without it', async (t) => {
	const onA = {nodeSelector: {[hostLabel]: 'node-a'}};
	const pods = [
		pod('one', using('10Mi', onA)),
		pod('two', using('20Mi', onA)),
		pod('odd', using('lots')),
		pod('plain'),
	];
	const cluster = await simulate(pods);
	t.deepEqual(await cluster.usage(named('Pod', 'one')), {memory: 10 * 2 ** 20});
	t.deepEqual(await cluster.usage({kind: 'Node', name: 'node-a'}), {memory: 30 * 2 ** 20});
	t.is(await cluster.usage(named('Pod', 'odd')), undefined);
	t.is(await cluster.usage(named('Pod', 'plain')), undefined);
});

const onDisruption = (action) => ({
	podFailurePolicy: {rules: [{action, onPodConditions: [{type: 'DisruptionTarget'}]}]},
});

for (const [title, spec, expected] of [
	['replaces an evicted pod, and counts a failure', {}, {ready: 1, failed: 1}],
	['may ignore an eviction', {backoffLimit: 0, ...onDisruption('Ignore')}, {ready: 1, failed: 0}],
	[
		'may fail at an eviction, taking its other pods along',
		{parallelism: 2, ...onDisruption('FailJob')},
		{ready: 0, failed: 1},
	],
]) {
	test(`a Job ${title}`, async (t) => {
		const cluster = await simulate([job('work', {spec})]);
		await cluster.evict(podsOf(cluster, 'work')[0]);
		await cluster.settle();
		const {failed} = cluster.state.get('Job', 'default/work').status;
		t.deepEqual({ready: readyOf(cluster, 'work').length, failed}, expected);
	});
}

test('a rollout waits for minReadySeconds', async (t) => {
	const cluster = await simulate([deployment('web', {spec: {minReadySeconds: 60}})]);
	const began = cluster.now();
	await patchTemplate(cluster, 'Deployment', 'web', {metadata: {labels: {version: 'two'}}});
	await eventually(cluster, () => podsOf(cluster, 'web').some(({deletesAt}) => deletesAt));
	t.is(cluster.now() - began, 63_000);
});

test('a paused Deployment scales, but does not roll', async (t) => {
	const cluster = await simulate([deployment('web')]);
	const template = {metadata: {labels: {version: 'two'}}};
	await cluster.patch(named('Deployment', 'web'), {spec: {paused: true, replicas: 2, template}});
	const pods = await running(cluster, 'web', 2);
	t.false(pods.some(({labels}) => labels.version));
});

test('under a full quota, a replacement waits for the old pod to go', async (t) => {
	const cluster = await simulate([quota({pods: '1'}), deployment('web')]);
	const counts = follow(cluster, () => podsOf(cluster, 'web').length);
	await cluster.evict(podsOf(cluster, 'web')[0]);
	await cluster.settle();
	t.deepEqual([Math.max(...counts), readyOf(cluster, 'web').length], [1, 1]);
});

test('a pod stuck on a dead node stops counting against a quota', async (t) => {
	const cluster = await simulate([quota({pods: '1'}), deployment('web')]);
	await cluster.setPower(podsOf(cluster, 'web')[0].node, false);
	await cluster.settle();
	t.deepEqual([podsOf(cluster, 'web').length, readyOf(cluster, 'web').length], [2, 1]);
});

test('a scoped quota counts only its own pods', async (t) => {
	const cluster = await simulate([
		quota({pods: '1'}, {scopes: ['BestEffort']}),
		deployment('idle', {replicas: 2}),
		deployment('web', {replicas: 2, cpu: 1}),
	]);
	t.deepEqual([readyOf(cluster, 'idle').length, readyOf(cluster, 'web').length], [1, 2]);
});

test('a workload gets its pods once its priority class exists', async (t) => {
	const cluster = await simulate([statefulSet('db', {priorityClassName: 'high'})]);
	t.like(await cluster.events(named('StatefulSet', 'db')), [{type: 'Warning', reason: 'FailedCreate'}]);
	await cluster.create(priorityClass('high', 10));
	t.like(await running(cluster, 'db', 1), [{spec: {priority: 10}}]);
});

test('the higher priority is scheduled first', async (t) => {
	const cluster = await simulate([priorityClass('high', 10, {preemptionPolicy: 'Never'})]);
	await createAll(
		cluster,
		deployment('low', {replicas: 3, cpu: 3}),
		deployment('high', {replicas: 2, cpu: 3, priorityClassName: 'high'}),
	);
	await cluster.settle();
	t.deepEqual([readyOf(cluster, 'high').length, pendingOf(cluster, 'low').length], [2, 2]);
});

test('a new StatefulSet gets claims, whose volumes are unknown', async (t) => {
	const cluster = await simulate([statefulSet('db', {spec: {volumeClaimTemplates: [{metadata: {name: 'data'}}]}})]);
	t.truthy(cluster.state.find(named('PersistentVolumeClaim', 'data-db-0')));
	t.like(activeOf(cluster, 'db')[0].spec.volumes, [{persistentVolumeClaim: {claimName: 'data-db-0'}}]);
	t.like(cluster.doubts[0], {
		text: {code: 'provisioning-unmodelled'},
		workload: 'default/StatefulSet/db',
		pod: 'default/db-0',
	});
});

for (const [title, spec, status] of [
	['needs the budget while too few are healthy', {minAvailable: 2}, 429],
	['goes free while enough are healthy', {minAvailable: 1}, undefined],
	['goes free under AlwaysAllow', {minAvailable: 2, unhealthyPodEvictionPolicy: 'AlwaysAllow'}, undefined],
]) {
	test(`an unready pod ${title}`, async (t) => {
		const original = await simulate([deployment('web', {replicas: 2}), budget('web', spec)]);
		const [sick] = podsOf(original, 'web');
		const cluster = captured(original, (record) => (record === sick ? {...record, isReady: false} : record));
		const [{reason}] = await Promise.allSettled([cluster.evict(sick)]);
		t.is(reason?.status, status);
	});
}

test('a budget that an outdated UID spent opens after two minutes', async (t) => {
	const cluster = await simulate([deployment('web'), budget('web', {maxUnavailable: 1})]);
	const allowed = () => cluster.state.get('PodDisruptionBudget', 'default/web').status.disruptionsAllowed;
	const began = cluster.now();
	await t.throwsAsync(cluster.evict({...podsOf(cluster, 'web')[0], uid: 'old'}));
	t.is(allowed(), 0);
	await cluster.until(allowed);
	t.is(Math.round((cluster.now() - began) / 1000), 120);
});

test('a mirror pod comes back on its node', async (t) => {
	const {metadata, ...rest} = pod('etcd', {nodeName: 'node-a'});
	const ownerReferences = [{apiVersion: 'v1', kind: 'Node', name: 'node-a', uid: 'a', controller: true}];
	const cluster = await simulate([{...rest, metadata: {...metadata, ownerReferences}}]);
	const [{uid}] = podsOf(cluster, 'etcd');
	await cluster.delete(named('Pod', 'etcd'));
	await cluster.settle();
	t.like(podsOf(cluster, 'etcd'), [{node: 'node-a', isReady: true}]);
	t.not(podsOf(cluster, 'etcd')[0].uid, uid);
	t.deepEqual(cluster.doubts, []);
});

test('a copied quota starts from the usage in its status', async (t) => {
	const cluster = captured(await simulate([quota({pods: '3'}), deployment('web', {replicas: 2})]));
	await cluster.patch(named('Deployment', 'web'), {spec: {replicas: 5}});
	await cluster.evict(podsOf(cluster, 'web')[0]);
	await cluster.settle();
	t.is(readyOf(cluster, 'web').length, 3);
	t.deepEqual(cluster.state.get('ResourceQuota', 'default/team').status.used, {pods: '3'});
});

test('absurd numbers of pods are not made', async (t) => {
	const replicas = 2_000_000_000;
	const workloads = [
		deployment('web', {replicas}),
		statefulSet('db', {replicas}),
		job('work', {spec: {parallelism: replicas}}),
	];
	const cluster = await simulate(workloads);
	t.deepEqual([cluster.state.count('Pod'), cluster.doubts.length], [0, 3]);
});

const elsewhere = {matchExpressions: [{key: 'drained', operator: 'DoesNotExist'}]};

/** The node of the replacement, when a pod that would rather be elsewhere is evicted from among cordoned nodes. */
async function replacedOn(options, {cordoned = ['node-7'], before = []} = {}) {
	const affinity = {
		nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: elsewhere}]},
	};
	const cluster = await simulate([node('node-7'), deployment('web', {...options, affinity})]);
	await createAll(cluster, ...Array.from({length: 300}, (_, index) => node(`other-${index}`)));
	for (const names of [before, cordoned]) {
		await cluster.until(() => false, {deadline: cluster.now() + 60_000});
		for (const name of names) {
			await patchNode(cluster, name, {metadata: {labels: {drained: 'yes'}}, spec: {unschedulable: true}});
		}
	}

	await cluster.evict(podsOf(cluster, 'web')[0]);
	const [replacement] = await running(cluster, 'web', 1);
	return replacement.node;
}

test('a replacement that tolerates the cordon goes back to a drained node if it fits there', async (t) => {
	const tolerations = [{operator: 'Exists'}];
	t.is(await replacedOn({tolerations}), 'node-7');
	t.not(await replacedOn({}), 'node-7');
	// Its predecessor still holds the room, and a node that was cordoned earlier is not being drained.
	const crowded = {tolerations, cpu: 3};
	t.is(await replacedOn(crowded, {cordoned: ['other-9', 'node-7'], before: ['other-1']}), 'other-9');
});
