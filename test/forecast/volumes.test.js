import test from 'ava';
import {isSingleAttach} from '../../source/placement/claims.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {say} from '../../source/words/say.ts';
import {antiAffinity, budget, deployment, hostLabel, statefulSet, zoneLabel} from '../support/manifests.js';
import {act, apply, clusterOf, drain, nodes, withPods} from './_cluster.js';

const driver = 'disks.example.com';
const storage = (kind, name, rest) => ({apiVersion: 'storage.k8s.io/v1', kind, metadata: {name}, ...rest});
const csiNode = (name, ...drivers) => storage('CSINode', name, {spec: {drivers: drivers.map((name) => ({name}))}});
const mounting = {volumes: [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}]};

const csiSource = {csi: {driver}};
const disk = (mode = 'ReadWriteOnce', source = csiSource) => [
	{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name: 'data'}, spec: {accessModes: [mode], ...source}},
	{
		apiVersion: 'v1',
		kind: 'PersistentVolumeClaim',
		metadata: {name: 'data'},
		spec: {accessModes: [mode], volumeName: 'data'},
	},
];

/** The pods start on a1, and b1 is the only other place. */
const onDisk = async (replicas, objects = disk(), later = []) =>
	clusterOf([nodes('a1'), objects, deployment('web', {replicas, ...mounting})].flat(), [nodes('b1'), later].flat());

const podsOf = ({state}) => state.all('Pod').filter((pod) => pod.deletesAt === undefined);
const outage = {type: 'outage', nodes: ['a1']};
const told = ({risks}) => risks.map(({text}) => say(text, 'en')).join('\n');

for (const [title, objects, verdict] of [
	['a ReadWriteOnce disk', disk(), 'blocked'],
	['a disk from before CSI', disk('ReadWriteOnce', {awsElasticBlockStore: {}}), 'blocked'],
	['a ReadWriteMany volume', disk('ReadWriteMany'), 'safe'],
	['an NFS share', disk('ReadWriteOnce', {nfs: {}}), 'safe'],
	['a volume that does not attach', [...disk(), storage('CSIDriver', driver, {spec: {attachRequired: false}})], 'safe'],
]) {
	test(`draining two pods that share ${title} under a budget is ${verdict}`, async (t) => {
		const cluster = await onDisk(2, objects, [budget('web', {maxUnavailable: 1})]);
		t.like(await forecast(cluster, [drain('a1')]), {verdict});
		t.is(isSingleAttach(cluster.state, podsOf(cluster)[0]), verdict === 'blocked');
	});
}

test('a disk follows its pod once the old one has gone', async (t) => {
	const cluster = await onDisk(1);
	await act(cluster, drain('a1'));
	t.like(podsOf(cluster), [{node: 'b1', isReady: true}]);
	t.is(cluster.hindranceOf('default/Deployment/web'), undefined);
});

test('a dead node keeps its disk until it is declared out of service', async (t) => {
	const cluster = await onDisk(1);
	await act(cluster, outage);
	t.like(podsOf(cluster), [{node: 'b1', isReady: false}]);
	t.like(cluster.hindranceOf('default/Deployment/web'), {text: {code: 'attached-to-dead'}});
	const start = cluster.now();
	await act(cluster, {
		type: 'taint',
		nodes: ['a1'],
		edit: {add: {key: 'node.kubernetes.io/out-of-service', effect: 'NoExecute'}},
	});
	t.like(podsOf(cluster), [{isReady: true}]);
	t.true(cluster.now() - start < 60_000);
	t.is(cluster.hindranceOf('default/Deployment/web'), undefined);
});

test('a disk is taken from a dead node six minutes after its pod is forced out', async (t) => {
	const cluster = await onDisk(1);
	const [old] = podsOf(cluster);
	await act(cluster, outage);
	const start = cluster.now();
	await cluster.delete(old, {gracePeriodSeconds: 0});
	await cluster.settle();
	t.like(podsOf(cluster), [{isReady: true}]);
	t.is(Math.floor((cluster.now() - start) / 60_000), 6);
});

