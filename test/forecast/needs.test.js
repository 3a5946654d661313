import test from 'ava';
import {readAs} from '../../source/api/read/index.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {say} from '../../source/words/say.ts';
import {
	antiAffinity,
	budget,
	daemonSet,
	deployment,
	hostLabel,
	namespace,
	priorityClass,
	statefulSet,
} from '../support/manifests.js';
import {act, apply, clusterOf, drain, nodes, withPods} from './_cluster.js';

const web = (options) => deployment('web', {replicas: 2, ...antiAffinity('web'), ...options});

/** A replica on each of a and b, and room on c. */
const running = async (options, ...objects) => clusterOf([...nodes('a b'), ...objects], web(options), nodes('c'));

/** The cluster as first seen after some change to its state. */
function seen({state, identity}, change, more) {
	const fork = state.fork();
	change(fork);
	return new SimulatedCluster(fork, {identity: {...identity, ...more}, now: Date.now(), pace: 'instant'});
}

async function outcome(cluster, action = drain('a')) {
	const {verdict, risks} = await forecast(cluster, [action]);
	return [verdict, ...new Set(risks.map(({cause}) => cause))].join(' ');
}

const enforce = 'pod-security.kubernetes.io/enforce';
const enforcing = (level, version) =>
	namespace('default', {labels: {[enforce]: level, [`${enforce}-version`]: version}});
const withMain = (fields) => ({containers: [{name: 'main', image: 'pause', ...fields}]});
const hardened = (capabilities) => ({
	securityContext: {runAsNonRoot: true, seccompProfile: {type: 'RuntimeDefault'}},
	...withMain({securityContext: {allowPrivilegeEscalation: false, capabilities}}),
});

const appArmor = (profile) => ({annotations: {'container.apparmor.security.beta.kubernetes.io/main': profile}});
const keepAlive = {securityContext: {sysctls: [{name: 'net.ipv4.tcp_keepalive_time', value: '60'}]}};

for (const [title, options, policy, expected] of [
	['plain pods under baseline', {}, ['baseline'], 'safe'],
	['plain pods under restricted', {}, ['restricted'], 'degraded pod-security'],
	['host pods under baseline', {hostPID: true}, ['baseline'], 'degraded pod-security'],
	['host pods under privileged', {hostPID: true}, ['privileged'], 'safe'],
	['pods that an annotation frees of AppArmor', appArmor('unconfined'), ['baseline'], 'degraded pod-security'],
	['pods with an AppArmor profile of their own', appArmor('localhost/web'), ['baseline'], 'safe'],
	['pods with a sysctl that came after the policy', keepAlive, ['baseline', 'v1.28'], 'degraded pod-security'],
	['pods with a sysctl that came with the policy', keepAlive, ['baseline', 'v1.29'], 'safe'],
	['hardened pods under restricted', hardened({drop: ['ALL']}), ['restricted'], 'safe'],
	['pods that drop nothing under restricted', hardened(), ['restricted'], 'degraded pod-security'],
	['pods that drop nothing under an older restricted', hardened(), ['restricted', 'v1.21'], 'safe'],
]) {
	test(`draining ${title} is ${expected}`, async (t) => {
		const cluster = await running(options);
		await act(cluster, apply(enforcing(...policy)));
		t.is(await outcome(cluster), expected);
	});
}

test('a refused replacement keeps a budget shut, until the level is lowered', async (t) => {
	const stages = [nodes('a'), [deployment('web', {replicas: 2}), budget('web', {maxUnavailable: 1})], nodes('b')];
	const cluster = await clusterOf(...stages, enforcing('restricted'));
	const {verdict, risks} = await forecast(cluster, [drain('a')]);
	t.is(verdict, 'blocked');
	t.regex(say(risks[0].text, 'en'), /stays shut: namespace default enforces the restricted .*runAsNonRoot/);

	await act(cluster, apply(deployment('web', {replicas: 3})), apply(enforcing('baseline')));
	t.is(cluster.state.count('Pod'), 3);
	t.is(cluster.hindranceOf('default/Deployment/web'), undefined);
});

test('an earlier refusal excuses no request for other pods', async (t) => {
	const cluster = await running();
	await act(cluster, apply(enforcing('restricted')), apply(deployment('api', {replicas: 2})));
	t.is(await outcome(cluster, apply(deployment('api', {replicas: 1}))), 'safe');
	t.is(await outcome(cluster, apply(deployment('api', {replicas: 2, hostPID: true}))), 'degraded pod-security');

	const leftOver = seen(cluster, (state) => state.remove('Deployment', 'default/api'));
	t.is(await outcome(leftOver, apply(deployment('api', {replicas: 2}))), 'degraded pod-security');
});

