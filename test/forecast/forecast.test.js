import test from 'ava';
import {differences} from '../../source/guard/compare.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {parseTaintEdit} from '../../source/api/taints.ts';
import {newRun} from '../../source/operations/run.ts';
import {perform} from '../../source/operations/perform.ts';
import {Timeline} from '../../source/state/timeline.ts';
import {
	antiAffinity,
	budget,
	daemonSet,
	deployment,
	hostLabel,
	pod,
	priorityClass,
	spread,
	statefulSet,
} from '../support/manifests.js';
import {act, apply, clusterOf, drain, nodes, operated, volumeOn, withPods} from './_cluster.js';

const web = (replicas, options) => deployment('web', {replicas, ...options});
const apart = antiAffinity('web');
const taint = (name, text) => ({type: 'taint', nodes: [name], edit: parseTaintEdit(text)});
const outage = (...names) => ({type: 'outage', nodes: names});
const scratch = {volumes: [{name: 'scratch', emptyDir: {}}]};
const claiming = (claimName) => ({volumes: [{name: 'data', persistentVolumeClaim: {claimName}}]});
const quota = (hard) => ({
	apiVersion: 'v1',
	kind: 'ResourceQuota',
	metadata: {name: 'cap', namespace: 'default'},
	spec: {hard},
});

const bigInit = {cpu: '100m', initContainers: [{name: 'warm', image: 'pause', resources: {requests: {cpu: '3'}}}]};

