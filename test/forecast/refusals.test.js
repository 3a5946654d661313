import {randomUUID} from 'node:crypto';
import test from 'ava';
import {omit} from 'es-toolkit';
import {unappliedAnnotation} from '../../source/api/read/unapplied.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {daemonSet, deployment, job, namespace, node, priorityClass, statefulSet} from '../support/manifests.js';
import {captured} from '../support/simulated.js';
import {clusterOf, drain, dumpOf, nodes} from './_cluster.js';
import {applied, cases, claimSpec, core, created, fileOf, forecastApply, listOf, opened} from './_refusals.js';

function stored(object, isApplied) {
	const annotations = isApplied ? {'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object)} : {};
	const metadata = {...object.metadata, annotations, uid: randomUUID(), creationTimestamp: '2026-01-01T00:00:00Z'};
	return {...object, metadata};
}

const everywhere = [
	node('a'),
	namespace('default'),
	namespace('kube-system'),
	core('Service', 'kubernetes'),
	priorityClass('system-node-critical', 2_000_001_000),
];

const dumpWith = (objects, appliedOnes = []) =>
	fileOf(listOf([...objects.map((each) => stored(each)), ...appliedOnes.map((each) => stored(each, true))]));
const dump = dumpWith([...everywhere, ...created], applied);

const summary = ({verdict, risks}) => [verdict, ...new Set(risks.map(({text}) => text.code))].join(' ');
const outcome = async (cluster, ...objects) => summary(await forecastApply(cluster, ...objects));
const refused = 'blocked server-would-refuse';

test('what a server refuses is blocked, and what is nearly the same is not', async (t) => {
	const cluster = await opened(dump);
	for (const {manifest, isRefused} of cases) {
		const found = await outcome(cluster, manifest);
		t.is(found.startsWith(refused), isRefused, `${found}: ${JSON.stringify(manifest)}`);
	}
});

test('what an older snapshot does not show refuses nothing', async (t) => {
	const older = captured(await opened(dump), (record) => ({
		...omit(record, ['parameters', 'reclaimPolicy']),
		annotations: omit(record.annotations, [unappliedAnnotation]),
	}));
	for (const {manifest} of cases.filter(({isRefused}) => !isRefused)) {
		t.not(await outcome(older, manifest), refused, `Refused: ${JSON.stringify(manifest)}`);
	}
});

test('no parameter of a storage class is kept as it is', async (t) => {
	t.notRegex(dumpOf(await opened(dump)), /slow|large/);
});

test('only a whole dump lacks a namespace, and not one that manifests bring', async (t) => {
	const web = deployment('web', {namespace: 'shop'});
	t.is(await outcome(await opened(dump), web), refused);
	t.is(await outcome(await opened(dump), namespace('shop'), web), 'safe');
	t.is(await outcome(await opened(dump, fileOf(web)), deployment('other', {namespace: 'shop'})), 'safe');
	t.is(await outcome(await opened(fileOf(listOf(everywhere.slice(0, 3)))), web), 'safe');
	t.not(await outcome(await opened(dumpWith(everywhere.slice(0, 2))), web), refused);
});

test('a cluster of sketched manifests opens, and its faults are not held against an apply', async (t) => {
	const sketch = (replicas) => deployment('web', {replicas, containers: [{name: 'main'}]});
	const cluster = await opened(fileOf(listOf([node('a'), sketch(1), job('work', {restartPolicy: undefined})])));
	t.is(await outcome(cluster, sketch(2)), 'safe');
});

for (const kind of ['ConfigMap', 'Secret']) {
	test(`applying a ${kind} that is immutable already is unknown`, async (t) => {
		const cluster = await opened(dumpWith([...everywhere, core(kind, 'fixed', {immutable: true}), core(kind, 'free')]));
		t.is(await outcome(cluster, core(kind, 'fixed')), 'unknown model-doubt');
		t.is(await outcome(cluster, core(kind, 'free'), core(kind, 'new', {immutable: true})), 'safe');
	});
}

const quota = (hard, spec) => core('ResourceQuota', 'limits', {spec: {hard, ...spec}});

test('objects of one apply add up against a quota', async (t) => {
	const status = {used: {'count/deployments.apps': '3'}};
	const cluster = await opened(dumpWith([...everywhere, {...quota({'count/deployments.apps': '4'}), status}]));
	t.is(await outcome(cluster, deployment('a')), 'safe');
	t.is(await outcome(cluster, deployment('a'), deployment('b')), refused);
});

test('a full quota is unknown for a ConfigMap that may exist, and for a new ReplicaSet', async (t) => {
	const cluster = await clusterOf([...nodes('a b'), deployment('web')], quota({configmaps: '0'}));
	t.is(await outcome(cluster, core('ConfigMap', 'settings')), 'unknown model-doubt');
	const rolling = await clusterOf([...nodes('a b'), deployment('web')], quota({'count/replicasets.apps': '1'}));
	t.is(await outcome(rolling, deployment('web', {cpu: 1})), 'unknown model-doubt');
	t.is(await outcome(rolling, deployment('web', {replicas: 2})), 'safe');
});

const disks = {
	apiVersion: 'storage.k8s.io/v1',
	kind: 'StorageClass',
	metadata: {name: 'disk'},
	provisioner: 'example.com/disk',
	volumeBindingMode: 'WaitForFirstConsumer',
};

const volumeClaimTemplates = [{metadata: {name: 'data'}, spec: {...claimSpec('1Gi'), storageClassName: 'disk'}}];
const database = (replicas) => statefulSet('db', {replicas, spec: {volumeClaimTemplates}});

for (const hard of [
	{pods: '3'},
	{persistentvolumeclaims: '3'},
	{'requests.storage': '3Gi'},
	{'disk.storageclass.storage.k8s.io/requests.storage': '3Gi'},
]) {
	test(`a StatefulSet grows only as far as a quota on ${Object.keys(hard)}`, async (t) => {
		const cluster = await clusterOf([...nodes('a b'), disks, quota(hard)], database(2));
		t.is(await outcome(cluster, database(3)), 'safe');
		t.like(await forecastApply(cluster, database(4)), {verdict: 'degraded', workloads: [{finalReady: 3}]});
	});
}

test('a DaemonSet that is refused pods is degraded, and so is a Job that gets none', async (t) => {
	const cluster = await clusterOf([...nodes('a b'), quota({pods: '1'})]);
	t.like(await forecastApply(cluster, daemonSet('agent')), {verdict: 'degraded'});
	t.is(await outcome(cluster, job('work', {spec: {parallelism: 2}})), 'safe');
	t.like(await forecastApply(cluster, deployment('web'), job('work')), {verdict: 'degraded'});
});

test('a quota on pods with deadlines is unknown only where it would refuse one', async (t) => {
	const work = job('work', {activeDeadlineSeconds: 600});
	const using = async (most, used) => {
		const limits = quota({pods: most}, {scopes: ['Terminating']});
		const cluster = await clusterOf([...nodes('a'), work, limits], nodes('b'));
		return captured(cluster, (each) => (each.kind === limits.kind ? {...each, status: {used: {pods: used}}} : each));
	};

	const drained = async (cluster) => summary(await forecast(cluster, [drain('a')]));
	t.is(await drained(await using('0', '1')), 'unknown model-doubt');
	const full = await using('1', '1');
	t.is(await drained(full), 'safe');
	t.is(await outcome(full, job('more', {activeDeadlineSeconds: 600})), 'unknown model-doubt');
	t.is(await outcome(full, job('more'), deployment('web')), 'safe');
});

test('a ConfigMap that a running pod needs takes no more of a quota', async (t) => {
	const containers = [{name: 'main', image: 'app:1', envFrom: [{configMapRef: {name: 'settings'}}]}];
	const cluster = await clusterOf([...nodes('a b'), deployment('web', {containers})], quota({configmaps: '0'}));
	t.is(await outcome(cluster, core('ConfigMap', 'settings')), 'safe');
});
