import {patiently} from '../support/guests/index.js';
import {startBalancer, webServer} from '../support/guests/web.js';
import {budget} from '../support/manifests.js';
import {guestTest, json, preferably, start} from './support.js';

/** Drains the node that has every replica, and resolves to what the probe saw. */
async function probeDrain(t, cluster, replicas, ...others) {
	await cluster.apply(others);
	await start(cluster, webServer('web', {replicas, ...preferably('node-a')}));
	const {url, troubles, close} = await startBalancer(cluster, 'web');
	t.teardown(close);
	const servers = new Set();
	const ask = async () => {
		const reply = await fetch(url);
		return reply.ok && servers.add(await reply.text()).size === replicas;
	};

	await cluster.waitFor(ask, 'an answer from each pod', patiently);
	const drain = await json(cluster, 'drain', 'node-a', '--yes', '--probe', url);
	t.like(drain, {result: 'drained', probes: [{url}]}, drain.log);
	t.is(drain.evicted.length, replicas);
	t.log(JSON.stringify(drain.probes));
	return {troubles, verdict: drain.forecast.verdict, ...drain.probes[0]};
}

guestTest('a drain of the only replica leaves a gap, as forecast', async (t, cluster) => {
	const {verdict, requests, failures, secondsDown} = await probeDrain(t, cluster, 1);
	t.is(verdict, 'degraded');
	t.true(failures > 0 && failures < requests);
	t.true(secondsDown > 0);
});

guestTest('a drain of two replicas under a budget leaves none', async (t, cluster) => {
	const probe = await probeDrain(t, cluster, 2, budget('web', {maxUnavailable: 1}));
	t.like(probe, {verdict: 'safe', failures: 0, secondsDown: 0}, probe.troubles.join('\n'));
	t.true(probe.requests >= 10);
});
