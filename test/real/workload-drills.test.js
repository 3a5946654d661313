import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {budget, deployment, hostLabel, node, priorityClass, spread, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const even = (name) => spread(name, hostLabel, 'ScheduleAnyway');
const nodes = [node('a-1', {zone: 'a'}), node('a-2', {zone: 'a'}), node('b-1', {zone: 'b'})];

async function run({env}, name, workload, ...flags) {
	const words = ['run', name, '--set', `workload=default/${workload}`, '--yes', '-o', 'json', ...flags];
	const {code, stdout, stderr} = await kubedrill(words, {env});
	return {code, stderr, ...JSON.parse(stdout).runs[0]};
}

async function podsOf(cluster, labelSelector) {
	const pods = await cluster.list('Pod', {labelSelector});
	return pods.map(({metadata}) => [metadata.uid, metadata.deletionTimestamp]);
}

realTest('each drill hits its workload alone, and leaves nothing', {nodes}, async (t, cluster) => {
	await cluster.apply(
		priorityClass('spare', -100),
		deployment('web', {replicas: 3, ...even('web')}),
		budget('web', {maxUnavailable: 1}),
		statefulSet('db', {replicas: 3, ...even('db')}),
		deployment('other', {replicas: 6, priorityClassName: 'spare', ...even('other')}),
	);
	await cluster.waitForPods(12);
	const before = [await cluster.fingerprint(), await podsOf(cluster, 'app=other')];
	for (const [name, workload, lowest] of [
		['lose-a-zone', 'web', 1],
		['lose-a-node', 'db', 2],
		['be-preempted', 'web', 2],
		['be-drained', 'web', 2],
		['lose-a-pod', 'db', 2],
	]) {
		const {code, stderr, thresholds, leftovers} = await run(cluster, name, workload);
		t.deepEqual([code, leftovers], [0, []], stderr);
		t.like(thresholds, [{measured: lowest, forecast: lowest}, {result: 'passed'}], name);
		if (name === 'lose-a-zone') {
			const pods = await cluster.waitForPods(3, {labelSelector: 'app=web'});
			t.true(pods.every(({spec}) => spec.nodeName === 'b-1'));
		}
	}

	await cluster.waitFor(async () => {
		const nodes = await cluster.list('Node');
		return nodes.every(({spec}) => !spec.taints?.length);
	});
	t.deepEqual([await cluster.fingerprint(), await podsOf(cluster, 'app=other')], before);
});

realTest('a drill that would preempt a bystander, or cause an outage, changes nothing', async (t, cluster) => {
	await cluster.apply(
		priorityClass('spare', -100),
		deployment('web', {replicas: 2, cpu: '3'}),
		deployment('solo'),
		deployment('guarded', {replicas: 2}),
		budget('guarded', {minAvailable: 2}),
	);
	await cluster.waitForPods(5);
	await cluster.apply(deployment('other', {cpu: '3', priorityClassName: 'spare'}));
	await cluster.waitForPods(6);
	const before = [await cluster.fingerprint(), await podsOf(cluster)];
	for (const [name, workload, reason, ...flags] of [
		['lose-a-node', 'web', /would also hit default\/other-/v, '--accept-hazards'],
		['lose-a-pod', 'solo', /plain yes.*single replica/v],
		['lose-a-pod', 'guarded', /plain yes.*allows no disruption/v],
	]) {
		const outcome = await run(cluster, name, workload, ...flags);
		t.like(outcome, {code: 1, result: 'refused'});
		t.regex(outcome.reason, reason);
	}

	t.deepEqual([await cluster.fingerprint(), await podsOf(cluster)], before);
});

realTest('a missed threshold opens the nodes again, and so does Ctrl-C', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 3, cpu: '3'}));
	await cluster.waitForPods(3);
	const before = await cluster.fingerprint();
	const late = await run(cluster, 'lose-a-node', 'web', '--set', 'maxRecovery=1s');
	t.like(late, {code: 1, result: 'failed', thresholds: [{result: 'passed'}, {measured: null, result: 'failed'}]});
	t.regex(late.reason, /did not recover within maxRecovery 1s.*Pending/v);
	const child = spawnKubedrill(['run', 'lose-a-zone', '--set', 'workload=default/web', '--yes'], {env: cluster.env});
	await child.waitFor(/Wait for it to recover/v);
	child.kill('SIGINT');
	t.like(await child.exit, {code: 130});
	await cluster.waitForPods(3);
	t.deepEqual(await cluster.fingerprint(), before);
});
