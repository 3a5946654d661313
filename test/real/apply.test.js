import {readFileSync} from 'node:fs';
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
