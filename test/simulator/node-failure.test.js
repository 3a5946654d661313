import test from 'ava';
import {daemonSet, deployment, hostLabel, node, pod, statefulSet} from '../support/manifests.js';
import {captured, follow, latest, patchNode, podsOf, readyOf, simulate} from '../support/simulated.js';

const zone = (name, count) => Array.from({length: count}, (_, index) => node(`${name}-${index}`, {zone: name}));
const isEvicting = (record) => record?.taints?.some(({effect}) => effect === 'NoExecute');

async function switchOff(cluster, names) {
	for (const name of names) {
		await cluster.setPower(name, false);
	}

	await cluster.settle();
}

async function withDeadDatabase() {
	const cluster = await simulate([statefulSet('db')]);
	const [{node: name, uid}] = podsOf(cluster, 'db');
	await switchOff(cluster, [name]);
	return {cluster, name, uid};
}

test('a dead node is noticed after 50 s, and its pods are replaced 300 s later', async (t) => {
	const cluster = await simulate([deployment('web'), daemonSet('agent')]);
	const [old] = podsOf(cluster, 'web');
	const began = cluster.now();
	const changes = follow(cluster);
	await switchOff(cluster, [old.node]);
	const secondsUntil = (predicate) => (changes.find(({after}) => after && predicate(after)).at - began) / 1000;

	t.is(
		secondsUntil(({ready}) => ready === 'Unknown'),
		50,
	);
	t.is(
		secondsUntil(({uid, isReady}) => uid === old.uid && !isReady),
		50,
	);
	t.is(
		secondsUntil(({deletesAt}) => deletesAt),
		350,
	);
	t.deepEqual(
		cluster.state.get('Node', old.node).taints.map(({key, effect}) => `${key}:${effect}`),
		['node.kubernetes.io/unreachable:NoSchedule', 'node.kubernetes.io/unreachable:NoExecute'],
	);
	t.truthy(latest(cluster, old).deletesAt);
	t.is(readyOf(cluster, 'web').length, 1);
	t.true(podsOf(cluster, 'agent').every(({deletesAt}) => !deletesAt));
});

test('a node that returns in time keeps its pods, under a new boot ID', async (t) => {
	const cluster = await simulate([deployment('web')]);
	const [{node: name, uid}] = podsOf(cluster, 'web');
	const {bootId} = cluster.state.get('Node', name);
	await cluster.setPower(name, false);
	await cluster.until(() => isEvicting(cluster.state.get('Node', name)));
	await cluster.setPower(name, true);
	await cluster.settle();
	t.like(podsOf(cluster, 'web'), [{uid, isReady: true, deletesAt: undefined}]);
	t.deepEqual(cluster.state.get('Node', name).taints, []);
	t.not(cluster.state.get('Node', name).bootId, bootId);
});

const outOfService = {key: 'node.kubernetes.io/out-of-service', effect: 'NoExecute'};

for (const [title, free] of [
	['the node returns', (cluster, name) => cluster.setPower(name, true)],
	['the node is deleted', (cluster, name) => cluster.delete({kind: 'Node', name})],
	[
		'the node is declared out of service',
		(cluster, name) => patchNode(cluster, name, {spec: {taints: [outOfService]}}),
	],
]) {
	test(`a StatefulSet's pod is stuck on a dead node until ${title}`, async (t) => {
		const {cluster, name, uid} = await withDeadDatabase();
		t.like(podsOf(cluster, 'db'), [{uid, isReady: false}]);
		await free(cluster, name);
		await cluster.settle();
		t.is(readyOf(cluster, 'db').length, 1);
		t.not(readyOf(cluster, 'db')[0].uid, uid);
	});
}

test('a node that was dead when it was copied stays dead', async (t) => {
	const {cluster: original} = await withDeadDatabase();
	const cluster = captured(original);
	const changes = follow(cluster);
	await cluster.settle();
	t.deepEqual(changes, []);
});

test('a copy counts a toleration from when the taint was added', async (t) => {
	const original = await simulate([pod('web', {nodeSelector: {[hostLabel]: 'node-a'}})]);
	await original.setPower('node-a', false);
	await original.until(() => isEvicting(original.state.get('Node', 'node-a')));
	const cluster = captured(original, undefined, {later: 200_000});
	await cluster.until(() => podsOf(cluster, 'web')[0].deletesAt);
	t.is(cluster.now() - original.now(), 300_000);
});

for (const [title, zones, dead, expected] of [
	['a few nodes are tainted 10 s apart', {a: 6, b: 1}, 3, [50, 60, 70]],
	['a whole zone is tainted 10 s apart', {a: 3, b: 1}, 3, [50, 60, 70]],
	['most of a small zone is left alone', {a: 4, b: 1}, 3, []],
	[
		'most of a large zone is tainted 100 s apart',
		{a: 51, b: 1},
		30,
		Array.from({length: 30}, (_, index) => 50 + index * 100),
	],
	['nothing is tainted when every zone is down', {a: 2, b: 1}, 3, []],
]) {
	test(title, async (t) => {
		const nodes = Object.entries(zones).flatMap(([name, count]) => zone(name, count));
		const cluster = await simulate(nodes);
		const began = cluster.now();
		const changes = follow(cluster);
		await switchOff(
			cluster,
			nodes.slice(0, dead).map(({metadata}) => metadata.name),
		);
		const tainted = changes.filter(({before, after}) => isEvicting(after) && !isEvicting(before));
		t.deepEqual(
			tainted.map(({at}) => (at - began) / 1000),
			expected,
		);
	});
}