// Title, stages, action, then the verdict, the causes, the fates, and web's lowest and final ready counts.
const cases = [
	['an empty node', [nodes('a b')], drain('a'), 'safe', '', ''],
	['replicas with room elsewhere', [nodes('a b'), web(2, apart), nodes('c')], drain('a'), 'safe', '', 'moved', [1, 2]],
	['a single replica', [nodes('a'), web(1), nodes('b')], drain('a'), 'degraded', 'single-replica', 'moved', [0, 1]],
	[
		'all replicas on the node',
		[nodes('a'), web(2), nodes('b')],
		drain('a'),
		'degraded',
		'one-node',
		'moved moved',
		[0, 2],
	],
	[
		'a budget lets them go one at a time',
		[nodes('a'), [web(3), budget('web', {maxUnavailable: 1})], nodes('b')],
		drain('a'),
		'safe',
		'',
		'moved moved moved',
		[2, 3],
	],
	[
		'a protected single replica',
		[nodes('a'), [web(1), budget('web', {minAvailable: 1})], nodes('b')],
		drain('a'),
		'blocked',
		'closed-budget',
		'blocked',
		[1, 1],
	],
	[
		'maxUnavailable rounds up to the only replica',
		[nodes('a'), [web(1), budget('web', {maxUnavailable: '10%'})], nodes('b')],
		drain('a'),
		'degraded',
		'single-replica',
		'moved',
		[0, 1],
	],
	[
		'minAvailable rounds up to all',
		[nodes('a b c'), [web(3, apart), budget('web', {minAvailable: '70%'})], nodes('d')],
		drain('a'),
		'blocked',
		'closed-budget',
		'blocked',
		[3, 3],
	],
	[
		'two budgets with room to spare',
		[
			nodes('a b'),
			[web(2, apart), budget('web', {maxUnavailable: 1}), budget('all', {app: 'web', minAvailable: 0})],
			nodes('c'),
		],
		drain('a'),
		'blocked',
		'overlapping-budgets',
		'blocked',
		[2, 2],
	],
	[
		'a blocked drain still moves the others',
		[
			nodes('a'),
			[web(1), budget('web', {minAvailable: 1}), deployment('api', {replicas: 2}), budget('api', {maxUnavailable: 1})],
			nodes('b'),
		],
		drain('a'),
		'blocked',
		'closed-budget',
		'blocked moved moved',
	],
	[
		'a volume tied to the node',
		[nodes('a b'), [...volumeOn('disk', hostLabel, 'a'), web(1, claiming('disk'))]],
		drain('a'),
		'degraded',
		'pinned-volume single-replica',
		'pending',
		[0, 0],
	],
	[
		'spread counts the cordoned zone',
		[nodes('a b c'), web(3, spread('web'))],
		drain('a'),
		'degraded',
		'placement-rules',
		'pending',
		[2, 2],
	],
	[
		'a Pending replacement holds the budget shut',
		[nodes('a b c'), [web(6, spread('web')), budget('web', {maxUnavailable: 1})]],
		drain('a'),
		'blocked',
		'placement-rules',
		'blocked pending',
		[5, 5],
	],
	[
		'an init container needs more than is left',
		[nodes('a b'), web(2, bigInit)],
		drain('a'),
		'degraded',
		'no-room',
		'pending',
		[1, 1],
	],
	[
		'a pod that was already Pending',
		[nodes('a b'), [web(2, apart), deployment('huge', {cpu: 99})], nodes('c')],
		drain('a'),
		'safe',
		'',
		'moved',
	],
	['a DaemonSet without its flag', [nodes('a b'), daemonSet('agent')], drain('a'), 'blocked', 'daemonset', 'blocked'],
	[
		'a DaemonSet with its flag',
		[nodes('a'), daemonSet('agent')],
		drain('a', {ignoreDaemonsets: true}),
		'safe',
		'',
		'stays',
	],
	[
		'a bare pod keeps the others on the node',
		[nodes('a'), [pod('bare'), web(1)], nodes('b')],
		drain('a'),
		'blocked',
		'no-controller',
		'blocked stays',
	],
	[
		'a bare pod, forced',
		[nodes('a'), pod('bare'), nodes('b')],
		drain('a', {force: true}),
		'degraded',
		'no-controller',
		'lost',
	],
	[
		'emptyDir without its flag',
		[nodes('a b'), web(2, {...apart, ...scratch}), nodes('c')],
		drain('a'),
		'blocked',
		'local-data',
		'blocked',
	],
	[
		'emptyDir waived',
		[nodes('a b'), web(2, {...apart, ...scratch}), nodes('c')],
		drain('a', {deleteEmptydirData: true}),
		'safe',
		'',
		'moved',
	],
	[
		'deleting instead of evicting',
		[nodes('a b'), [web(2, apart), budget('web', {minAvailable: 2})], nodes('c')],
		drain('a', {disableEviction: true}),
		'degraded',
		'broken-budget',
		'moved',
	],
	[
		'a timeout shorter than the budget needs',
		[nodes('a'), [web(3), budget('web', {maxUnavailable: 1})], nodes('b')],
		drain('a', {timeout: 100}),
		'blocked',
		'timeout',
		'blocked blocked moved',
	],
	[
		'a replacement preempts another workload',
		[
			nodes('a c'),
			[priorityClass('high', 100), web(2, {...apart, cpu: 3, priorityClassName: 'high'})],
			nodes('b'),
			deployment('batch', {cpu: 3}),
		],
		drain('a'),
		'degraded',
		'no-room single-replica',
		'moved pending',
		[1, 2],
	],
	['NoSchedule', [nodes('a'), web(1)], taint('a', 'k=v:NoSchedule'), 'safe', '', 'stays', [1, 1]],
	[
		'NoExecute within the budget',
		[nodes('a b'), [web(2, apart), budget('web', {minAvailable: 1})], nodes('c')],
		taint('a', 'k=v:NoExecute'),
		'safe',
		'',
		'moved',
		[1, 2],
	],
	[
		'NoExecute ignores the budget',
		[nodes('a b'), [web(2, apart), budget('web', {minAvailable: 2})], nodes('c')],
		taint('a', 'k=v:NoExecute'),
		'degraded',
		'broken-budget',
		'moved',
		[1, 2],
	],
	[
		'NoExecute takes an agent and local data',
		[nodes('a b'), [daemonSet('agent'), web(2, {...apart, ...scratch})], nodes('c')],
		taint('a', 'k=v:NoExecute'),
		'degraded',
		'daemonset local-data',
		'lost moved',
	],
	[
		'an outage that is recovered from',
		[nodes('a b'), [daemonSet('agent'), web(2, apart)], nodes('c')],
		outage('a'),
		'safe',
		'',
		'moved stays',
		[1, 2],
	],
	[
		'an outage strands a StatefulSet',
		[nodes('a b'), statefulSet('web', {replicas: 2, ...apart}), nodes('c')],
		outage('a'),
		'degraded',
		'not-replaced',
		'stuck',
		[1, 1],
	],
	[
		'an outage of the only zone in use',
		[nodes('a1 a2'), web(2, apart), nodes('b1 b2')],
		outage('a1', 'a2'),
		'degraded',
		'one-zone',
		'moved moved',
		[0, 2],
	],
	['applying what fits', [nodes('a')], apply(web(2)), 'safe', '', 'moved moved', [0, 2]],
	['applying what does not fit', [nodes('a')], apply(web(2, {cpu: 3})), 'degraded', 'no-room', 'moved pending', [0, 1]],
	['applying fewer replicas', [nodes('a'), web(3)], apply(web(2)), 'safe', '', '', [2, 2]],
	[
		'applying a workload that its quota starves',
		[nodes('a'), quota({pods: '1'})],
		apply(web(2)),
		'degraded',
		'not-replaced',
		'moved',
		[0, 1],
	],
	[
		'applying a pod that admission rejects',
		[nodes('a')],
		apply(pod('p', {priorityClassName: 'none'})),
		'blocked',
		'rejected',
		'',
	],
	[
		'applying a ConfigMap',
		[nodes('a')],
		apply({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'c'}}),
		'safe',
		'',
		'',
	],
	[
		"applying an operator's object",
		[nodes('a')],
		apply({apiVersion: 'db.example.com/v1', kind: 'Cluster', metadata: {name: 'db'}}),
		'unknown',
		'unmodelled',
		'',
	],
	[
		"an operator's pods",
		[nodes('a b'), [operated('db-1', 'a'), operated('db-2', 'b')]],
		drain('a'),
		'unknown',
		'custom-controller',
	],
];

