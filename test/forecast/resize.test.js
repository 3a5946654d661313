import test from 'ava';
import {forecastResize} from '../../source/capacity/resize.ts';
import {parseCount, parseSize} from '../../source/capacity/size.ts';
import {smallestOf} from '../../source/capacity/smallest.ts';
import {antiAffinity, budget, daemonSet, deployment, node, spread, statefulSet} from '../support/manifests.js';
import {clusterOf, nodes} from './_cluster.js';

const nine = 'a1 a2 a3 b1 b2 b3 c1 c2 c3';
const web = (options) => [deployment('web', {replicas: 12, cpu: 1, ...options}), budget('web', {maxUnavailable: 1})];

const autoscaler = (name, maxReplicas) => ({
	apiVersion: 'autoscaling/v2',
	kind: 'HorizontalPodAutoscaler',
	metadata: {name, namespace: 'default'},
	spec: {scaleTargetRef: {apiVersion: 'apps/v1', kind: 'Deployment', name}, maxReplicas},
});

const resize = async (cluster, count, size, names = cluster.state.nodes().map(({name}) => name)) =>
	forecastResize(cluster, {nodes: names, count, size: parseSize(size ?? {})});

const causesOf = ({forecast}) => forecast.risks.map(({cause}) => cause);

test('a smaller pool keeps its zones level, and says what each has to spare', async (t) => {
	const result = await resize(await clusterOf(nodes(nine), web()), 6);
	t.is(result.forecast.verdict, 'safe');
	t.deepEqual(result.removed.map(([zone]) => zone).toSorted(), ['a', 'b', 'c']);
	t.deepEqual(
		result.afterwards.headroom.map(({zone, nodes, allocatable}) => [zone, nodes, allocatable.cpu]),
		['a', 'b', 'c'].map((zone) => [zone, 2, 8000]),
	);
	t.is(
		result.afterwards.headroom.reduce((sum, {free}) => sum + free.cpu, 0),
		12_000,
	);
	t.like(result.afterwards, {unplaced: [], node: {survives: true, tried: 6}, zone: {survives: true, tried: 3}});
	// Twelve cores fill three nodes. Five leave 2, 2 and 1 by zone, and so three after the loss of one.
	t.like(await result.smallest(), {safe: 3, fits: 3, survivesNode: 4, survivesZone: 5, atMaximum: undefined});
});

test('too few nodes are not safe, and the pods that have no room are counted', async (t) => {
	const cluster = await clusterOf(nodes(nine), [deployment('web', {replicas: 12, cpu: 1})]);
	const result = await resize(cluster, 2);
	t.is(result.forecast.verdict, 'degraded');
	t.true(causesOf(result).includes('no-room'));
	t.like(result.afterwards, {unplaced: [{workload: 'default/Deployment/web', pods: 4, cause: 'no-room'}]});
	t.false(result.afterwards.node.survives);
});

test('a node whose drain is blocked stays, and what would fit is told all the same', async (t) => {
	const result = await resize(await clusterOf(nodes(nine), web()), 2);
	t.is(result.forecast.verdict, 'blocked');
	t.false(causesOf(result).includes('broken-budget'));
	t.like(result.afterwards, {unplaced: [{pods: 4}]});
});

test('nine small nodes and three large ones with as many cores differ in what they survive', async (t) => {
	const cluster = await clusterOf(nodes(nine), web({replicas: 27}));
	const [small, large] = [await resize(cluster, 9), await resize(cluster, 3, {cpu: '12', memory: '24Gi'})];
	t.deepEqual([small.forecast.verdict, large.forecast.verdict], ['safe', 'safe']);
	t.is(large.removed.length, 9);
	t.true(small.afterwards.node.survives);
	t.like(large.afterwards.node, {survives: false, unplaced: [{cause: 'no-room', pods: 3}]});
	t.like(await large.smallest(), {safe: 3, survivesNode: 4});
});

test('a pod that is larger than the new machines fits at no count', async (t) => {
	const result = await resize(await clusterOf(nodes('a1 b1'), [deployment('big', {replicas: 2, cpu: 3})]), 8, {
		cpu: '2',
	});
	t.not(result.forecast.verdict, 'safe');
	t.like(await result.smallest(), {safe: 'none', fits: 'none', survivesNode: 'none'});
});

test('each new machine pays for its DaemonSets and for the system', async (t) => {
	const machines = nodes('a1 b1 c1', {cpu: '3500m'});
	for (const {status} of machines) {
		status.capacity = {...status.capacity, cpu: '4'};
	}

	const cluster = await clusterOf(machines, [daemonSet('agent', {cpu: '500m'})]);
	const freeOn = async (cpu) => {
		const {afterwards} = await resize(cluster, 1, {cpu});
		return afterwards.headroom[0].free.cpu;
	};

	t.is(await freeOn('8'), 8000 - 1000 - 500);
	t.is(await freeOn('2'), 2000 - 500 - 500);
});

test('HPAs at their maximum get the same answers', async (t) => {
	const result = await resize(await clusterOf(nodes(nine), [...web(), autoscaler('web', 24)]), 5);
	t.is(result.forecast.verdict, 'safe');
	t.like(result.atMaximum, {scales: [{replicas: 24}], unplaced: [{pods: 4}]});
	t.like(await result.smallest(), {fits: 3, atMaximum: {fits: 6, survivesNode: 7, survivesZone: 9}});
});

test('the node that cannot be drained is the one that is kept', async (t) => {
	const only = [deployment('only', {replicas: 1}), budget('only', {minAvailable: 1})];
	const cluster = await clusterOf(nodes('a1'), only, nodes('a2 a3'), [deployment('web', {replicas: 6, cpu: '500m'})]);
	const result = await resize(cluster, 1);
	t.deepEqual(result.removed.toSorted(), ['a2', 'a3']);
	t.is(result.forecast.verdict, 'safe');
});

