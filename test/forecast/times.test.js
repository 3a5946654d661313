import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {say} from '../../source/words/say.ts';
import {ClusterState} from '../../source/state/state.ts';
import {recordsOf} from '../../source/files/snapshot.ts';
import {antiAffinity, budget, deployment} from '../support/manifests.js';
import {act, apply, clusterOf, drain, nodes} from './_cluster.js';

const web = (replicas, options) => deployment('web', {replicas, ...options});
const container = (fields) => ({containers: [{name: 'main', image: 'app', ...fields}]});
const probed = (initialDelaySeconds) => container({readinessProbe: {initialDelaySeconds, tcpSocket: {port: 80}}});
const sleeping = (seconds, terminationGracePeriodSeconds) => ({
	...container({lifecycle: {preStop: {sleep: {seconds}}}}),
	terminationGracePeriodSeconds,
});
const oneByOne = budget('web', {maxUnavailable: 1});
const apart = antiAffinity('web');
const hour = 3_600_000;

/** A cluster as a live one is first seen: only its records, with those of one kind edited. */
function seen(cluster, kind = 'Pod', edit = () => ({})) {
	const state = new ClusterState();
	let index = 0;
	for (const record of recordsOf(cluster.state)) {
		state.put(record.kind === kind ? {...record, ...edit(record, index++)} : record);
	}

	return new SimulatedCluster(state, {identity: cluster.identity, now: cluster.now(), pace: 'instant'});
}

/** The fields of a pod that was placed a day ago, and last turned ready so many seconds later. */
function readyAfter(cluster, seconds) {
	const scheduledAt = cluster.now() - 24 * hour;
	return {createdAt: scheduledAt - hour, scheduledAt, readinessChangedAt: scheduledAt + seconds * 1000};
}

const crowded = (replicas, options) => clusterOf(nodes('a'), [web(replicas, options), oneByOne], nodes('b'));

for (const [title, samples, seconds] of [
	['pods that agree', [20, 20, 20], 60],
	['timestamps that were rounded', [4, 5, 5], 14],
	['all but a pod that flapped', [20, 20, 300], 60],
	['the one pod that did not flap', [20, 7200, 7200], 60],
	['pods that are all slow', [1200, 1200, 1200], 3600],
	['the default if all flapped', [7200, 7200, 7200], 9],
]) {
	test(`a start time goes by ${title}`, async (t) => {
		const cluster = await crowded(3);
		const live = seen(cluster, 'Pod', (_, index) => readyAfter(cluster, samples[index]));
		t.like(await forecast(live, [drain('a')]), {verdict: 'safe', seconds});
	});
}

test('pods that restarted say nothing, and the typical workload speaks for them', async (t) => {
	const cluster = await clusterOf(nodes('a'), [web(2), oneByOne], nodes('b'), deployment('other'));
	const live = seen(cluster, 'Pod', ({labels}) =>
		labels.app === 'web' ? {...readyAfter(cluster, 200), restarts: 1} : readyAfter(cluster, 11),
	);
	t.like(await forecast(live, [drain('a')]), {seconds: 22});
});

test('a forecast gives the time at zero, and where its times come from', async (t) => {
	const cluster = await clusterOf(nodes('a'), web(1, sleeping(15, 30)), nodes('b'));
	const live = seen(cluster, 'Pod', () => readyAfter(cluster, 40));
	const {workloads, times} = await forecast(live, [drain('a')]);
	t.like(workloads, [{minReady: 0, secondsAtZero: 40}]);
	t.regex(times.map((each) => say(each)).join(' '), /web: 40s, going by its pods.*sleeps for 15s/v);
	t.like(await forecast(live, [drain(['b', 'a'])]), {workloads: [{finalReady: 0, secondsAtZero: undefined}]});
});

test('only the pods that an action may move have their references looked up', async (t) => {
	const cluster = await clusterOf(nodes('a b'), web(2, apart));
	const asked = [];
	cluster.lookUpReferences = async (pods) => {
		asked.push(pods.map(({node}) => node).toSorted());
	};

	await forecast(cluster, [drain('a')]);
	await plan(cluster);
	t.deepEqual(asked, [['a'], ['a', 'b']]);
});

test('a plan goes by the first pods even once it has replaced them', async (t) => {
	const cluster = await crowded(2);
	const live = seen(cluster, 'Pod', () => readyAfter(cluster, 20));
	t.like(await plan(live), {waves: [['a'], ['b']], seconds: 80});
});

