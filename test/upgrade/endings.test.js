import test from 'ava';
import {closeCalls} from '../../source/upgrade/lateness.ts';
import {clusterOf, nodes, operated, volumeOn, withPods} from '../forecast/_cluster.js';
import {antiAffinity, budget, daemonSet, deployment, hostLabel, job, node, pod, spread} from '../support/manifests.js';
import {service, webhook} from '../support/webhooks.js';
import {
	causesOf,
	fullPool,
	guarded,
	minutes,
	nodesOf,
	notesOf,
	platformNamed,
	platformNames,
	shutBudget,
	stepsOf,
	upgrade,
} from './_upgrade.js';

const pinned = {annotations: {'karpenter.sh/do-not-disrupt': 'true'}};
const waitOf = (forecast, what) => stepsOf(forecast, what)[0].second - stepsOf(forecast, 'drain')[0].second;

for (const name of platformNames) {
	test(`${name} takes every node of a sound cluster safely`, async (t) => {
		const cluster = await clusterOf(nodes('a1 a2 b1 b2'), [daemonSet('agent'), ...guarded('web', spread('web'))]);
		const forecast = await upgrade(cluster, name);
		t.deepEqual([forecast.verdict, causesOf(forecast), forecast.platform], ['safe', [], name]);
		const last = platformNamed(name).method === 'replace' ? 'remove' : 'reboot';
		t.deepEqual(nodesOf(forecast, last).toSorted(), ['a1', 'a2', 'b1', 'b2']);
		t.deepEqual(
			forecast.pods.map(({fate}) => fate),
			['moved', 'moved', 'moved'],
		);
		const seconds = forecast.steps.map(({second}) => second);
		t.deepEqual(
			seconds,
			seconds.toSorted((a, b) => a - b),
		);
		t.true(forecast.seconds >= seconds.at(-1));
	});
}

for (const [name, wait] of [
	['eks', 900],
	['aks', 1800],
]) {
	test(`a shut budget fails ${name} at its timeout, on a node that is named`, async (t) => {
		const forecast = await upgrade(await shutBudget(), name);
		t.deepEqual([forecast.verdict, causesOf(forecast)], ['blocked', ['closed-budget']]);
		t.is(waitOf(forecast, 'fail'), wait);
		t.deepEqual(
			[forecast.stop.node, forecast.seconds],
			[nodesOf(forecast, 'drain')[0], stepsOf(forecast, 'fail')[0].second],
		);
		t.deepEqual(nodesOf(forecast, 'remove'), []);
	});
}

test('a shut budget is forced on GKE after an hour, node after node', async (t) => {
	const forecast = await upgrade(await shutBudget(), 'gke');
	t.deepEqual([forecast.verdict, causesOf(forecast)], ['degraded', ['closed-budget', 'broken-budget']]);
	t.is(waitOf(forecast, 'force'), 3600);
	t.is(nodesOf(forecast, 'force').length, 3);
	t.is(forecast.stop, undefined);
});

test('the other platforms wait for ever at a shut budget, or go on without it', async (t) => {
	const cluster = await shutBudget();
	const endings = {};
	for (const name of ['kured', 'karpenter', 'cluster-api', 'openshift', 'talos', 'gke-blue-green']) {
		const {verdict, stop} = await upgrade(cluster, name);
		endings[name] = `${verdict} ${stop?.ending}`;
	}

	t.deepEqual(endings, {
		kured: 'blocked stall',
		karpenter: 'blocked stall',
		'cluster-api': 'blocked stall',
		openshift: 'blocked stall',
		talos: 'degraded undefined',
		'gke-blue-green': 'degraded undefined',
	});
});

test('a timeout that is given replaces the default, and is no longer assumed', async (t) => {
	const cluster = await shutBudget();
	const forecast = await upgrade(cluster, 'eks', {timeout: 2 * minutes});
	t.is(waitOf(forecast, 'fail'), 120);
	t.deepEqual(forecast.rolls[0].assumed, ['maxSurge', 'maxUnavailable', 'nodeTime', 'soak']);
	const {verdict} = await upgrade(cluster, 'cluster-api', {timeout: 2 * minutes});
	t.is(verdict, 'degraded');
});

