import test from 'ava';
import {SimulatedCluster} from '../../source/simulator/index.ts';
import {playUpgrade} from '../../source/upgrade/play.ts';
import {poolsToUpgrade} from '../../source/upgrade/pools.ts';
import {rollsOf} from '../../source/upgrade/rolls.ts';
import {act, clusterOf, nodes} from '../forecast/_cluster.js';
import {antiAffinity, daemonSet, deployment, hostLabel, node, zoneLabel} from '../support/manifests.js';
import {causesOf, guarded, minutes, nodesOf, notesOf, platformNamed, shutBudget, stepsOf, upgrade} from './_upgrade.js';

async function play(cluster, name, settings, options) {
	const pools = await poolsToUpgrade(cluster.state, cluster.state.nodes(), platformNamed(name));
	return playUpgrade(cluster, rollsOf(cluster.state, pools, settings), options);
}

const sizesOf = (forecast) => stepsOf(forecast, 'drain').map((step) => step.nodes.length);
const member = (name) =>
	node(name, {
		labels: {'node-role.kubernetes.io/control-plane': ''},
		taints: ['node-role.kubernetes.io/control-plane:NoSchedule'],
	});

test('a new node is the old one again, with its agents and without its troubles', async (t) => {
	const old = node('gpu', {
		zone: 'b',
		cpu: 8,
		labels: {team: 'ml'},
		taints: ['gpu=yes:NoSchedule'],
		unschedulable: true,
	});
	const drivers = {
		apiVersion: 'storage.k8s.io/v1',
		kind: 'CSINode',
		metadata: {name: 'gpu'},
		spec: {drivers: [{name: 'disk', allocatable: {count: 3}}]},
	};
	const cluster = await clusterOf([old, drivers], [daemonSet('agent', {tolerations: [{operator: 'Exists'}]})]);
	await play(cluster, 'cluster-api');
	await cluster.settle();
	const [made, ...others] = cluster.state.nodes();
	t.deepEqual(others, []);
	t.like(made, {
		isCordoned: false,
		allocatable: {cpu: 8000},
		labels: {team: 'ml', [zoneLabel]: 'b', [hostLabel]: made.name},
	});
	t.deepEqual(
		made.taints.map(({key}) => key),
		['gpu'],
	);
	t.deepEqual(
		cluster.state.all('CSINode').map(({name}) => name),
		[made.name],
	);
	t.deepEqual(
		cluster.state.all('Pod').map((pod) => [pod.node, pod.isReady]),
		[[made.name, true]],
	);
});

test('a rebooted node keeps its name, loses the soft taint, and stays cordoned if it was', async (t) => {
	const cluster = await clusterOf([node('a1'), node('a2'), node('a3', {unschedulable: true})]);
	const boots = new Set(cluster.state.nodes().map(({bootId}) => bootId));
	await play(cluster, 'openshift', {maxUnavailable: 2});
	t.deepEqual(
		cluster.state
			.nodes()
			.map(({name, isCordoned, taints, bootId}) => [name, isCordoned, taints.length, boots.has(bootId)]),
		[
			['a1', false, 0, false],
			['a2', false, 0, false],
			['a3', true, 1, false],
		],
	);
});

test('surge and unavailable go together, as counts or shares, and set the time and the cost', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3 a4 a5 a6'));
	const timed = async (settings) => upgrade(cluster, 'aks', {nodeTime: 10 * minutes, ...settings});
	t.like(await timed({}), {seconds: 3600, extraNodes: 1});
	t.like(await timed({maxSurge: '50%'}), {seconds: 1200, extraNodes: 3});
	t.like(await timed({maxSurge: 0, maxUnavailable: 2}), {seconds: 1800, extraNodes: 0});
	t.like(await timed({maxSurge: 3, soak: 5 * minutes}), {seconds: 1800});
	const mixed = await timed({maxSurge: 1, maxUnavailable: 2});
	t.like(mixed, {seconds: 1200, extraNodes: 1});
	t.deepEqual([stepsOf(mixed, 'drain')[0].second, sizesOf(mixed)[0]], [0, 2]);
	await t.throwsAsync(timed({maxSurge: '0%', maxUnavailable: 0}), {code: 'upgrade-cannot-move'});
});

test('GKE finishes a zone before the next, and EKS cordons the whole pool first', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 b1 b2 b3'));
	t.deepEqual(sizesOf(await upgrade(cluster, 'gke', {maxSurge: 5})), [2, 3]);
	const eks = await upgrade(cluster, 'eks');
	t.deepEqual(
		eks.steps.slice(0, 4).map((step) => [step.what, step.nodes.length]),
		[
			['launch', 4],
			['join', 4],
			['cordon', 5],
			['drain', 1],
		],
	);
});

