import {autoscaler} from '../support/autoscalers.js';
import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {budget, deployment} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {followReadiness} from '../support/readiness.js';
import {realTest} from '../support/real-test.js';

const flags = {
	'kube-controller-manager': [
		'--controllers=horizontalpodautoscaling',
		'--horizontal-pod-autoscaler-sync-period=200ms',
	],
};
const drain = ['drain', 'node-a', '--surge', '--yes'];
const hpaPath = '/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers';
const never = 600_000;

async function startOnA(cluster, pods, ...objects) {
	await cluster.kubectl('cordon', 'node-b', 'node-c');
	await cluster.apply(...objects);
	const started = await cluster.waitForPods(pods);
	await cluster.kubectl('uncordon', 'node-b', 'node-c');
	return started;
}

const pin = async (cluster, name, count) => cluster.request('POST', hpaPath, autoscaler(name, count, count));

/** Every count and bound, and whatever is journalled beside them. */
async function countsOf(cluster) {
	const objects = [...(await cluster.list('Deployment')), ...(await cluster.list(hpaPath))];
	return objects.map(({metadata: {name, labels, annotations}, spec: {replicas, minReplicas, maxReplicas}}) => {
		const marks = Object.keys({...labels, ...annotations}).filter((key) => key.includes('kubedrill'));
		return {name, replicas, minReplicas, maxReplicas, marks};
	});
}

async function expectUntouched(t, cluster, old, counts) {
	t.deepEqual(await countsOf(cluster), counts);
	t.like(await cluster.waitForPods(1), [{metadata: {uid: old.metadata.uid}}]);
}

realTest(
	'no workload misses a pod, with or without a budget or an autoscaler',
	{flags, startDelay: 700},
	async (t, cluster) => {
		await startOnA(
			cluster,
			7,
			deployment('bare'),
			deployment('guarded'),
			budget('guarded', {minAvailable: 1}),
			deployment('pinned', {replicas: 2}),
			budget('pinned', {minAvailable: 2}),
			deployment('trio', {replicas: 3}),
			budget('trio', {maxUnavailable: 1}),
		);
		await pin(cluster, 'pinned', 2);
		const counts = await countsOf(cluster);
		const {initial, lowest, stop} = await followReadiness(cluster);
		const {code, stdout, stderr} = await kubedrill([...drain, '-o', 'json'], {env: cluster.env});
		t.is(code, 0, stderr);
		t.like(JSON.parse(stdout), {result: 'drained', forecast: {verdict: 'safe'}, evicted: {length: 7}});
		await cluster.waitForPods(7);
		stop();
		t.deepEqual(lowest, initial);
		t.deepEqual(await countsOf(cluster), counts);
	},
);

realTest('a revert is noticed, and blamed', {flags}, async (t, cluster) => {
	const [old] = await startOnA(cluster, 1, deployment('web'));
	const counts = await countsOf(cluster);
	cluster.setDelays({startDelay: never});
	const run = spawnKubedrill(drain, {env: cluster.env});
	t.teardown(() => run.kill('SIGKILL'));
	await run.waitFor(/not ready yet/);
	const path = '/apis/apps/v1/namespaces/default/deployments/web?fieldManager=argocd-controller';
	await cluster.request('PATCH', path, {spec: {replicas: 1}});
	const {code, stdout} = await run.exit;
	t.is(code, 1);
	t.regex(stdout, /argocd-controller undid the surge/);
	await expectUntouched(t, cluster, old, counts);
});

realTest(
	'a replacement that is never ready ends in a timeout or Ctrl-C, with all restored',
	{flags},
	async (t, cluster) => {
		const [old] = await startOnA(cluster, 1, deployment('web'));
		await pin(cluster, 'web', 1);
		const counts = await countsOf(cluster);
		cluster.setDelays({startDelay: never});
		const {code, stdout} = await kubedrill([...drain, '--timeout', '1s'], {env: cluster.env});
		t.is(code, 1);
		t.regex(stdout, /its replacement is not ready/);
		await expectUntouched(t, cluster, old, counts);

		const run = spawnKubedrill(drain, {env: cluster.env});
		t.teardown(() => run.kill('SIGKILL'));
		await run.waitFor(/not ready yet/);
		const why = await kubedrill(['why', '--node', 'node-a'], {env: cluster.env});
		t.regex(why.stdout, /waits for its surge/);
		run.kill('SIGINT');
		await run.exit;
		await expectUntouched(t, cluster, old, counts);
	},
);

realTest('undo restores everything after kill -9 at each write', {flags, stopDelay: 0}, async (t, cluster) => {
	const proxy = await startProxy(t, cluster);
	await startOnA(cluster, 1, deployment('web'), budget('web', {minAvailable: 1}));
	await pin(cluster, 'web', 1);
	const counts = await countsOf(cluster);
	const {lowest, stop} = await followReadiness(cluster);
	const [scaling, bounding, evicting] = [/^PATCH .+deployments/, /^PATCH .+autoscalers/, /^POST .+eviction/];
	// It is killed as it sends each write that follows the cordon.
	for (const [pattern, isRestoring] of [[scaling], [bounding], [evicting], [bounding, true], [scaling, true]]) {
		const [{spec}] = await cluster.waitForPods(1);
		const evictions = proxy.requests(evicting).length;
		const run = spawnKubedrill(['drain', spec.nodeName, '--surge', '--yes'], {env: proxy.env});
		const trap = proxy.intercept(
			pattern,
			(exchange) => {
				if (isRestoring && proxy.requests(evicting).length === evictions) {
					exchange.forward();
				} else {
					run.kill('SIGKILL');
					exchange.loseRequest();
				}
			},
			Infinity,
		);
		t.like(await run.exit, {signal: 'SIGKILL'});
		trap.left = 0;
		t.like(await kubedrill(['undo', '--yes'], {env: cluster.env}), {code: 0});
		t.deepEqual(await countsOf(cluster), counts);
	}

	await cluster.waitForPods(1);
	stop();
	t.is(lowest.web, 1);
});

realTest('an account that may not scale changes nothing', {flags}, async (t, cluster) => {
	await startOnA(cluster, 1, deployment('web'));
	const rules = [
		{apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch']},
		{apiGroups: [''], resources: ['nodes', 'pods/eviction'], verbs: ['patch', 'create']},
	];
	const {env} = await cluster.addUser('drainer', {rules});
	const before = await cluster.fingerprint();
	const {code, stderr} = await kubedrill(drain, {env});
	t.not(code, 0);
	t.regex(stderr, /patch deployments \(default\)/);
	t.deepEqual(await cluster.fingerprint(), before);
});
