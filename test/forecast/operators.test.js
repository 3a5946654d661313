import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {isOperatorManaged, operatorIn} from '../../source/state/operated.ts';
import {say} from '../../source/words/say.ts';
import {antiAffinity, budget, deployment, hostLabel, pod, statefulSet} from '../support/manifests.js';
import {act, apply, clusterOf, drain, nodes} from './_cluster.js';

const ownedBy = (apiVersion, kind, name) => (object) => ({
	...object,
	metadata: {...object.metadata, ownerReferences: [{apiVersion, kind, name, uid: name, controller: true}]},
});
const selecting = (name, matchLabels, spec) => budget(name, {selector: {matchLabels}, ...spec});
const outage = (...names) => ({type: 'outage', nodes: names});
const on = (name) => ({nodeSelector: {[hostLabel]: name}});
const three = nodes('a1 b1 c1');
const four = nodes('a1 b1 c1 d1');

async function outcome(cluster, ...actions) {
	const result = await forecast(cluster, actions);
	const causes = [...new Set(result.risks.map(({cause}) => cause))];
	return {
		...result,
		brief: [result.verdict, ...causes].join(' '),
		said: result.risks.map(({text}) => say(text)).join(' '),
	};
}

const briefOf = async (...given) => {
	const {brief} = await outcome(...given);
	return brief;
};

const primariesOf = ({state}, label, value) =>
	state.all('Pod').flatMap(({labels, name}) => (labels[label] === value ? name : []));

function database(homes, apiVersion = 'postgresql.cnpg.io/v1') {
	const owned = ownedBy(apiVersion, 'Cluster', 'pg');
	const labelsOf = (role) => ({app: 'pg', 'cnpg.io/instanceRole': role});
	return [
		...homes.map((nodeName, index) =>
			pod(`pg-${index + 1}`, {nodeName, labels: labelsOf(index ? 'replica' : 'primary')}),
		),
		selecting('pg-primary', labelsOf('primary'), {minAvailable: 1}),
		...(homes.length > 2 ? [selecting('pg', labelsOf('replica'), {minAvailable: 1})] : []),
	].map((object) => owned(object));
}

const postgresOperator = (options) =>
	deployment('cnpg', {labels: {'app.kubernetes.io/name': 'cloudnative-pg'}, ...options});

test('CloudNativePG switches over, and the drain goes on', async (t) => {
	const cluster = await clusterOf(three, database(['a1', 'b1', 'c1']));
	t.like(await outcome(cluster, drain('a1')), {brief: 'safe', pods: [{pod: 'default/pg-1', fate: 'moved'}]});
	await act(cluster, drain('a1'));
	t.deepEqual(primariesOf(cluster, 'cnpg.io/instanceRole', 'primary'), ['pg-2']);
});

test('a lone instance blocks for good, and so does one whose replica is not ready', async (t) => {
	const alone = await outcome(await clusterOf(three, database(['a1'])), drain('a1'));
	t.is(alone.brief, 'blocked operator');
	t.regex(alone.said, /no other instance/);
	const cluster = await clusterOf(three, database(['a1', 'b1', 'c1']));
	await act(cluster, outage('c1'));
	const waiting = await outcome(cluster, drain('a1'));
	t.regex(waiting.said, /waits for its replicas/);
});

test('a lost primary leaves one primary', async (t) => {
	const cluster = await clusterOf(three, database(['a1', 'b1']));
	await act(cluster, outage('a1'));
	t.deepEqual(primariesOf(cluster, 'cnpg.io/instanceRole', 'primary'), ['pg-2']);
});

test('an operator that is down neither switches over nor replaces a pod', async (t) => {
	const cluster = await clusterOf(three, [...database(['a1', 'b1', 'c1']), postgresOperator(on('a1'))]);
	const {verdict, said} = await outcome(cluster, drain('a1'));
	t.is(verdict, 'blocked');
	t.regex(said, /CloudNativePG does nothing while default\/Deployment\/cnpg has no ready pod/);
	await act(cluster, apply(postgresOperator(on('b1'))));
	t.like(await outcome(cluster, drain('b1')), {
		verdict: 'degraded',
		workloads: [{workload: 'default/Cluster/pg', finalReady: 2}],
	});
});

test('an operator is recognised however it was installed', (t) => {
	const nameOf = (labels) => operatorIn(labels)?.name;
	t.is(nameOf({'control-plane': 'elastic-operator'}), 'ECK');
	t.is(nameOf({'app.kubernetes.io/name': 'elastic-operator'}), 'ECK');
	t.is(nameOf({name: 'postgres-operator'}), 'Zalando Postgres Operator');
	t.is(nameOf({name: 'web'}), undefined);
});