test('a disk that is seen in use on two nodes may move freely', async (t) => {
	const cluster = await onDisk(2, disk(), [budget('web', {maxUnavailable: 1})]);
	const seen = withPods(cluster, podsOf(cluster).slice(1), {node: 'b1'});
	await act(seen, apply(nodes('c1')));
	t.like(await forecast(seen, [drain('a1')]), {verdict: 'safe'});
});

test('a rollout that surges beside a disk is safe only if it must stay on that node', async (t) => {
	const cluster = await onDisk(1);
	const roll = async (options) => forecast(cluster, [apply(deployment('web', {...mounting, ...options}))]);
	const away = await roll({nodeSelector: {[hostLabel]: 'b1'}});
	t.like(away, {verdict: 'degraded', risks: [{cause: 'volume-attachment'}]});
	t.regex(told(away), /stays on a1/);
	t.like(await roll({nodeSelector: {[hostLabel]: 'a1'}}), {verdict: 'safe'});
	const preference = {matchExpressions: [{key: hostLabel, operator: 'In', values: ['a1']}]};
	const affinity = {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference}]}};
	t.like(await roll({affinity}), {verdict: 'unknown'});
});

for (const [title, drivers, finalReady] of [
	['lacks', [], 0],
	['has', [driver], 1],
]) {
	test(`a pod ends with ${finalReady} ready on a node that ${title} its driver`, async (t) => {
		const cluster = await onDisk(1, disk('ReadWriteMany'), [csiNode('a1', driver), csiNode('b1', ...drivers)]);
		t.like(await forecast(cluster, [drain('a1')]), {workloads: [{finalReady}]});
	});
}

/** Two replicas apart, on a1 and a2, which have the driver. The other nodes join later. */
async function drainApart(
	{build = deployment, options = mounting, objects = disk('ReadWriteMany'), own = driver},
	...later
) {
	const first = [nodes('a1 a2'), csiNode('a1', own), csiNode('a2', own), objects].flat();
	const cluster = await clusterOf(first, build('web', {replicas: 2, ...antiAffinity('web'), ...options}), later.flat());
	const {verdict, risks, pods} = await forecast(cluster, [drain('a1')]);
	return {verdict, to: pods[0].to, causes: risks.map(({cause}) => cause)};
}

for (const [good, bad] of [
	['b1', 'c1'],
	['c1', 'b1'],
]) {
	test(`it is in doubt whether a pod takes ${good}, or ${bad} which lacks its driver`, async (t) => {
		const drivers = [csiNode(good, driver), csiNode(bad)];
		t.like(await drainApart({}, nodes('b1 c1'), drivers), {verdict: 'unknown', to: good});
		t.like(await drainApart({}, nodes(good), nodes(bad, {taints: ['a=b:NoSchedule']}), drivers), {verdict: 'safe'});
		t.like(await drainApart({}, nodes(good), nodes(bad, {taints: ['a=b:PreferNoSchedule']}), drivers), {
			verdict: 'safe',
		});
	});
}

const using = (source) => ({
	containers: [{name: 'main', image: 'pause', volumeMounts: [{name: 'data', mountPath: '/data'}]}],
	volumes: [{name: 'data', ...source}],
});

const ebs = 'ebs.csi.aws.com';
const oldDisk = disk('ReadWriteMany', {awsElasticBlockStore: {}});
const scratch = (storageClassName) =>
	using({ephemeral: {volumeClaimTemplate: {spec: {accessModes: ['ReadWriteOnce'], storageClassName}}}});
const lateClass = (fields) =>
	storage('StorageClass', 'late', {provisioner: driver, volumeBindingMode: 'WaitForFirstConsumer', ...fields});