test('a violator made after the label was set shows that the server exempts it', async (t) => {
	const cluster = await running();
	const labelledAt = (offset) => {
		const object = enforcing('restricted');
		const time = new Date(cluster.now() + offset).toISOString();
		object.metadata.managedFields = [{time, fieldsV1: {'f:metadata': {'f:labels': {[`f:${enforce}`]: {}}}}}];
		return seen(cluster, (state) => state.put(readAs('Namespace', object)));
	};

	t.is(await outcome(labelledAt(-3_600_000)), 'safe');
	t.is(await outcome(labelledAt(0)), 'degraded pod-security');
});

test('pods that a webhook hardened are replaced alike, and a new template is in doubt', async (t) => {
	const plain = await running();
	const pods = plain.state.all('Pod');
	const {securityViolations, ...spec} = pods[0].spec;
	const cluster = withPods(plain, pods, {spec, generation: 2});
	await act(cluster, apply(enforcing('restricted')));
	t.is(await outcome(cluster), 'safe');
	t.regex(await outcome(cluster, apply(web({cpu: 1}))), /^unknown/);
});

const object = (kind, apiVersion = 'v1', fields = {}) => ({apiVersion, kind, metadata: {name: 'it'}, ...fields});
const runtimeClass = (fields) => object('RuntimeClass', 'node.k8s.io/v1', fields);

for (const [needed, key, options] of [
	[object('ServiceAccount'), 'default/it', {serviceAccountName: 'it'}],
	[object('ConfigMap'), 'default/it', withMain({envFrom: [{configMapRef: {name: 'it'}}]})],
	[object('Secret'), 'default/it', withMain({envFrom: [{secretRef: {name: 'it'}}]})],
	[runtimeClass(), 'it', {runtimeClassName: 'it'}],
	[priorityClass('it', 5), 'it', {priorityClassName: 'it'}],
]) {
	const {kind} = needed;
	test(`a replacement does not run without its ${kind}, and does once that is back`, async (t) => {
		const whole = seen(await running(options, needed), (state) => state.searched.set(kind, new Set([''])));
		t.is(await outcome(whole), 'safe');

		const cluster = seen(whole, (state) => state.remove(kind, key));
		t.is(await outcome(cluster), 'degraded missing-reference');
		await act(cluster, drain('a'), apply(needed));
		t.is(cluster.state.all('Pod').filter(({isReady}) => isReady).length, 2);
		t.is(cluster.hindranceOf('default/Deployment/web'), undefined);
	});
}

test('a file that leaves out the classes cannot say whether a pod’s own still exists', async (t) => {
	const cluster = await running({priorityClassName: 'it'}, priorityClass('it', 5));
	const file = seen(cluster, (state) => state.remove('PriorityClass', 'it'), {basis: 'a file'});
	t.is(await outcome(file), 'unknown unmodelled');
});

test('a default priority class that is gone refuses no one', async (t) => {
	const cluster = await running({}, priorityClass('it', 5, {globalDefault: true}));
	t.is(await outcome(seen(cluster, (state) => state.remove('PriorityClass', 'it'))), 'safe');
});

test('a runtime class adds its overhead and its choice of nodes', async (t) => {
	const runtime = runtimeClass({overhead: {podFixed: {cpu: '3'}}, scheduling: {nodeSelector: {[hostLabel]: 'b'}}});
	const {state} = await clusterOf([...nodes('a b'), runtime], deployment('web', {replicas: 2, runtimeClassName: 'it'}));
	t.deepEqual(
		state.all('Pod').map(({node}) => node),
		['b', undefined],
	);
});

const mounting = (source) => ({
	...withMain({volumeMounts: [{name: 'data', mountPath: '/data'}]}),
	volumes: [{name: 'data', ...source}],
});
const onHost = mounting({hostPath: {path: '/srv/db'}});

const claimed = mounting({persistentVolumeClaim: {claimName: 'it'}});
const volumeOf = (source) => [
	object('PersistentVolume', 'v1', {spec: {accessModes: ['ReadWriteMany'], ...source}}),
	object('PersistentVolumeClaim', 'v1', {spec: {volumeName: 'it'}}),
];

