import {patiently} from '../support/guests/index.js';
import {budget, deployment} from '../support/manifests.js';
import {isReady} from '../support/control-plane/index.js';
import {guestTest, json, parallelTest, preferably, start} from './support.js';

async function bootIds(cluster) {
	const all = await cluster.list('Node');
	return all.map(({status}) => status.nodeInfo.bootID);
}

guestTest('a roll reboots its nodes, and only those', async (t, cluster) => {
	await cluster.apply(budget('web', {minAvailable: 1}));
	await start(cluster, deployment('web', {replicas: 2}));
	const [before, marks] = [await bootIds(cluster), await cluster.fingerprint()];
	const command = ['--exec', cluster.rebootCommand, '--wait-reboot'];
	const roll = await json(cluster, 'plan', 'node-a', 'node-b', '--run', '--yes', ...command);
	const done = {stage: 'done', isCordoned: false};
	t.like(roll, {code: 0, result: 'completed', nodes: [done, done]}, roll.log);
	const after = await bootIds(cluster);
	t.deepEqual(
		after.map((id) => before.includes(id)),
		[false, false, true],
	);
	const pods = await cluster.list('Pod');
	t.is(pods.filter((pod) => isReady(pod)).length, 2);
	t.deepEqual(await cluster.fingerprint(), marks);
});

parallelTest('a killed node’s pod is replaced when it was forecast to be', async (t, cluster) => {
	const tolerations = [
		{key: 'node.kubernetes.io/unreachable', effect: 'NoExecute', operator: 'Exists', tolerationSeconds: 5},
	];
	await start(cluster, deployment('web', {tolerations, ...preferably('node-c')}));
	const forecast = await json(cluster, 'forecast', 'outage', 'node-c');
	t.like(forecast, {verdict: 'degraded', pods: [{fate: 'moved'}], workloads: [{minReady: 0, finalReady: 1}]});

	await cluster.kill('node-c');
	const killedAt = performance.now();
	await cluster.waitForPods(1, {labelSelector: 'app=web', fieldSelector: 'spec.nodeName!=node-c'}, patiently);
	const took = (performance.now() - killedAt) / 1000;
	t.log(`Forecast ${forecast.seconds} s, took ${took.toFixed(1)} s`);
	// The last heartbeat was up to 10 s before the kill, and the controller looks every 5 s, twice.
	t.true(Math.abs(forecast.seconds - took) <= 15);

	const drain = await json(cluster, 'drain', 'node-c', '--yes', '--timeout', '1s');
	t.like(drain, {result: 'blocked', evicted: [], remaining: [{cause: 'terminating'}]}, drain.log);
	t.regex(drain.log, /node-c is down/v);
});