for (const [title, setting, whenFull] of [
	['an inline CSI volume', {options: using(csiSource)}, 'safe'],
	['a migrated volume', {objects: oldDisk, own: ebs}, 'degraded'],
	['a migrated inline disk', {options: using({awsElasticBlockStore: {volumeID: 'v'}}), own: ebs}, 'degraded'],
	['an ephemeral volume', {options: scratch('late'), objects: [lateClass()]}, 'degraded'],
	[
		'a StatefulSet’s ephemeral volume',
		{build: statefulSet, options: scratch('late'), objects: [lateClass()]},
		'degraded',
	],
]) {
	test(`${title} needs its driver, and on a node at its limit is ${whenFull}`, async (t) => {
		const name = setting.own ?? driver;
		const full = storage('CSINode', 'b1', {spec: {drivers: [{name, allocatable: {count: 0}}]}});
		t.like(await drainApart(setting, nodes('b1'), csiNode('b1', name)), {verdict: 'safe', to: 'b1'});
		t.like(await drainApart(setting, nodes('b1'), csiNode('b1')), {causes: ['volume-attachment']});
		t.like(await drainApart(setting, nodes('b1'), full), {verdict: whenFull});
	});
}

test('an ephemeral volume under a quota on storage is in doubt', async (t) => {
	const spec = {hard: {'requests.storage': '1Gi'}};
	const objects = [lateClass(), {apiVersion: 'v1', kind: 'ResourceQuota', metadata: {name: 'disks'}, spec}];
	const setting = {options: scratch('late'), objects};
	t.like(await drainApart(setting, nodes('b1'), csiNode('b1', driver)), {verdict: 'unknown'});
});

test('a volume from before CSI needs no driver where no node has one for it', async (t) => {
	t.like(await drainApart({objects: oldDisk}, nodes('b1'), csiNode('b1')), {verdict: 'safe'});
});

const database = (storageClassName) =>
	statefulSet('db', {
		spec: {
			volumeClaimTemplates: [{metadata: {name: 'data'}, spec: {accessModes: ['ReadWriteOnce'], storageClassName}}],
		},
	});

test('a new claim takes its pod where the default class allows, and ties it there', async (t) => {
	const allowedTopologies = [{matchLabelExpressions: [{key: zoneLabel, values: ['b', 'c']}]}];
	const metadata = {name: 'late', annotations: {'storageclass.kubernetes.io/is-default-class': 'true'}};
	const cluster = await clusterOf([...nodes('a1 a2 b1'), lateClass({allowedTopologies, metadata})]);
	t.like(await forecast(cluster, [apply(database())]), {verdict: 'safe', pods: [{to: 'b1'}]});
	await act(cluster, apply(database()), apply(nodes('c1')));
	t.like(await forecast(cluster, [drain('b1')]), {pods: [{fate: 'pending'}]});
});

for (const [title, fields, name, verdict] of [
	['that does not exist', {}, 'absent', 'degraded'],
	['with no provisioner and no spare volume', {provisioner: 'kubernetes.io/no-provisioner'}, 'late', 'degraded'],
	['that binds at once, in a zone of its choosing', {volumeBindingMode: 'Immediate'}, 'late', 'unknown'],
]) {
	test(`a new claim of a class ${title} is ${verdict}`, async (t) => {
		const cluster = await clusterOf([...nodes('a1'), lateClass(fields)]);
		t.like(await forecast(cluster, [apply(database(name))]), {verdict});
	});
}

for (const [allowVolumeExpansion, wanted, verdict] of [
	[true, '3Gi', 'safe'],
	[false, '3Gi', 'blocked'],
	[true, '1Gi', 'blocked'],
]) {
	test(`taking a claim from 2Gi to ${wanted} is ${verdict} if expansion is ${allowVolumeExpansion}`, async (t) => {
		const [volume, claim] = disk();
		const sized = (size) => ({
			...claim,
			spec: {...claim.spec, storageClassName: 'late', resources: {requests: {storage: size}}},
		});
		const cluster = await clusterOf([...nodes('a1'), lateClass({allowVolumeExpansion}), volume, sized('2Gi')]);
		t.like(await forecast(cluster, [apply(sized(wanted))]), {verdict});
	});
}

test('a driver that is installed with its first user is in doubt, and one that is not is missing', async (t) => {
	const cluster = await clusterOf([...nodes('a1'), csiNode('a1')]);
	const user = deployment('web', using(csiSource));
	t.like(await forecast(cluster, [apply([storage('CSIDriver', driver, {spec: {}}), user])]), {verdict: 'unknown'});
	t.like(await forecast(cluster, [apply([user])]), {verdict: 'degraded'});
});
