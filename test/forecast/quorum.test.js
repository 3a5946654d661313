import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {countHealthy} from '../../source/state/workloads.ts';
import {budget, deployment, namespace, node, pod, statefulSet} from '../support/manifests.js';
import {act, clusterOf, drain, nodes, withPods} from './_cluster.js';

const web = 'default/Deployment/web';
const outage = (...names) => ({type: 'outage', nodes: names});
const roles = (...names) => Object.fromEntries(names.map((name) => [`node-role.kubernetes.io/${name}`, 'true']));
const annotations = {'kubernetes.io/config.mirror': 'hash'};
const mirror = (part, nodeName, key = 'component') =>
	pod(`${part}-${nodeName}`, {namespace: 'kube-system', nodeName, annotations, labels: {[key]: part}});

/** Servers a1 and a2, workers b1 and c1, and one pod of `web` on each. */
async function twoServers({labels = roles('control-plane'), version, mirrors = () => []} = {}) {
	return clusterOf(
		[...nodes('a1 a2', {labels, version}), ...nodes('b1 c1'), namespace('kube-system')],
		[...mirrors('a1'), ...mirrors('a2'), deployment('web', {replicas: 4})],
	);
}

const api = (name) => mirror('kube-apiserver', name);
const k3s = 'v1.34.1+k3s1';

for (const [title, shape, holds] of [
	['kubeadm', {mirrors: (name) => [api(name), mirror('etcd', name)]}, false],
	['kubeadm with outside etcd', {mirrors: (name) => [api(name)]}, true],
	['k3s with etcd', {labels: roles('control-plane', 'etcd'), version: k3s}, false],
	['k3s with a database', {version: k3s}, true],
	['Talos', {mirrors: (name) => [mirror('kube-apiserver', name, 'k8s-app')]}, false],
	['MicroK8s', {labels: {'node.kubernetes.io/microk8s-controlplane': 'microk8s-controlplane'}}, false],
	['a managed cloud', {labels: {}}, true],
]) {
	test(`one of two servers stops on ${title}`, async (t) => {
		const {verdict, pods, workloads} = await forecast(await twoServers(shape), [outage('a1')]);
		t.deepEqual(
			[verdict, pods.some(({fate}) => fate === 'moved'), workloads.find(({workload}) => workload === web).finalReady],
			holds ? ['safe', true, 4] : ['degraded', false, 3],
		);
	});
}

test('OpenShift keeps each part in a namespace of its own', async (t) => {
	const own = (name) => {
		const made = mirror('openshift-kube-scheduler', name);
		return {...made, metadata: {...made.metadata, namespace: 'openshift-kube-scheduler'}};
	};

	const cluster = await twoServers({version: k3s, mirrors: (name) => [own(name)]});
	const sick = cluster.state.podsOn('a2').filter(({namespace}) => namespace.startsWith('openshift'));
	const {risks} = await forecast(withPods(cluster, sick, {isReady: false, restarts: 3}), [outage('a1')]);
	t.true(risks.some(({text}) => text.code === 'component-lost'));
});

test('a move is in doubt while no controller manager is ready', async (t) => {
	for (const [names, verdict] of [
		[['a1'], 'safe'],
		[['a1', 'a2'], 'unknown'],
	]) {
		const cluster = await twoServers({mirrors: (name) => [api(name), mirror('kube-controller-manager', name)]});
		const sick = names.map((name) => cluster.state.get('Pod', `kube-system/kube-controller-manager-${name}`));
		t.like(await forecast(withPods(cluster, sick, {isReady: false, restarts: 40}), [drain('b1')]), {verdict});
	}
});

test('the last scheduler that works is needed too', async (t) => {
	const cluster = await twoServers({mirrors: (name) => [api(name), mirror('kube-scheduler', name)]});
	const sick = [cluster.state.get('Pod', 'kube-system/kube-scheduler-a2')];
	const {risks} = await forecast(withPods(cluster, sick, {isReady: false, restarts: 3}), [outage('a1')]);
	t.true(risks.some(({text}) => text.code === 'component-lost'));
});

test('without quorum writes fail and nothing moves, until the machine is back', async (t) => {
	const cluster = await twoServers();
	await act(cluster, outage('b1', 'a1'));
	t.deepEqual([countHealthy(cluster.state.podsOf(web)), cluster.state.podsOf(web).length], [2, 4]);
	t.is(cluster.hindranceOf(web).cause, 'control-plane');
	await t.throwsAsync(cluster.create(node('d1')), {code: 'control-plane-stopped'});
	await t.throwsAsync(cluster.evict(cluster.state.podsOn('c1')[0]), {code: 'control-plane-stopped'});
	t.like(await forecast(cluster, [drain('c1')]), {verdict: 'blocked'});

	await cluster.until(() => false, {deadline: cluster.now() + 3_600_000});
	await act(cluster, {type: 'recover', nodes: ['a1']});
	t.deepEqual([countHealthy(cluster.state.podsOf(web)), cluster.hindranceOf(web)], [4, undefined]);
});

test('a twin can undo the outage that took its API down', async (t) => {
	const cluster = await twoServers();
	const actor = {cluster, run: newRun('test', cluster.now())};
	await perform({type: 'cordon', nodes: ['a1', 'c1']}, actor);
	await perform(outage('a1'), actor);
	await cluster.settle();
	await perform({type: 'undo', runs: [actor.run.id]}, actor);
	await cluster.settle();
	t.deepEqual([cluster.state.journalled(), countHealthy(cluster.state.podsOf(web))], [[], 4]);
});

test('a budget keeps the quorum of a set whose members share a node', async (t) => {
	const set = statefulSet('zookeeper', {replicas: 3});
	const cluster = await clusterOf(nodes('a1'), [set, budget('zookeeper', {maxUnavailable: 1})], nodes('b1 c1'));
	t.like(await forecast(cluster, [drain('a1')]), {verdict: 'safe', workloads: [{minReady: 2}]});
});