test('blue-green keeps every old node until the soak is over', async (t) => {
	const forecast = await upgrade(await clusterOf(nodes('a1 a2 a3'), guarded('web')), 'gke-blue-green', {
		soak: 20 * minutes,
	});
	const [[soak], [removal]] = [stepsOf(forecast, 'soak'), stepsOf(forecast, 'remove')];
	t.deepEqual([removal.second - soak.second, removal.nodes.length, forecast.extraNodes], [1200, 3, 3]);
});

test('the control plane goes first and one at a time, whatever the settings', async (t) => {
	const cluster = await clusterOf([...nodes('a1 a2'), member('m1'), member('m2'), member('m3')]);
	for (const name of ['kured', 'cluster-api']) {
		const forecast = await upgrade(cluster, name, {maxUnavailable: 3});
		t.deepEqual([forecast.verdict, sizesOf(forecast).slice(0, 3)], ['safe', [1, 1, 1]], `on ${name}`);
		t.regex(nodesOf(forecast, 'drain').join(''), /^(m\d){3}/);
	}

	await act(cluster, {type: 'outage', nodes: ['m3']});
	t.deepEqual(causesOf(await upgrade(cluster, 'talos')), ['control-plane']);
});

test('the API goes down with its only node, unless a new one comes first', async (t) => {
	const cluster = await clusterOf([...nodes('a1'), member('m1')]);
	t.deepEqual(causesOf(await upgrade(cluster, 'kured')), ['api-downtime']);
	t.deepEqual(causesOf(await upgrade(cluster, 'cluster-api')), []);
});

test('a dead node is replaced, left alone, or counted against the limit, as the platform has it', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3'), [deployment('web', {replicas: 6})]);
	await act(cluster, {type: 'outage', nodes: ['a3']});
	const replaced = await upgrade(cluster, 'cluster-api');
	t.deepEqual([replaced.verdict, nodesOf(replaced, 'remove').length], ['safe', 3]);
	t.true(notesOf(await upgrade(cluster, 'kured')).includes('dead-nodes-left'));
	t.like(await upgrade(cluster, 'openshift'), {verdict: 'blocked', stop: {node: 'a3'}});
});

test('each pool has its own platform, and pools go in turn or together as it says', async (t) => {
	const inPool = (name, label, pool) => node(name, {labels: {[label]: pool}});
	const [group, pool] = ['eks.amazonaws.com/nodegroup', 'karpenter.sh/nodepool'];
	const forecast = await upgrade(
		await clusterOf([
			inPool('e1', group, 'a'),
			inPool('e2', group, 'b'),
			inPool('k1', pool, 'c'),
			inPool('k2', pool, 'd'),
			inPool('k3', pool, 'd'),
			node('other'),
		]),
	);
	const startOf = (name) => forecast.steps.find((step) => step.pool === name).second;
	t.deepEqual(
		[forecast.platform, startOf('a') < startOf('b'), startOf('c') === startOf('d')],
		['karpenter', true, true],
	);
	t.true(notesOf(forecast).includes('nodes-of-no-platform'));
});

test('the suggestion is the soonest that is safe when it is played', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2 a3 a4 a5 a6'), [
		deployment('web', {replicas: 4, ...antiAffinity('web')}),
	]);
	const forecast = await upgrade(cluster, 'gke');
	const suggestion = await forecast.suggest();
	t.like(suggestion, {maxSurge: 3, maxUnavailable: 0, extraNodes: 3, isCurrent: false});
	t.regex(suggestion.commands[0], /--max-surge-upgrade=3/);
	t.like(await upgrade(cluster, 'gke', {maxSurge: 3}), {verdict: 'safe', seconds: suggestion.seconds});

	const rash = await upgrade(cluster, 'gke', {maxSurge: 6});
	t.is(rash.verdict, 'degraded');
	t.like(await rash.suggest(), {maxSurge: 3});
	const shut = await upgrade(await shutBudget(), 'gke');
	t.is(await shut.suggest(), undefined);
});

test('at a real pace it tells each step, and waits until the signal ends it', async (t) => {
	const cluster = SimulatedCluster.copyOf(await shutBudget(), {pace: 'real'});
	t.teardown(() => cluster.close());
	cluster.speed = 10_000;
	const controller = new AbortController();
	const told = [];
	function onStep({what}) {
		told.push(what);
		if (what === 'drain') {
			controller.abort(new Error('Enough'));
		}
	}

	await t.throwsAsync(play(cluster, 'cluster-api', {}, {signal: controller.signal, onStep}), {message: 'Enough'});
	t.deepEqual(told, ['taint', 'launch', 'join', 'cordon', 'drain']);
});