test('a platform that skips a node does the rest, and is still blocked', async (t) => {
	const cluster = await clusterOf(nodes('a1'), [deployment('web'), budget('web', {minAvailable: 1})], nodes('a2 a3'));
	const aks = platformNamed('aks');
	const forecast = await upgrade(cluster, {...aks, drain: {...aks.drain, onTimeout: 'skip'}});
	t.deepEqual(
		[forecast.verdict, nodesOf(forecast, 'skip'), nodesOf(forecast, 'remove')],
		['blocked', ['a1'], ['a2', 'a3']],
	);
});

test('a full pool blocks kured for ever, and is safe with a surge node', async (t) => {
	const cluster = await fullPool();
	const stuck = await upgrade(cluster, 'kured');
	t.deepEqual([stuck.verdict, stuck.stop.ending, stuck.risks[0].cause], ['blocked', 'stall', 'no-room']);
	t.like(await stuck.suggest(), {maxSurge: 1, maxUnavailable: 1, needsSpares: true, extraNodes: 1});

	const spared = await upgrade(cluster, 'kured', {maxSurge: 1});
	t.is(spared.verdict, 'safe');
	t.deepEqual(nodesOf(spared, 'remove'), nodesOf(spared, 'join'));
	for (const name of ['eks', 'gke', 'aks', 'karpenter', 'cluster-api']) {
		t.like(await upgrade(cluster, name), {verdict: 'safe'}, `on ${name}`);
	}

	t.like(await upgrade(cluster, 'aks', {maxSurge: 0, maxUnavailable: 1}), {verdict: 'blocked'});
});

test('what lies beyond a stop is told apart from it', async (t) => {
	const cluster = await clusterOf(nodes('a1'), [deployment('web'), budget('web', {minAvailable: 1})], nodes('a2'), [
		deployment('lone', {nodeSelector: {[hostLabel]: 'a2'}}),
	]);
	const forecast = await upgrade(cluster, 'eks');
	t.deepEqual(causesOf(forecast), ['closed-budget']);
	t.deepEqual(
		forecast.beyond.map(({cause}) => cause),
		['single-replica', 'placement-rules'],
	);
});

test('a platform does not wait for replacements, unless a budget makes it', async (t) => {
	const containers = [{name: 'main', image: 'slow', readinessProbe: {initialDelaySeconds: 400, tcpSocket: {port: 80}}}];
	const slow = deployment('web', {replicas: 2, containers, ...antiAffinity('web')});
	const bare = await clusterOf(nodes('a1 a2 a3'), [slow]);
	t.deepEqual(causesOf(await upgrade(bare, 'gke')), ['all-replicas']);
	t.like(await upgrade(bare, 'gke', {nodeTime: 10 * minutes}), {verdict: 'safe'});
	t.deepEqual(causesOf(await upgrade(bare, 'gke', {nodeTime: 403_000})), ['chance']);
	t.like(await upgrade(await clusterOf(nodes('a1 a2 a3'), [slow, budget('web', {maxUnavailable: 1})]), 'gke'), {
		verdict: 'safe',
	});
});

test('a random order is taken at its worst, however unlikely', async (t) => {
	const many = Array.from({length: 30}, (_, index) => `a${index}`).join(' ');
	const cluster = await clusterOf(nodes(many), [deployment('web', {replicas: 2, ...antiAffinity('web')})]);
	t.like(await upgrade(cluster, 'gke'), {verdict: 'safe'});
	const {verdict, orders, risks} = await upgrade(cluster, 'gke', {maxSurge: 2});
	t.deepEqual([verdict, risks[0].text.code], ['degraded', 'in-some-node-orders']);
	t.true(orders.alike < orders.tried);
	t.like(await upgrade(cluster, 'gke', {maxUnavailable: 1}), {verdict: 'degraded'});
});

test('a single replica that has to move twice is said to', async (t) => {
	const forecast = await upgrade(await clusterOf(nodes('a1'), [deployment('lone')], nodes('a2')), 'talos');
	t.deepEqual(causesOf(forecast), ['single-replica']);
	t.true(notesOf(forecast).includes('moved-again'));
});