const sorted = (words) => words.toSorted().join(' ');

for (const [title, stages, action, verdict, causes, fates, ready] of cases) {
	test(`${action.type}: ${title} is ${verdict}`, async (t) => {
		const cluster = await clusterOf(...stages);
		const before = cluster.state.all('Pod');
		const result = await forecast(cluster, [action]);
		t.is(result.verdict, verdict);
		t.is(sorted([...new Set(result.risks.map(({cause}) => cause))]), causes);
		t.is(fates && sorted(result.pods.map(({fate}) => fate)), fates);
		const counts = result.workloads.find(({workload}) => workload.endsWith('/web'));
		t.deepEqual(ready && [counts.minReady, counts.finalReady], ready);
		t.is(cluster.state.all('Pod'), before);
	});
}

test('a budget holds on to pods that are all unready', async (t) => {
	const cluster = await clusterOf(nodes('a b'), [web(2, apart), budget('web', {minAvailable: 1})], nodes('c'));
	const crashing = withPods(cluster, cluster.state.all('Pod'), {isReady: false, waitingReason: 'CrashLoopBackOff'});
	t.like(await forecast(crashing, [drain('a')]), {verdict: 'blocked', risks: [{cause: 'unready-pods'}]});
});

test('a workload whose other pod is still starting is not safe', async (t) => {
	const cluster = await clusterOf(nodes('a b'), web(2, apart), nodes('c'));
	const starting = withPods(cluster, cluster.state.podsOn('b'), {isReady: false, phase: 'Pending'});
	t.like(await forecast(starting, [drain('a')]), {verdict: 'degraded', workloads: [{minReady: 0, finalReady: 2}]});
});

test('draining the nodes of all replicas in turn is never safe without a budget', async (t) => {
	const cluster = await clusterOf(nodes('a b'), web(2, {...apart, terminationGracePeriodSeconds: 600}), nodes('c d'));
	const {verdict} = await forecast(cluster, [drain(['a', 'b'])]);
	t.not(verdict, 'safe');
	await act(cluster, apply(budget('web', {maxUnavailable: 1})));
	t.like(await forecast(cluster, [drain(['a', 'b'])]), {verdict: 'safe'});
});

test('replacements that compete for the last places are unknown', async (t) => {
	// The small pod prefers the empty node, which is the only one with room for the large one.
	const pair = (name, cpu) => deployment(name, {replicas: 2, cpu, ...antiAffinity(name)});
	const cluster = await clusterOf(
		nodes('a b'),
		[pair('large', 3), pair('small', 1)],
		[...nodes('c', {cpu: 3}), ...nodes('d', {cpu: 1})],
	);
	const result = await forecast(cluster, [drain('a')]);
	t.is(result.verdict, 'unknown');
	t.like(result.unknown, [
		{code: 'in-some-orders', facts: [{code: 'ends-short', facts: ['default/Deployment/large', 1, 2]}]},
	]);
});

