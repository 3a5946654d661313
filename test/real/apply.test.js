import {readFileSync} from 'node:fs';
import {readManifests} from '../../source/files/manifests.ts';
import {mergedInto} from '../../source/operations/merge.ts';
import {kubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {budget, deployment, job, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const fileOf = (object) => saved(JSON.stringify(object));

async function forecastOf(cluster, object, ...flags) {
	const {stdout} = await kubedrill(['forecast', 'apply', fileOf(object), '-o', 'json', ...flags], {env: cluster.env});
	return JSON.parse(stdout);
}

realTest('a forecast keeps what kubectl apply keeps, and drops what it drops', async (t, cluster) => {
	const web = (options) => {
		const made = deployment('web', {replicas: 2, ...options});
		made.spec.template.spec.containers[0].env = [{name: 'PASSWORD', value: 'hunter2'}];
		return made;
	};

	await cluster.kubectl('apply', '-f', fileOf(web({memory: '1Gi', nodeSelector: {pool: 'none'}})));
	await cluster.kubectl('set', 'resources', 'deployment/web', '--requests=cpu=3');
	const next = web({replicas: 4, memory: '1Gi'});
	const snapshot = saved('');
	await kubedrill(['snapshot', snapshot], {env: cluster.env});
	t.notRegex(readFileSync(snapshot, 'utf8'), /hunter2|PASSWORD/);
	const foreseen = {verdict: 'degraded', workloads: [{desired: 4, finalReady: 3}]};
	t.like(await forecastOf(cluster, next), foreseen);
	t.like(await forecastOf(cluster, next, '--from', snapshot), foreseen);

	await cluster.kubectl('apply', '-f', fileOf(next));
	const {spec} = await cluster.get('Deployment', 'web');
	t.like(spec.template.spec, {nodeSelector: undefined, containers: [{resources: {requests: {cpu: '3'}}}]});
});

realTest('a null takes away what others set, in a forecast too', async (t, cluster) => {
	await cluster.kubectl('apply', '-f', fileOf(deployment('web', {replicas: 0})));
	await cluster.patch('Deployment', 'web', {spec: {template: {spec: {nodeSelector: {pool: 'none'}}}}});
	const next = deployment('web', {replicas: 2});
	t.like(await forecastOf(cluster, next), {workloads: [{finalReady: 0}]});
	next.spec.template.spec.nodeSelector = null;
	t.like(await forecastOf(cluster, next), {verdict: 'safe'});
});

const essenceOf = ({metadata: {labels, finalizers}, spec}) => ({labels, finalizers, spec});

function served(container, {metadata, ...options} = {}) {
	const made = deployment('web', {replicas: 0, ...options});
	Object.assign(made.spec.template.spec.containers[0], container);
	Object.assign(made.metadata, metadata);
	return made;
}

const service = (...ports) => ({
	apiVersion: 'v1',
	kind: 'Service',
	metadata: {name: 'web'},
	spec: {type: 'NodePort', ports: ports.map(([name, port, protocol]) => ({name, port, protocol}))},
});
const portsOf = (...numbers) => numbers.map((containerPort) => ({containerPort}));
const envOf = (...names) => names.map((name) => ({name, value: name}));
const holding = (...names) => ({metadata: {finalizers: names.map((name) => `example.com/${name}`)}});

realTest('the console’s merge leaves an object as kubectl apply does', async (t, cluster) => {
	const dns = [
		['tcp', 53, 'TCP'],
		['udp', 53, 'UDP'],
	];
	// What was applied, what someone else then adds, and what is applied next.
	for (const [first, added, next] of [
		[
			served({ports: portsOf(80, 81), env: envOf('A', 'B')}, holding('a', 'b')),
			served({ports: [{containerPort: 80, name: 'http'}, ...portsOf(90)], env: envOf('X')}, holding('x')),
			served({ports: portsOf(80, 82), env: envOf('C', 'A')}, holding('a', 'c')),
		],
		[
			served({}),
			served(
				{args: ['a'], resources: {limits: {cpu: '1', memory: '1Gi'}}},
				{nodeSelector: {a: 'b'}, metadata: {labels: {team: 'a'}}},
			),
			served(
				{args: null, resources: {limits: {cpu: null}}},
				{nodeSelector: null, metadata: {annotations: null, labels: {team: null}}},
			),
		],
		[served({env: envOf('A')}), served({env: envOf('A', 'X')}), served({env: envOf('A', 'B')})],
		[service(['a', 80], ['b', 81]), service(['x', 90]), service(['a', 80], ['c', 82])],
		[service(...dns), service(), service(...dns)],
	]) {
		await cluster.kubectl('apply', '-f', fileOf(first));
		await cluster.kubectl('patch', first.kind, 'web', '-p', JSON.stringify(added));
		const [manifest] = await readManifests([fileOf(next)]);
		const merged = mergedInto(await cluster.get(first.kind, 'web'), manifest);
		const tried = async (verb, object) =>
			essenceOf(JSON.parse(await cluster.kubectl(verb, '--dry-run=server', '-o', 'json', '-f', fileOf(object))));
		const [ours, theirs] = [await tried('replace', merged), await tried('apply', next)];
		for (const port of [ours, theirs].flatMap(({spec}) => spec.ports ?? []).filter(({name}) => name === 'c')) {
			delete port.nodePort;
		}

		t.deepEqual(ours, theirs);
		await cluster.patch(first.kind, 'web', {metadata: {finalizers: null}});
		await cluster.kubectl('delete', first.kind, 'web');
	}
});

const claimSpec = (storage, storageClassName = 'fast') => ({
	accessModes: ['ReadWriteOnce'],
	storageClassName,
	resources: {requests: {storage}},
});
const claim = (...given) => ({
	apiVersion: 'v1',
	kind: 'PersistentVolumeClaim',
	metadata: {name: 'data'},
	spec: claimSpec(...given),
});
const database = (storage, spec) =>
	statefulSet('db', {
		replicas: 0,
		spec: {volumeClaimTemplates: [{metadata: {name: 'data'}, spec: claimSpec(storage)}], ...spec},
	});
const podFailurePolicy = {rules: [{action: 'Ignore', onPodConditions: [{type: 'DisruptionTarget', status: 'True'}]}]};
const work = (spec, options) => job('work', {spec: {completions: 2, podFailurePolicy, ...spec}, ...options});

realTest('a forecast refuses what kubectl apply is refused', async (t, cluster) => {
	await cluster.kubectl(
		'apply',
		'-f',
		fileOf({apiVersion: 'v1', kind: 'List', items: [database('1Gi'), claim('1Gi'), work()]}),
	);
	await cluster.waitForPods(1);
	for (const [isAccepted, object] of [
		[
			true,
			{
				apiVersion: 'v1',
				kind: 'List',
				items: [database('1024Mi', {minReadySeconds: 5}), claim('1Gi'), work({parallelism: 2})],
			},
		],
		[false, database('2Gi')],
		[false, database('1Gi', {serviceName: 'other'})],
		[false, claim('1Gi', 'slow')],
		[false, work({completions: 3})],
		[false, work({}, {cpu: 1})],
		[false, {...budget('web', {maxUnavailable: 1}), apiVersion: 'policy/v1beta1'}],
	]) {
		const {verdict} = await forecastOf(cluster, object);
		const answer = await cluster.kubectl('apply', '--dry-run=server', '-f', fileOf(object)).then(
			() => true,
			() => false,
		);
		t.deepEqual([answer, verdict], [isAccepted, isAccepted ? 'safe' : 'blocked'], JSON.stringify(object));
	}
});