for (const [title, options, timeout, verdict, seconds] of [
	['a sleep outlasts it', sleeping(120, 180), 30, 'blocked'],
	['only the grace period might outlast it', sleeping(120, 180), 150, 'unknown', 125],
	['the grace period is well within it', sleeping(120, 180), 300, 'safe', 125],
	['the grace period cuts a sleep short', sleeping(120, 10), 30, 'safe', 13],
	['the delay of a probe outlasts it', probed(90), 60, 'blocked'],
	['a slow start might outlast it', {...probed(90), terminationGracePeriodSeconds: 1}, 100, 'unknown', 186],
	['the delay of a probe is well within it', probed(90), 300, 'safe', 186],
]) {
	test(`a drain with a timeout is ${verdict} if ${title}`, async (t) => {
		const result = await forecast(await crowded(2, options), [drain('a', {timeout: timeout * 1000})]);
		t.like(result, {verdict, ...(seconds && {seconds})});
		t.true(result.risks.every(({cause}) => cause === 'timeout'));
	});
}

test('--grace-period bounds a sleep', async (t) => {
	const cluster = await crowded(2, sleeping(120, 180));
	t.like(await forecast(cluster, [drain('a', {timeout: 30_000, gracePeriodSeconds: 5})]), {verdict: 'safe'});
});

/** Node c was given its NoExecute taint a minute ago, so its pods have four minutes left. */
async function withDeadNode(...stages) {
	const cluster = await clusterOf(...stages);
	await cluster.setPower('c', false);
	await cluster.until(() => false, {deadline: cluster.now() + 110_000});
	return seen(cluster);
}

test('a drain waits for the pods of a dead node to be replaced', async (t) => {
	const cluster = await withDeadNode(nodes('a b c'), [web(3, apart), oneByOne], nodes('d e'));
	t.like(await forecast(cluster, [drain('a', {timeout: 60_000})]), {verdict: 'blocked', risks: [{cause: 'timeout'}]});
	const patient = await forecast(cluster, [drain('a')]);
	t.like(patient, {verdict: 'safe', seconds: 246, workloads: [{initialReady: 2, minReady: 2, finalReady: 3}]});
	t.is(patient.pods.map(({from}) => from).join(' '), 'a');
});

test('a drain takes the last ready pod while the other is on a dead node', async (t) => {
	const cluster = await withDeadNode(nodes('a c'), web(2, apart), nodes('d e'));
	t.like(await forecast(cluster, [drain('a')]), {verdict: 'degraded', workloads: [{minReady: 0}]});
});

test('what a dead node loses is not blamed on a drain, nor counted in its time', async (t) => {
	const scratch = {volumes: [{name: 'scratch', emptyDir: {}}]};
	const doomed = [deployment('cache', scratch), deployment('large', {cpu: 3})];
	const small = {cpu: 1};
	const cluster = await withDeadNode(nodes('c'), doomed, nodes('a b', small), web(2, apart), nodes('d', small));
	const {verdict, seconds, pods, workloads} = await forecast(cluster, [drain('a')]);
	t.deepEqual([verdict, pods.length, workloads.length], ['safe', 1, 1]);
	t.is(seconds, 3);
});

test('taking the room that the pods of a dead node need is harm', async (t) => {
	const cluster = await withDeadNode(nodes('c'), web(1), nodes('a'));
	t.like(await forecast(cluster, [drain('a')]), {verdict: 'degraded', risks: [{text: {code: 'recovery-stopped'}}]});
});

test('a pod that was starting, and whose replacement has no place, is missed', async (t) => {
	const cluster = seen(await clusterOf(nodes('a'), web(1)), 'Pod', () => ({isReady: false, phase: 'Pending'}));
	t.like(await forecast(cluster, [drain('a')]), {verdict: 'degraded'});
});

test('a drain waits for a pod that is inside the delay of its probe', async (t) => {
	const cluster = await clusterOf(nodes('a b'), [web(2, {...apart, ...probed(600)}), oneByOne], nodes('c'));
	const startedAgo = (seconds) =>
		seen(cluster, 'Pod', ({node}) => node === 'b' && {isReady: false, startedAt: cluster.now() - seconds * 1000});
	t.like(await forecast(startedAgo(400), [drain('a')]), {verdict: 'safe', seconds: 203 + 603});
	t.like(await forecast(startedAgo(3600), [drain('a')]), {verdict: 'blocked', risks: [{cause: 'unready-pods'}]});
});

test('a pod that has outlasted its sleep is taken to use its whole grace period', async (t) => {
	const cluster = await clusterOf(nodes('a'), web(1, sleeping(5, 600)), nodes('b'));
	const leaving = seen(cluster, 'Pod', () => ({deletesAt: cluster.now() + 400_000}));
	t.like(await forecast(leaving, [drain('a')]), {seconds: 400});
});

test('a node that was just uncordoned takes pods, though its taint is still there', async (t) => {
	const cluster = await clusterOf(nodes('a'), web(1), nodes('b'));
	await act(cluster, {type: 'cordon', nodes: ['b']}, apply(oneByOne));
	const uncordoned = seen(cluster, 'Node', () => ({isCordoned: false}));
	t.like(await forecast(uncordoned, [drain('a')]), {pods: [{fate: 'moved', to: 'b'}]});
});