test('a loop of evictions that never ends is unknown', async (t) => {
	const tolerations = [{key: 'k', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 5}];
	const cluster = await clusterOf(nodes('b'), web(2, {...apart, tolerations}), nodes('a'));
	t.like(await forecast(cluster, [taint('a', 'k=v:NoExecute')]), {verdict: 'unknown'});
});

test('budgets that could not be read make a drain unknown', async (t) => {
	const cluster = await clusterOf(nodes('a b'), web(2, apart), nodes('c'));
	cluster.state.gaps.set('PodDisruptionBudget', 'forbidden');
	t.like(await forecast(cluster, [drain('a')]), {verdict: 'unknown', risks: [{cause: 'incomplete-view'}]});
});

test('a stale cluster is not safe', async (t) => {
	const cluster = await clusterOf(nodes('a b'));
	Object.defineProperty(cluster, 'link', {value: {status: 'stale', since: 0, reason: 'connection reset'}});
	const {verdict, unknown} = await forecast(cluster, [drain('a')]);
	t.is(verdict, 'unknown');
	t.like(unknown, [{code: 'view-stale', facts: ['connection reset']}]);
});

test('an autoscaler is mentioned when room is missing, and changes no verdict', async (t) => {
	const cluster = await clusterOf(nodes('a b', {labels: {'karpenter.sh/nodepool': 'main'}}), web(2, {cpu: 3}));
	const {verdict, notes} = await forecast(cluster, [drain('a')]);
	t.is(verdict, 'degraded');
	t.like(notes, [{code: 'autoscaler-may-help'}]);
});

test('differences name only what contradicts the forecast', async (t) => {
	const watch = async (cluster) => {
		const timeline = new Timeline();
		cluster.subscribe((each) => timeline.apply(each, cluster.state));
		await act(cluster, drain('a'));
		return timeline;
	};

	const cluster = await clusterOf(nodes('a b'), web(2, apart), nodes('c'));
	const expected = await forecast(cluster, [drain('a')]);
	t.deepEqual(differences(expected, await watch(cluster.fork({})), {obstacles: []}), []);
	await act(cluster, {type: 'cordon', nodes: ['c']});
	const found = differences(expected, await watch(cluster), {obstacles: []});
	t.true(found.some(({code}) => code === 'differs-pending'));
});

test('a drain starts with the budget that has the longest queue', async (t) => {
	const short = ['one', 'two'].flatMap((name) => [deployment(name), budget(name, {maxUnavailable: 1})]);
	const long = [deployment('long', {replicas: 3}), budget('long', {maxUnavailable: 1})];
	const cluster = await clusterOf(nodes('a'), short, long, nodes('b'));
	const leavers = [];
	cluster.subscribe(({before, after}) => after?.deletesAt && !before.deletesAt && leavers.push(after.labels.app));
	await act(cluster, drain('a'));
	t.deepEqual(leavers, ['long', 'one', 'two', 'long', 'long']);
});

for (const whenScaled of ['Delete', 'Retain']) {
	test(`fewer replicas, however asked for, under whenScaled: ${whenScaled}`, async (t) => {
		const spec = {
			volumeClaimTemplates: [{metadata: {name: 'data'}}],
			persistentVolumeClaimRetentionPolicy: {whenScaled},
		};
		const volumes = [0, 1, 2].flatMap((index) => volumeOn(`data-db-${index}`, hostLabel, 'a'));
		const cluster = await clusterOf(nodes('a'), volumes, statefulSet('db', {replicas: 1, spec}));
		const workload = 'default/StatefulSet/db';
		const run = newRun('test', cluster.now());
		await perform({type: 'scale', workload, replicas: 3}, {cluster, run});
		await cluster.settle();
		const lost = [['degraded', 'deleted-claims', workload, ['default/data-db-1', 'default/data-db-2']]];
		for (const action of [
			{type: 'scale', workload, replicas: 1},
			apply(statefulSet('db', {replicas: 1, spec})),
			{type: 'patch', target: {kind: 'StatefulSet', namespace: 'default', name: 'db'}, patch: {spec: {replicas: 1}}},
			{type: 'undo', runs: [run.id]},
		]) {
			const {risks} = await forecast(cluster, [action]);
			t.deepEqual(
				risks.map((risk) => [risk.verdict, risk.cause, risk.workload, ...risk.text.facts]),
				whenScaled === 'Delete' ? lost : [],
			);
		}
	});
}