test('a local volume is lost with a replaced machine, and waits for a rebooted one', async (t) => {
	const volumes = [{name: 'data', persistentVolumeClaim: {claimName: 'data'}}];
	const cluster = await clusterOf(nodes('a1 a2'), volumeOn('data', hostLabel, 'a1'), [deployment('db', {volumes})]);
	t.deepEqual(causesOf(await upgrade(cluster, 'gke')), ['host-data', 'single-replica', 'pinned-volume']);
	const rebooted = await upgrade(cluster, 'kured');
	t.deepEqual(causesOf(rebooted), ['single-replica']);
	t.true(notesOf(rebooted).includes('pods-await-place'));

	const unused = await clusterOf(nodes('a1 a2'), volumeOn('data', hostLabel, 'a1'));
	t.deepEqual(causesOf(await upgrade(unused, 'gke')), ['host-data']);
});

test('emptyDir data and bare pods are lost, unless the platform leaves the pod', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'), [
		pod('bare'),
		...guarded('web', {volumes: [{name: 'tmp', emptyDir: {}}]}),
	]);
	t.deepEqual(causesOf(await upgrade(cluster, 'eks')).toSorted(), ['local-data', 'no-controller']);
	const isExcused = ({cause}) => cause === 'local-data';
	t.deepEqual(causesOf(await upgrade(cluster, 'talos', {}, {isExcused})), ['single-replica']);
});

test('Karpenter passes over a pod that asks to stay, until a timeout lets it force it', async (t) => {
	const cluster = await clusterOf(nodes('a1'), guarded('web', {...pinned, replicas: 1}), nodes('a2 a3'));
	const forecast = await upgrade(cluster, 'karpenter');
	t.deepEqual([causesOf(forecast), forecast.stop.node], [['do-not-disrupt'], 'a1']);
	t.deepEqual(nodesOf(forecast, 'remove').toSorted(), ['a2', 'a3']);
	const forced = await upgrade(cluster, 'karpenter', {timeout: 10 * minutes});
	t.deepEqual([forced.verdict, forced.risks[0].cause], ['degraded', 'do-not-disrupt']);
	t.false(causesOf(await upgrade(cluster, 'eks')).includes('do-not-disrupt'));
});

test('Karpenter waits for a Job that asks to stay, and never takes a node that does', async (t) => {
	const waiting = await upgrade(await clusterOf(nodes('a1 a2'), [job('batch', pinned)]), 'karpenter');
	t.deepEqual([waiting.verdict, nodesOf(waiting, 'remove').length], ['safe', 2]);
	t.true(notesOf(waiting).includes('job-holds-node'));

	const held = await upgrade(await clusterOf([node('a1', pinned), node('a2')]), 'karpenter', {timeout: minutes});
	t.deepEqual([held.verdict, causesOf(held), held.stop.node], ['blocked', ['do-not-disrupt'], 'a1']);
});

test('a budget that an unknown operator may lift hides no block beyond it', async (t) => {
	const database = [operated('db-1', 'a1'), budget('db', {minAvailable: 1})];
	const shut = [deployment('web', {nodeSelector: {[hostLabel]: 'a2'}}), budget('web', {minAvailable: 1})];
	const forecast = await upgrade(await clusterOf(nodes('a1 a2'), database, shut), 'aks');
	t.deepEqual([forecast.verdict, forecast.stop.node], ['blocked', 'a2']);
	t.true(forecast.unknown.some(({code}) => code === 'operator-may-lift'));
});

test('a webhook that is down for a moment only delays the platform', async (t) => {
	const hook = [deployment('policy'), service('policy')];
	const cluster = await clusterOf(nodes('a1'), hook, nodes('a2'), [
		webhook('policy', {resources: ['nodes'], operations: ['CREATE', 'UPDATE', 'DELETE']}),
	]);
	const forecast = await upgrade(cluster, 'aks');
	t.deepEqual([forecast.verdict, nodesOf(forecast, 'remove')], ['degraded', ['a1', 'a2']]);
});

test('a pod whose grace period outlasts the timeout leaves the end in doubt', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'), guarded('web', {terminationGracePeriodSeconds: 1200}));
	t.like(await upgrade(cluster, 'eks'), {verdict: 'unknown'});
	t.like(await upgrade(cluster, 'aks'), {verdict: 'safe'});
});

test('an agent that already has no place is not blamed on the upgrade', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), [daemonSet('huge', {cpu: 64})]);
	t.like(await upgrade(cluster, 'gke'), {verdict: 'safe'});
});

