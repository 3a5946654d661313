import {setImmediate} from 'node:timers/promises';
import test from 'ava';
import {StalledError} from '../../source/cluster/cluster.ts';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {deployment, hostLabel, pod} from '../support/manifests.js';
import {podsOf, readyOf, running, setTaints, simulate} from '../support/simulated.js';

const hour = 3_600_000;
const never = () => false;

async function atRealPace(t) {
	const cluster = SimulatedCluster.copyOf(await simulate(), {pace: 'real'});
	t.teardown(() => cluster.close());
	return cluster;
}

test('the clock stands still until something waits', async (t) => {
	const cluster = await simulate();
	const before = cluster.now();
	await cluster.create(pod('web'));
	await setImmediate();
	await setImmediate();
	t.is(podsOf(cluster, 'web')[0].node, undefined);
	await running(cluster, 'web', 1);
	t.is(cluster.now(), before + 3000);
});

test('a task that was woken runs before the clock moves on', async (t) => {
	const cluster = await simulate();
	const before = cluster.now();
	const late = cluster.until(never, {deadline: before + hour});
	await cluster.until(never, {deadline: before + 1000});
	for (const name of ['one', 'two', 'three']) {
		await cluster.create(pod(name));
	}

	t.is(cluster.now(), before + 1000);
	await late;
	t.is(cluster.now(), before + hour);
});

test('a wait that nothing can end stalls, even if it retries', async (t) => {
	const cluster = await simulate();
	await t.throwsAsync(cluster.until(never), {instanceOf: StalledError});
	await t.throwsAsync(cluster.until(never, {deadline: cluster.now() + 5000, isPeriodic: true}), {
		instanceOf: StalledError,
	});
});

test('a periodic wait expires while there is something else to wait for', async (t) => {
	const cluster = await simulate();
	await cluster.create(pod('web'));
	t.is(await cluster.until(never, {deadline: cluster.now() + 1000, isPeriodic: true}), undefined);
	t.deepEqual(readyOf(cluster, 'web'), []);
});

test('settling ends before an endless wait stalls, and can be aborted', async (t) => {
	const cluster = await simulate();
	const controller = new AbortController();
	const endless = cluster.until(never, {signal: controller.signal});
	t.is(await cluster.settle(), 'quiet');
	const settling = cluster.settle({signal: controller.signal});
	controller.abort(new Error('enough'));
	await Promise.all([endless, settling].map((promise) => t.throwsAsync(promise, {message: 'enough'})));
});

for (const [title, options] of [
	[
		'keeps returning to a tainted node',
		{nodeSelector: {[hostLabel]: 'node-a'}, tolerations: [{key: 'fire', effect: 'NoExecute', tolerationSeconds: 60}]},
	],
	['is bound to a node that evicts it at once', {nodeName: 'node-a'}],
]) {
	test(`a pod that ${title} ends as capped`, async (t) => {
		const cluster = await simulate([deployment('web', options)]);
		await setTaints(cluster, 'node-a', 'fire:NoExecute');
		await t.throwsAsync(cluster.until(never), {instanceOf: StalledError});
		t.is(await cluster.settle(), 'capped');
		await setTaints(cluster, 'node-a');
		t.is(await cluster.settle(), 'quiet');
	});
}

test('a pause holds the instant clock', async (t) => {
	const cluster = await simulate();
	const before = cluster.now();
	cluster.isPaused = true;
	await cluster.create(pod('web'));
	const ready = running(cluster, 'web', 1);
	await cluster.until(() => podsOf(cluster, 'web')[0].node);
	await setImmediate();
	t.is(cluster.now(), before);
	cluster.isPaused = false;
	await ready;
});

test('at the real pace, time passes at the chosen speed', async (t) => {
	const cluster = await atRealPace(t);
	cluster.speed = 60;
	const began = performance.now();
	await cluster.create(pod('web'));
	await cluster.until(() => readyOf(cluster, 'web').length > 0);
	t.true(performance.now() - began >= 3000 / 60 - 1);
});

test('at the real pace, a wait can be skipped, even while paused', async (t) => {
	const cluster = await atRealPace(t);
	cluster.isPaused = true;
	const deadline = cluster.now() + hour;
	const waiting = cluster.until(never, {deadline});
	await setImmediate();
	t.is(cluster.now(), deadline - hour);
	cluster.skipWait();
	await waiting;
	t.is(cluster.now(), deadline);
});
