import test from 'ava';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {readPodSpec} from '../../source/api/read/pod-spec.ts';
import {requestsOf} from '../../source/api/requests.ts';
import {ClusterState} from '../../source/state/state.ts';
import {largeCluster} from '../support/large-cluster.js';
import {budget, daemonSet, deployment, hostLabel, node, pod, statefulSet} from '../support/manifests.js';
import {
	activeOf,
	captured,
	cordon,
	createAll,
	follow,
	identity,
	named,
	patchTemplate,
	podsOf,
	readyOf,
	simulate,
	start,
} from '../support/simulated.js';
import {readObject} from '../support/records.js';

const editing = (kind, edit) => (record) => (record.kind === kind ? edit(record) : record);
const editingPods = (fields) => editing('Pod', (record) => ({...record, ...fields}));
const editingSpecs = (edit, fields) =>
	editing('Pod', (record) => ({...record, ...fields, spec: readPodSpec({...record.spec, ...edit(record)})}));
const without = (kind) => editing(kind, () => undefined);

/** Evicts the first pod of `web`, and resolves to the pod that takes its place. */
async function replacementIn(cluster) {
	const before = podsOf(cluster, 'web');
	await cluster.evict(before[0]);
	await cluster.settle();
	return activeOf(cluster, 'web').find((each) => before.every(({uid}) => uid !== each.uid));
}

test('settling a copy of a healthy cluster changes nothing', async (t) => {
	const state = new ClusterState();
	for (const object of largeCluster({nodes: 30, variables: 1})) {
		state.put(readObject(object));
	}

	const own = await simulate([
		deployment('web'),
		statefulSet('db'),
		daemonSet('agent'),
		budget('web', {minAvailable: 1}),
	]);
	for (const cluster of [new SimulatedCluster(state, {identity, now: start, pace: 'instant'}), captured(own)]) {
		const changes = follow(cluster);
		t.is(await cluster.settle(), 'quiet');
		t.deepEqual([changes, cluster.doubts], [[], []]);
	}
});

test('a fork carries on with what was under way, and leaves the original alone', async (t) => {
	const cluster = await simulate([deployment('web', {replicas: 3})]);
	await cluster.evict(podsOf(cluster, 'web')[0]);
	const fork = cluster.fork();
	await fork.settle();
	t.deepEqual([readyOf(cluster, 'web').length, readyOf(fork, 'web').length], [2, 3]);
	await cluster.settle();
	t.deepEqual(podsOf(cluster, 'web'), podsOf(fork, 'web'));
});

test('a twin of a read-only cluster can be changed', async (t) => {
	const cluster = new SimulatedCluster(captured(await simulate()).state, {
		identity: {...identity, isReadonly: true},
		now: start,
		pace: 'instant',
	});
	await t.throwsAsync(cordon(cluster, 'node-a'), {message: /read-only/});
	await cordon(SimulatedCluster.copyOf(cluster, {pace: 'instant'}), 'node-a');
	t.false(cluster.state.get('Node', 'node-a').isCordoned);
});

test('seeds change who gets the last place, and the cluster says that it was contested', async (t) => {
	const base = await simulate([node('only')]);
	const winners = new Set();
	for (let seed = 0; seed < 12; seed++) {
		const fork = base.fork({seed});
		await createAll(fork, pod('one', {cpu: 3}), pod('two', {cpu: 3}));
		await fork.settle();
		winners.add(fork.state.podsOn('only')[0].name);
		t.like(fork, {isContested: true, fewestChoices: 0});
	}

	t.is(winners.size, 2);
	const roomy = await simulate([pod('one'), pod('two')]);
	t.like(roomy, {isContested: false, fewestChoices: 3});
});

for (const [title, fields, later, expected] of [
	['crashing', {isReady: false, restarts: 7, waitingReason: 'CrashLoopBackOff'}, 0, {isReady: false, doubts: 0}],
	['long unready', {isReady: false}, 3_600_000, {isReady: false, doubts: 0}],
	['running but only just started', {isReady: false}, 0, {isReady: false, doubts: 1}],
	[
		'still being created',
		{isReady: false, phase: 'Pending', waitingReason: 'ContainerCreating'},
		0,
		{isReady: true, doubts: 0},
	],
	['being created for an hour', {isReady: false, phase: 'Pending'}, 3_600_000, {isReady: false, doubts: 0}],
]) {
	test(`a pod that was ${title} is replaced by one that is ${expected.isReady ? '' : 'not '}ready`, async (t) => {
		const cluster = captured(await simulate([deployment('web')]), editingPods(fields), {later});
		await cluster.settle();
		const {isReady} = await replacementIn(cluster);
		t.deepEqual({isReady, doubts: cluster.doubts.length}, expected);
	});
}

test('only the unready pod has an unready replacement, and a new template cures it', async (t) => {
	const original = await simulate([deployment('web', {replicas: 2})]);
	const [sick, healthy] = podsOf(original, 'web');
	const cluster = captured(original, (record) => (record === sick ? {...record, isReady: false} : record));
	for (const each of [healthy, sick]) {
		await cluster.evict(each);
		await cluster.settle();
		t.is(readyOf(cluster, 'web').length, 1);
	}

	await patchTemplate(cluster, 'Deployment', 'web', {metadata: {labels: {version: 'fixed'}}});
	await cluster.settle();
	t.is(readyOf(cluster, 'web').length, 2);
});