test('pods that are failing under a budget hold the upgrade as they hold a drain', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'), guarded('web'));
	const failing = {isReady: false, restarts: 9, waitingReason: 'CrashLoopBackOff'};
	const forecast = await upgrade(withPods(cluster, cluster.state.all('Pod').slice(0, 1), failing), 'eks');
	t.deepEqual([forecast.verdict, forecast.risks[0].cause], ['blocked', 'unready-pods']);
});

test('a drain that only just makes its timeout is not called safe', async (t) => {
	const cluster = await clusterOf(
		nodes('a1'),
		guarded('web', {replicas: 9, terminationGracePeriodSeconds: 5}),
		nodes('a2'),
	);
	const roomy = await upgrade(cluster, 'aks');
	const [from, to] = roomy.batches[0].drain;
	const tight = await upgrade(cluster, 'aks', {timeout: (to - from + 6) * 1000});
	t.deepEqual([roomy.verdict, tight.verdict, causesOf(tight)], ['safe', 'unknown', ['timeout']]);
	const {timeout} = await tight.suggest();
	t.truthy(timeout);
});

test('force turns a failure into harm', async (t) => {
	const forecast = await upgrade(await shutBudget(), 'eks', {force: true});
	t.deepEqual([forecast.verdict, waitOf(forecast, 'force')], ['degraded', 900]);
});

test('a label that was set by hand may not outlive its machine', async (t) => {
	const pool = {'cloud.google.com/gke-nodepool': 'main'};
	const clusterWith = async (others) =>
		clusterOf(
			[node('a1', {labels: {...pool, disk: 'ssd'}}), node('a2', {labels: {...pool, ...others}})],
			guarded('web', {nodeSelector: {disk: 'ssd'}}),
		);
	const forecast = await upgrade(await clusterWith({}));
	t.deepEqual([forecast.verdict, forecast.risks[0].text.code], ['unknown', 'label-may-be-lost']);
	t.like(await upgrade(await clusterWith({disk: 'ssd'})), {verdict: 'safe'});
});

test('a drain may lose its turns at a budget to another that began later', (t) => {
	const [roll, budgets] = [{timeout: 100}, ['default/web']];
	const first = {roll, node: 'a1', from: 0, to: 50, budgets};
	const rival = {roll, node: 'a2', from: 40, to: 90, budgets};
	t.like(closeCalls({emptied: [first, rival]}), [{verdict: 'unknown', text: {facts: ['a1', 90, 100]}}]);
	t.deepEqual(closeCalls({emptied: [first, {...rival, budgets: ['default/other']}]}), []);
	t.deepEqual(closeCalls({emptied: [first, {...rival, from: 50}]}), []);
});

test('a stop that is only in doubt is skipped, and one that is certain ends the steps', async (t) => {
	const database = [
		operated('db-1', 'a1'),
		operated('db-2', 'a2'),
		budget('db', {minAvailable: 1, selector: {matchLabels: {role: 'primary'}}}),
	];
	database[0].metadata.labels.role = 'primary';
	const shut = [deployment('web', {nodeSelector: {[hostLabel]: 'a3'}}), budget('web', {minAvailable: 1})];
	const cluster = await clusterOf(nodes('a1 a2 a3 a4'), database, shut);
	const forecast = await upgrade(cluster, {...platformNamed('eks'), order: 'name'});
	t.deepEqual([forecast.verdict, nodesOf(forecast, 'skip')], ['blocked', ['a1']]);
	t.like(forecast.steps.at(-1), {what: 'fail', nodes: ['a3'], second: forecast.seconds});
});

test('a pod that tolerates the cordon may fail a platform that wants its nodes empty', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'), guarded('web', {tolerations: [{operator: 'Exists'}]}));
	t.true(causesOf(await upgrade(cluster, 'eks')).includes('returns-to-node'));
	t.false(causesOf(await upgrade(cluster, 'gke')).includes('returns-to-node'));
});

test('a NodePool with no room for one more node may stall', async (t) => {
	const pool = nodes('a1 a2 a3', {labels: {'karpenter.sh/nodepool': 'spot'}});
	for (const [cpu, causes] of [
		['15', ['no-room']],
		['16', []],
	]) {
		const limited = {
			apiVersion: 'karpenter.sh/v1',
			kind: 'NodePool',
			metadata: {name: 'spot'},
			spec: {limits: {cpu}},
		};
		t.deepEqual(causesOf(await upgrade(await clusterOf([...pool, limited], guarded('web')))), causes);
	}
});