test('an operator that is drained too takes up its work when it is back', async (t) => {
	const cluster = await clusterOf(nodes('a1'), [postgresOperator()], nodes('b1 c1'), database(['a1', 'b1', 'c1']));
	t.is(await briefOf(cluster, drain('a1')), 'degraded single-replica');
});

test('a budget that an unknown operator may lift is unknown', async (t) => {
	const cluster = await clusterOf(three, database(['a1', 'b1', 'c1'], 'db.example.com/v1'));
	t.is(await briefOf(cluster, drain('a1')), 'unknown operator custom-controller');
	const owned = ownedBy('db.example.com/v1', 'Database', 'db');
	const [set, shut] = [statefulSet('db'), budget('db', {minAvailable: 1})];
	const briefWith = async (...objects) => briefOf(await clusterOf(nodes('a1'), objects, nodes('b1')), drain('a1'));
	t.is(await briefWith(set, owned(shut)), 'unknown operator');
	t.is(await briefWith(owned(set), shut), 'unknown operator');
	t.is(await briefWith(set, shut), 'blocked closed-budget');
});

test('Zalando does not switch over for a cordon, and its budget is its own', async (t) => {
	const spilo = {application: 'spilo'};
	const cluster = await clusterOf(three, [
		statefulSet('acid', {replicas: 2, labels: spilo, ...antiAffinity('acid')}),
		selecting('acid', {...spilo, 'spilo-role': 'master'}, {minAvailable: 1}),
		budget('web', {minAvailable: 1}),
	]);
	const {state} = cluster;
	const [primary] = primariesOf(cluster, 'spilo-role', 'master');
	const {brief, said} = await outcome(cluster, drain(state.get('Pod', `default/${primary}`).node));
	t.is(brief, 'blocked operator');
	t.regex(said, /a cordon alone/);
	const managed = state.all('PodDisruptionBudget').filter((each) => isOperatorManaged(state, each));
	t.like(managed, [{name: 'acid'}]);
	t.is(managed.length, 1);
});