for (const workload of [deployment, statefulSet, daemonSet].map((build) => build('web', {cpu: 1}))) {
	test(`a ${workload.kind}'s replacement keeps what webhooks added`, async (t) => {
		const inject = ({spec}) => ({
			containers: [...spec.containers, {name: 'proxy', resources: {requests: {cpu: '500m'}}}],
			overhead: {cpu: '250m'},
			tolerations: [...spec.tolerations, {key: 'spot', operator: 'Exists'}],
		});
		const {spec} = await replacementIn(captured(await simulate([workload]), editingSpecs(inject)));
		t.is(requestsOf(spec).cpu, 1750);
		t.true(spec.tolerations.some(({key}) => key === 'spot'));
	});
}

test('a replacement keeps neither a pin, a resize nor a label of the old pod', async (t) => {
	const pinAndShrink = ({node: name}) => ({
		nodeSelector: {[hostLabel]: name},
		containers: [{name: 'main', resources: {requests: {cpu: '100m'}}}],
	});
	const cluster = captured(await simulate([deployment('web', {cpu: 1})]), editingSpecs(pinAndShrink, {generation: 2}));
	const [old] = podsOf(cluster, 'web');
	await cluster.patch(old, {metadata: {labels: {role: 'leader'}}});
	await cordon(cluster, old.node);
	const {spec, isReady, labels} = await replacementIn(cluster);
	t.deepEqual([requestsOf(spec).cpu, isReady, labels.role], [1000, true, undefined]);
});

test('a ReplicaSet that was being refused pods goes on being refused', async (t) => {
	const conditions = [{type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: 'a webhook said no'}];
	const refuse = editing('ReplicaSet', (set) => ({...set, spec: {...set.spec, replicas: 2}, status: {conditions}}));
	const original = await simulate([deployment('web', {replicas: 2})]);
	const [, missing] = podsOf(original, 'web');
	t.is(
		await replacementIn(captured(original, (record) => (record === missing ? undefined : refuse(record)))),
		undefined,
	);
});

const customOwner = {apiVersion: 'example.com/v1', kind: 'Herd', name: 'web', uid: 'herd'};

for (const [title, edit, doubt] of [
	['a ReplicaSet that the state lacks', without('ReplicaSet'), 'unread-owner-assumed'],
	[
		'a custom controller',
		(record) => (/Deployment|ReplicaSet/.test(record.kind) ? undefined : editingPods({owner: customOwner})(record)),
		'custom-owner-assumed',
	],
	['another scheduler', editingSpecs(() => ({schedulerName: 'other'})), 'other-scheduler'],
]) {
	test(`${title} is unknown once its pod has to move`, async (t) => {
		const cluster = captured(await simulate([deployment('web', {replicas: 2})]), edit);
		await cluster.settle();
		const fork = cluster.fork();
		await cordon(fork, 'node-a');
		t.deepEqual([podsOf(fork, 'web').length, fork.doubts], [2, []]);
		t.like(await replacementIn(fork), {isReady: true});
		t.like(fork.doubts.at(-1), {text: {code: doubt}, workload: podsOf(fork, 'web')[0].workload});
	});
}

test('budgets that could not be read are unknown once a pod is evicted', async (t) => {
	const cluster = captured(await simulate([deployment('web')]));
	cluster.state.gaps.set('PodDisruptionBudget', 'forbidden');
	await cordon(cluster, 'node-a');
	t.deepEqual(cluster.doubts, []);
	await replacementIn(cluster);
	t.like(cluster.doubts, [{text: {code: 'simulated-with-gap'}, gap: 'PodDisruptionBudget'}]);
});

test('a copy taken in the middle of a rollout finishes it', async (t) => {
	const original = await simulate([deployment('web', {replicas: 4})]);
	await patchTemplate(original, 'Deployment', 'web', {metadata: {labels: {version: 'two'}}});
	await original.until(() => podsOf(original, 'web').every(({node: name}) => name));
	const cluster = captured(original, undefined, {later: 0});
	await cluster.settle();
	t.deepEqual(
		podsOf(cluster, 'web').map(({labels}) => labels.version),
		['two', 'two', 'two', 'two'],
	);
});

test('scaling a copied workload does not roll it', async (t) => {
	const cluster = captured(await simulate([deployment('web', {replicas: 2})]));
	const before = podsOf(cluster, 'web');
	await cluster.patch(named('Deployment', 'web'), {spec: {replicas: 3}});
	await cluster.settle();
	t.is(readyOf(cluster, 'web').filter((each) => !before.includes(each)).length, 1);
});

test('what webhooks would add to a new template is unknown', async (t) => {
	const inject = ({spec}) => ({containers: [...spec.containers, {name: 'proxy'}]});
	const cluster = captured(await simulate([deployment('web')]), editingSpecs(inject));
	await patchTemplate(cluster, 'Deployment', 'web', {metadata: {labels: {version: 'two'}}});
	t.is(cluster.doubts[0].text.code, 'larger-than-template');
});
