import test from 'ava';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {dumpCommand} from '../../source/files/dump.ts';
import {snapshotLines} from '../../source/files/snapshot.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {toApiObject} from '../../source/api/read/index.ts';
import {say} from '../../source/words/say.ts';
import {saved} from '../support/files.js';
import {budget, deployment, namespace, node, priorityClass} from '../support/manifests.js';

const stored = (object) => ({...object, metadata: {uid: `${object.kind}-${object.metadata.name}`, ...object.metadata}});
const named = (kind, key, fields) => {
	const [name, namespace] = key.split('/').toReversed();
	return {apiVersion: 'v1', kind, metadata: {name, namespace}, ...fields};
};

const listOf = (items) => saved(JSON.stringify({apiVersion: 'v1', kind: 'List', items}));
const dumpOf = (...objects) => listOf(objects.map((object) => stored(object)));
const read = (...files) => readClusterFiles(files);
const open = async (...files) => simulateFile(await read(...files), {pace: 'instant'});
const snapshotOf = (cluster) => saved([...snapshotLines(cluster, (text) => say(text, 'en'))].join(''));

const containers = [{name: 'main', image: 'pause', envFrom: [{secretRef: {name: 'key'}}]}];
const built = await open(
	listOf([node('a'), node('b'), deployment('web', {namespace: 'shop', replicas: 2, containers})]),
);
const objectsOf = (...kinds) => kinds.flatMap((kind) => built.state.all(kind).map((record) => toApiObject(record)));
const running = objectsOf('Node', 'Pod', 'Deployment', 'ReplicaSet');
const namespaces = [namespace('default'), namespace('shop')];
const systemClass = priorityClass('system-node-critical', 2_000_001_000);
const ownService = named('Service', 'default/kubernetes');
const whole = [...running, ...namespaces, systemClass, ownService];
const elsewhere = named('Service', 'kube-system/kube-dns');
const ownApi = {apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService', metadata: {name: 'v1.'}};

async function drain(file, name = built.state.all('Pod')[0].node) {
	return forecast(await open(file), [{type: 'drain', nodes: [name], options: {}}]);
}

test('a whole dump without budgets is safe, and says what it could not check', async (t) => {
	const {verdict, notes} = await drain(dumpOf(...whole));
	t.is(verdict, 'safe');
	t.regex(say(notes[0]), /Secret.*ValidatingWebhookConfiguration/v);
	t.notRegex(say(notes[0]), /ConfigMap|NodePool/v);
});

const partial = {
	'of nodes, pods and their owners': [running, /covers only namespace shop/v],
	'made with -n': [[...running, ...namespaces, systemClass], /covers only namespace shop/v],
	'made with -n that has its budgets': [
		[...running, ...namespaces, systemClass, budget('web', {namespace: 'shop', minAvailable: 1})],
		/covers only namespace shop/v,
	],
	'of `all` and nodes': [[...running, ownService], /PodDisruptionBudget.*every cluster has/v],
	'without priority classes': [[...running, ...namespaces, ownService], /PriorityClass/v],
	'of nodes alone': [objectsOf('Node'), /\(Pod\)/v],
	'of workloads without their pods': [
		whole
			.filter(({kind}) => kind !== 'Pod')
			.map((object) => (object.kind === 'Deployment' ? {...object, status: {readyReplicas: 2}} : object)),
		/shop\/Deployment\/web without its pods/v,
	],
};

for (const [title, [objects, reason]] of Object.entries(partial)) {
	test(`a dump ${title} is unknown, in a snapshot too, and gives the command for a whole one`, async (t) => {
		const file = dumpOf(...objects);
		const {verdict, unknown} = await drain(file);
		t.is(verdict, 'unknown');
		t.regex(say(unknown[0]), reason);
		t.true(say(unknown[0]).includes(dumpCommand));
		t.like(await drain(snapshotOf(await open(file))), {verdict: 'unknown'});
	});
}

test('what a partial dump does show still counts', async (t) => {
	const shut = budget('web', {namespace: 'shop', minAvailable: 2});
	t.like(await drain(dumpOf(...running, elsewhere, shut)), {verdict: 'blocked'});
	t.like(await drain(dumpOf(...running, elsewhere, node('empty')), 'empty'), {verdict: 'safe'});
});

test('the dump command asked for every kind, and `-n default` shows in it', async (t) => {
	const account = named('ServiceAccount', 'default/default');
	const {state} = await read(dumpOf(...whole, ownApi, account));
	t.deepEqual([...state.gaps.keys()], ['CronJob', 'Secret']);
	t.true(state.lacks('RuntimeClass', 'gvisor'));
	const narrow = await read(dumpOf(node('a'), ...namespaces, systemClass, ownService, ownApi, account));
	t.like(narrow.state.gaps.get('Pod'), {code: 'dump-one-namespace', facts: ['default']});
	t.notRegex(dumpCommand, /secret|configmap|nodepool/v);
});

test('node pools are missed only where Karpenter runs', async (t) => {
	const {state} = await read(dumpOf(...whole, node('c', {labels: {'karpenter.sh/nodepool': 'spot'}})));
	t.true(state.gaps.has('NodePool'));
});

const secret = (key) => {
	const {metadata, ...rest} = named('Secret', key, {data: {password: 'hunter2'}});
	return {...rest, metadata: {...metadata, labels: {a: 'hunter2'}, annotations: {'kubedrill.dev/a': 'hunter2'}}};
};

const sources = {
	'a dump without that kind': [[dumpOf(...whole)], []],
	'a dump of every namespace': [[dumpOf(...whole, secret('default/a'))], ['shop', 'pay']],
	'a list of one namespace': [[dumpOf(...whole), dumpOf(secret('shop/a'), secret('shop/b'))], ['shop']],
	'one object fetched by name': [[dumpOf(...whole), dumpOf(secret('shop/a'))], []],
	'plain manifests': [[listOf([node('a'), secret('shop/a'), secret('pay/a')])], []],
};

for (const [title, [files, expected]] of Object.entries(sources)) {
	test(`where ${title} is known to lack a Secret, through forks and snapshots`, async (t) => {
		const cluster = await open(...files);
		const text = [...snapshotLines(cluster, say)].join('');
		t.false(text.includes('hunter2'));
		const reopened = await read(saved(text));
		for (const state of [cluster.state, cluster.state.fork(), reopened.state]) {
			t.deepEqual(
				['shop', 'pay'].filter((name) => state.lacks('Secret', `${name}/key`)),
				expected,
			);
			t.false(state.all('Secret').some(({key}) => state.lacks('Secret', key)));
		}
	});
}

const statuses = {
	YAML: `time: 2025-01-31 09:00:00 +0000 UTC
clusterWide: {health: {status: Healthy}}
nodeGroups:
- name: https://cloud.example/groups/general
  health: {status: Healthy, cloudProviderTarget: 3, minSize: 1, maxSize: 5}
  scaleUp: {status: Backoff}
- health: {status: Unhealthy, maxSize: 2}
  name: gpu
`,
	prose: `Cluster-autoscaler status at 2025-01-31 09:00:00 +0000 UTC:
Cluster-wide:
  Health:      Healthy (ready=3 unready=0)
  ScaleUp:     NoActivity (ready=3 registered=3)

NodeGroups:
  Name:        https://cloud.example/groups/general
  Health:      Healthy (ready=3 unready=0 (resourceUnready=0) cloudProviderTarget=3 (minSize=1, maxSize=5))
  ScaleUp:     Backoff (ready=3 cloudProviderTarget=3)

  Name:        gpu
  Health:      Unhealthy (ready=0 cloudProviderTarget=0 (minSize=0, maxSize=2))
  ScaleUp:     NoActivity (ready=0 cloudProviderTarget=0)
`,
};

const statusKey = 'kube-system/cluster-autoscaler-status';
const withStatus = (status) => open(dumpOf(...whole, named('ConfigMap', statusKey, {data: {status}})));

for (const [form, status] of Object.entries(statuses)) {
	test(`the autoscaler’s status in ${form} gives its node groups, and nothing of other ConfigMaps`, async (t) => {
		const cluster = await withStatus(status);
		for (const {state} of [cluster, await read(snapshotOf(cluster))]) {
			const name = 'https://cloud.example/groups/general';
			t.deepEqual(state.get('ConfigMap', statusKey).nodeGroups, [
				{name, target: 3, minSize: 1, maxSize: 5, isHealthy: true, isBackingOff: true},
				{name: 'gpu', target: 0, minSize: 0, maxSize: 2, isHealthy: false, isBackingOff: false},
			]);
			t.false(state.lacks('ConfigMap', 'kube-system/coredns'));
		}
	});
}

test('a status that cannot be understood has no groups', async (t) => {
	for (const status of ['a: [', 'nodeGroups: [7, null]', 'Initializing', 7]) {
		const {state} = await withStatus(status);
		t.is(state.get('ConfigMap', statusKey).nodeGroups, undefined);
	}
});