const brokers = (minAvailable) => [
	...['a1', 'a1', 'b1'].map((nodeName, index) =>
		ownedBy(
			'core.strimzi.io/v1beta2',
			'StrimziPodSet',
			'kafka',
		)(pod(`kafka-${index}`, {nodeName, labels: {app: 'kafka', 'strimzi.io/cluster': 'events'}})),
	),
	budget('kafka', {minAvailable}),
];
const cleaner = {
	apiVersion: 'admissionregistration.k8s.io/v1',
	kind: 'ValidatingWebhookConfiguration',
	metadata: {name: 'cleaner'},
	webhooks: [
		{
			name: 'strimzi-drain-cleaner.strimzi.io',
			failurePolicy: 'Ignore',
			clientConfig: {url: 'https://cleaner.invalid'},
			rules: [{apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods/eviction']}],
		},
	],
};

test('Strimzi rolls its brokers one at a time past a budget that never opens', async (t) => {
	const result = await outcome(await clusterOf(three, [...brokers(3), cleaner]), drain('a1'));
	t.like(result, {brief: 'safe', workloads: [{minReady: 2, finalReady: 3}]});
});

test('Strimzi’s webhook otherwise ends the drain, and without it the budget decides', async (t) => {
	const briefWith = async (...objects) => briefOf(await clusterOf(three, objects.flat()), drain('a1'));
	const operator = deployment('strimzi', {labels: {'strimzi.io/kind': 'cluster-operator'}, ...on('c1')});
	t.is(await briefWith(brokers(2), cleaner), 'blocked operator');
	t.is(await briefWith(brokers(2)), 'safe');
	t.is(await briefWith(brokers(3)), 'unknown operator');
	t.is(await briefWith(brokers(3), operator), 'blocked closed-budget');
});

test('Rook lets every disk of one host go, and none of another', async (t) => {
	const labels = {app: 'rook-ceph-osd'};
	const disks = ['a1', 'a1', 'b1', 'c1'].map((name, index) => {
		const own = {...labels, osd: `${index}`};
		return deployment(`osd-${index}`, {labels: own, spec: {selector: {matchLabels: own}}, ...on(name)});
	});
	const cluster = await clusterOf(three, [...disks, selecting('osd', labels, {maxUnavailable: 1})]);
	t.is(await briefOf(cluster, drain('a1')), 'safe');
	t.regex(await briefOf(cluster, outage('a1')), /^degraded.+placement-rules/);
	t.regex(await briefOf(cluster, drain('a1'), {type: 'delete', target: {kind: 'Node', name: 'a1'}}), /^degraded/);
	const {verdict, said} = await outcome(cluster, drain(['a1', 'b1']));
	t.is(verdict, 'blocked');
	t.regex(said, /osd/);
	await act(cluster, drain('a1'), {type: 'uncordon', nodes: ['a1']});
	t.is(cluster.state.get('PodDisruptionBudget', 'default/osd').spec.maxUnavailable, 1);
});

const claim = (name, accessModes, driver = 'disks.example.com') => [
	{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name}, spec: {accessModes, csi: {driver}}},
	{
		apiVersion: 'v1',
		kind: 'PersistentVolumeClaim',
		metadata: {name, namespace: 'default'},
		spec: {accessModes, volumeName: name},
		status: {phase: 'Bound'},
	},
];

const managers = ['a1', 'b1'].flatMap((name) => {
	const labels = {'longhorn.io/component': 'instance-manager', 'longhorn.io/node': name};
	const owned = ownedBy('longhorn.io/v1beta2', 'InstanceManager', name);
	return [owned(pod(`manager-${name}`, {nodeName: name, labels})), selecting(name, labels, {minAvailable: 1})];
});

test('Longhorn drops its budget on a cordon, and both come back with the node', async (t) => {
	const cluster = await clusterOf(three, managers);
	t.is(await briefOf(cluster, drain('a1')), 'safe');
	await act(cluster, drain('a1'));
	t.deepEqual(cluster.state.podsOn('a1'), []);
	await act(cluster, {type: 'uncordon', nodes: ['a1']});
	t.like(cluster.state.podsOn('a1'), [{name: 'manager-a1', isReady: true}]);
	t.is(cluster.state.count('PodDisruptionBudget'), 2);
});

test('Longhorn’s copies cannot be seen, but the last node surely holds the last', async (t) => {
	const cluster = await clusterOf(three, [...managers, ...claim('data', ['ReadWriteOnce'], 'driver.longhorn.io')]);
	t.is(await briefOf(cluster, drain('a1')), 'unknown unmodelled');
	t.is(await briefOf(cluster, drain(['a1', 'b1'])), 'blocked operator');
	await act(cluster, {type: 'cordon', nodes: ['a1']});
	t.is(await briefOf(cluster, drain('a1')), 'unknown unmodelled');
});

test('ECK waits between two evictions, and may open a budget that is shut', async (t) => {
	const labels = {'elasticsearch.k8s.elastic.co/cluster-name': 'logs'};
	const clusterWith = async (minAvailable) =>
		clusterOf(nodes('a1'), [statefulSet('es', {replicas: 2, labels}), budget('es', {minAvailable})], nodes('b1'));
	const {brief, seconds} = await outcome(await clusterWith(1), drain('a1'));
	t.is(brief, 'safe');
	t.true(seconds > 60);
	t.is(await briefOf(await clusterWith(2), drain('a1')), 'unknown operator');
});

test('KubeVirt migrates a machine without stopping it, if its disks are shared', async (t) => {
	const volumes = [{name: 'disk', persistentVolumeClaim: {claimName: 'disk'}}];
	const launcher = pod('virt-launcher-vm-abcde', {nodeName: 'a1', labels: {app: 'vm'}, volumes});
	const machine = ownedBy('kubevirt.io/v1', 'VirtualMachineInstance', 'vm')(launcher);
	const guard = budget('vm', {minAvailable: 1});
	const outcomeWith = async (mode, ...others) =>
		outcome(await clusterOf(three, [...claim('disk', [mode]), machine, ...others]), drain('a1'));
	t.like(await outcomeWith('ReadWriteMany', guard), {brief: 'safe', workloads: [{minReady: 1, finalReady: 1}]});
	t.like(await outcomeWith('ReadWriteOnce', guard), {brief: 'blocked operator'});
	t.like(await outcomeWith('ReadWriteMany'), {verdict: 'unknown'});
	t.like(await outcomeWith('ReadWriteOnce'), {verdict: 'degraded'});
});

for (const [resource, brief] of [
	['devices.kubevirt.io/kvm', 'safe'],
	['intel.com/sriov_net', 'safe'],
	['nvidia.com/GA102GL_A10', 'unknown unmodelled'],
]) {
	test(`the migration of a machine that asks for ${resource} is ${brief}`, async (t) => {
		const requests = {[resource]: '1'};
		const hosts = three.map((host) => ({
			...host,
			status: {...host.status, allocatable: {...host.status.allocatable, ...requests}},
		}));
		const launcher = pod('virt-launcher-vm-abcde', {nodeName: 'a1', labels: {app: 'vm'}, requests});
		const machine = ownedBy('kubevirt.io/v1', 'VirtualMachineInstance', 'vm')(launcher);
		t.is(await briefOf(await clusterOf(hosts, [machine, budget('vm', {minAvailable: 1})]), drain('a1')), brief);
	});
}

test('a quorum is lost below a majority, though pods stay ready', async (t) => {
	const members = (name) => statefulSet(name, {replicas: 3, ...antiAffinity(name)});
	const cluster = await clusterOf(three, [members('zookeeper'), members('cache')], four);
	t.is(await briefOf(cluster, drain('a1')), 'safe');
	const {risks} = await outcome(cluster, outage('a1', 'b1'));
	t.deepEqual(
		risks.filter(({cause}) => cause === 'lost-quorum').map(({text}) => say(text)),
		['default/StatefulSet/zookeeper loses its quorum: it drops to 1 of 3 members, and needs 2.'],
	);
});

test('a quorum may span workloads, none of which is then a single replica', async (t) => {
	const monitors = ['a', 'b', 'c'].map((name) => {
		const labels = {app: 'rook-ceph-mon', mon: name};
		return deployment(name, {labels, spec: {selector: {matchLabels: labels}}, ...antiAffinity('rook-ceph-mon')});
	});
	const cluster = await clusterOf(three, monitors, four);
	t.is(await briefOf(cluster, drain('a1')), 'safe');
	t.regex(await briefOf(cluster, outage('a1', 'b1')), /lost-quorum/);
});

const daemon = (app, id, options) => {
	const labels = {app, id};
	return deployment(`${app}-${id}`, {labels, spec: {selector: {matchLabels: labels}}, ...options});
};

test('Rook’s hosts may go in turn, but not together nor beside one that is down', async (t) => {
	const app = 'rook-ceph-osd';
	const disks = (optionsOf) => ['a1', 'b1', 'c1'].map((name) => daemon(app, name, optionsOf(name)));
	const portable = await clusterOf(three, [...disks(() => antiAffinity(app))], nodes('d1 e1'));
	t.is(await briefOf(portable, drain(['a1', 'b1'])), 'degraded single-replica');
	await act(portable, apply(budget(app, {maxUnavailable: 1})));
	t.is(await briefOf(portable, drain(['a1', 'b1'])), 'safe');
	const pinned = await clusterOf(three, disks(on));
	await act(pinned, drain('b1'));
	t.regex(await briefOf(pinned, drain('a1')), /^degraded/);
});

test('Rook’s other daemons wait for a cordoned host too', async (t) => {
	const apps = ['rook-ceph-mon', 'rook-ceph-mgr', 'rook-ceph-exporter'];
	const daemons = apps.flatMap((app) => ['a1', 'b1', 'c1'].map((name) => daemon(app, name, on(name))));
	const cluster = await clusterOf(three, daemons);
	t.is(await briefOf(cluster, drain('a1')), 'safe');
	t.regex(await briefOf(cluster, drain(['a1', 'b1'])), /lost-quorum/);
});

const named = (name, component) => ({'app.kubernetes.io/name': name, 'app.kubernetes.io/component': component});
const voters = (labels) => statefulSet('db', {replicas: 3, labels, ...antiAffinity('db')});

for (const [title, set, brief] of [
	['RabbitMQ’s operator', voters(named('queue', 'rabbitmq')), 'degraded lost-quorum'],
	['Kafka’s controllers', voters(named('kafka', 'controller-eligible')), 'degraded lost-quorum'],
	['Kafka’s brokers', voters(named('kafka', 'broker')), 'safe'],
	['an unknown operator', ownedBy('db.example.com/v1', 'Database', 'db')(voters()), 'unknown lost-quorum'],
	['Alertmanager', ownedBy('monitoring.coreos.com/v1', 'Alertmanager', 'db')(voters()), 'safe'],
]) {
	test(`two of three members of ${title} going together is ${brief}`, async (t) => {
		const cluster = await clusterOf(three, set, nodes('d1 e1'));
		t.is(await briefOf(cluster, drain('a1')), 'safe');
		t.is(await briefOf(cluster, drain(['a1', 'b1'], {isParallel: true})), brief);
	});
}

test('MongoDB’s arbiter votes with its release', async (t) => {
	const labelsOf = (component) => ({...named('mongodb', component), 'app.kubernetes.io/instance': 'shop'});
	const data = statefulSet('db', {replicas: 2, labels: labelsOf('mongodb'), ...antiAffinity('db')});
	const arbiter = statefulSet('arbiter', {labels: labelsOf('arbiter'), ...on('c1')});
	const cluster = await clusterOf(nodes('a1 b1'), data, four, arbiter);
	t.is(await briefOf(cluster, drain('a1')), 'safe');
	t.regex(await briefOf(cluster, outage('a1', 'c1')), /lost-quorum/);
});