test('rules that more nodes would satisfy count against a size, and those that none would do not', async (t) => {
	const cluster = await clusterOf(nodes(nine), [
		deployment('apart', {replicas: 4, ...antiAffinity('apart')}),
		deployment('level', {replicas: 6, ...spread('level')}),
	]);
	const result = await resize(cluster, 4);
	t.like(result.afterwards.node, {survives: false});
	t.true(result.afterwards.zone.atAnySize.some(({workload}) => workload === 'default/Deployment/level'));
	t.like(await result.smallest(), {fits: 4, survivesZone: 6});
});

test('a machine of another size is of another instance type', async (t) => {
	const labels = {'node.kubernetes.io/instance-type': 'm5.xlarge'};
	const cluster = await clusterOf(nodes('a1 b1 c1', {labels}), web({replicas: 3, nodeSelector: labels}));
	t.like(await resize(cluster, 3, {pods: '50'}), {forecast: {verdict: 'safe'}});
	t.deepEqual(causesOf(await resize(cluster, 3, {cpu: '16'})).slice(0, 1), ['placement-rules']);
});

test('another pool’s shortage in a zone’s loss is not this one’s', async (t) => {
	const others = ['a', 'b'].map((zone) =>
		node(`gpu-${zone}`, {zone, labels: {gpu: 'yes'}, taints: ['gpu:NoSchedule']}),
	);
	const model = deployment('model', {
		replicas: 2,
		cpu: 3,
		nodeSelector: {gpu: 'yes'},
		tolerations: [{operator: 'Exists', key: 'gpu'}],
	});
	const cluster = await clusterOf([...nodes('a1 b1'), ...others], [model, deployment('web', {replicas: 2})]);
	const {afterwards} = await resize(cluster, 2, undefined, ['a1', 'b1']);
	t.like(afterwards.zone, {survives: true, verdict: 'degraded'});
});

test('a pool does not survive the loss of its only node or zone, though Kubernetes then evicts nothing', async (t) => {
	const result = await resize(await clusterOf(nodes('a1 a2 a3'), web({replicas: 4})), 1, {cpu: '16'});
	const lost = {survives: false, unplaced: [{pods: 4, cause: 'no-room'}]};
	t.like(result.afterwards, {unplaced: [], node: lost, zone: lost});
	t.like(await result.smallest(), {fits: 1, survivesNode: 2, survivesZone: 'none'});
});

test('a StatefulSet’s pods need room too when their node is lost', async (t) => {
	const result = await resize(await clusterOf(nodes('a1 b1 c1'), [statefulSet('db', {replicas: 3, cpu: 3})]), 3);
	t.like(result.afterwards.node, {survives: false, unplaced: [{workload: 'default/StatefulSet/db', pods: 1}]});
	t.like(await result.smallest(), {fits: 3, survivesNode: 4});
});

test('pods that wait today count against a size, unless no size would take them', async (t) => {
	const waiting = [deployment('web', {replicas: 3, cpu: 3}), deployment('huge', {replicas: 1, cpu: 64})];
	const result = await resize(await clusterOf(nodes('a1 b1'), waiting), 2);
	t.deepEqual(
		result.afterwards.unplaced.map(({workload, pods}) => [workload, pods]),
		[['default/Deployment/web', 1]],
	);
	t.like(await result.smallest(), {fits: 3});
});

test('emptyDir data is lost, and blocks nothing', async (t) => {
	const cluster = await clusterOf(nodes('a1 b1 c1'), web({replicas: 3, volumes: [{name: 'cache', emptyDir: {}}]}));
	const result = await resize(cluster, 2, {cpu: '8'});
	t.deepEqual([result.forecast.verdict, ...new Set(causesOf(result))], ['degraded', 'local-data']);
});

test('new machines lack a label that was set by hand', async (t) => {
	const pool = {'cloud.google.com/gke-nodepool': 'main'};
	const resizedWith = async (others) => {
		const machines = [node('a1', {labels: {...pool, disk: 'ssd'}}), node('a2', {labels: {...pool, ...others}})];
		return resize(await clusterOf(machines, web({replicas: 2, nodeSelector: {disk: 'ssd'}})), 2, {cpu: '8'});
	};

	t.like(await resizedWith({}), {forecast: {verdict: 'blocked'}, afterwards: {unplaced: [{pods: 2}]}});
	t.like(await resizedWith({disk: 'ssd'}), {forecast: {verdict: 'safe'}});
});

test('a size without its unit, and a count past a cluster’s limit, are refused', (t) => {
	t.throws(() => parseSize({memory: '64'}), {code: 'not-a-machine-size'});
	t.throws(() => parseSize({cpu: 'many'}), {code: 'not-a-machine-size'});
	t.throws(() => parseCount('5001'), {code: 'not-a-node-count'});
	t.throws(() => parseCount('-1'), {code: 'not-a-node-count'});
});

test('a pool that looks needed is emptied only if one node is enough', async (t) => {
	const search = async (enough) => {
		const tried = new Set();
		const sizings = async (count) => {
			tried.add(count);
			const isEnough = count >= enough;
			return {forecast: {verdict: isEnough ? 'safe' : 'degraded'}, now: {unplaced: isEnough ? [] : [{}]}};
		};

		const losses = {survives: async () => true};
		const {safe, fits} = await smallestOf({sizings, losses, ceilings: [9], isNeeded: true, isSpent: () => false});
		return [safe, fits, tried.has(0)];
	};

	t.deepEqual(await search(3), [3, 3, false]);
	t.deepEqual(await search(1), [1, 1, true]);
	t.deepEqual(await search(0), [0, 0, true]);
});