for (const [source, expected] of [
	[{hostPath: {path: '/mnt/data'}, accessModes: ['ReadWriteOnce']}, 'degraded host-data'],
	[{local: {path: '/mnt/disk'}, accessModes: ['ReadWriteOnce']}, 'degraded host-data'],
	[{hostPath: {path: '/mnt/data'}}, 'unknown host-data'],
	[{hostPath: {path: '/mnt/data'}, accessModes: ['ReadOnlyMany']}, 'safe'],
	[{hostPath: {path: '/var/log'}}, 'safe'],
	[{nfs: {path: '/mnt/data'}}, 'safe'],
]) {
	test(`moving away from the volume ${JSON.stringify(source)} is ${expected}`, async (t) => {
		t.is(await outcome(await running(claimed, ...volumeOf(source))), expected);
	});
}

for (const [build, path, expected] of [
	[statefulSet, '/srv/broker/logs', 'degraded host-data'],
	[statefulSet, '/var/log/broker', 'safe'],
	[statefulSet, '/etc/localtime', 'safe'],
	[deployment, '/srv/broker/logs', 'safe'],
]) {
	test(`moving a ${build.name} that writes to ${path} is ${expected}`, async (t) => {
		const workload = build('web', {replicas: 2, ...antiAffinity('web'), ...mounting({hostPath: {path}})});
		t.is(await outcome(await clusterOf(nodes('a b'), workload, nodes('c'))), expected);
	});
}

const vault = {driver: 'vault.example.com'};
for (const [title, options, objects = []] of [
	['an inline CSI volume', mounting({csi: {...vault, nodePublishSecretRef: {name: 'it'}}})],
	['an Azure share', mounting({azureFile: {secretName: 'it'}})],
	['a claim’s volume', claimed, volumeOf({csi: {...vault, nodeStageSecretRef: {name: 'it', namespace: 'default'}}})],
]) {
	test(`${title} is not mounted without its Secret`, async (t) => {
		const cluster = await running(options, object('Secret'), ...objects);
		const whole = seen(cluster, (state) => state.searched.set('Secret', new Set([''])));
		t.is(await outcome(whole), 'safe');
		t.is(await outcome(seen(whole, (state) => state.remove('Secret', 'default/it'))), 'degraded missing-reference');
	});
}

const system = (name) => ({'kubernetes.io/os': name});
const linux = {os: {name: 'linux'}};
for (const [title, options, others, expected] of [
	['for Linux with only Windows left', linux, '', /^degraded/],
	['for Linux with both left', linux, 'c', /^unknown/],
	['that names no system', {}, 'z', /^unknown/],
	['that selects Linux', {...linux, nodeSelector: system('linux')}, 'c', /^safe/],
]) {
	test(`beside a Windows node, draining a pod ${title} is ${expected.source.slice(1)}`, async (t) => {
		const onLinux = (names) => (names ? nodes(names, {labels: system('linux')}) : []);
		const spare = [...nodes('w', {labels: system('windows')}), ...onLinux(others)];
		t.regex(await outcome(await clusterOf(onLinux('a b'), web(options), spare)), expected);
	});
}

test('a pod that selects Windows moves between Windows nodes', async (t) => {
	const windows = (names) => nodes(names, {labels: system('windows')});
	const cluster = await clusterOf(windows('a b'), web({nodeSelector: system('windows')}), windows('c'), nodes('d'));
	t.is(await outcome(cluster), 'safe');
});

test('a pod that moves leaves its hostPath data behind, unless it comes back or is a node’s agent', async (t) => {
	t.is(await outcome(await running(onHost)), 'degraded host-data');

	const cluster = await clusterOf(nodes('a'), [
		statefulSet('db', {replicas: 2, ...onHost}),
		daemonSet('agent', onHost),
	]);
	const changed = {...onHost, annotations: {revision: '2'}};
	t.notRegex(await outcome(cluster, apply(statefulSet('db', {replicas: 2, ...changed}))), /host-data/);
	t.notRegex(await outcome(cluster, apply(daemonSet('agent', changed))), /host-data/);
});

test('a pod that is scheduled with a group is in doubt', async (t) => {
	t.is(await outcome(await running({workloadRef: {name: 'training'}})), 'unknown unmodelled');
});

test('the ReplicaSets of a Rollout are one workload', async (t) => {
	const ownerReferences = [
		{apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', name: 'web', uid: 'web', controller: true},
	];
	const setOf = (hash) => {
		const {apiVersion, metadata, spec} = deployment(`web-${hash}`, {labels: {'rollouts-pod-template-hash': hash}});
		return {apiVersion, kind: 'ReplicaSet', metadata: {...metadata, ownerReferences}, spec};
	};

	const cluster = await clusterOf(nodes('a'), setOf('canary'), nodes('b'), setOf('stable'));
	t.like(await forecast(cluster, [drain('a')]), {
		verdict: 'safe',
		workloads: [{workload: 'default/Rollout/web', desired: 2, minReady: 1, finalReady: 2}],
	});
});
