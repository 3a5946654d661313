import {exec} from 'node:child_process';
import path from 'node:path';
import {promisify} from 'node:util';
import {kubectlFor} from '../../source/operations/describe.ts';
import {findBinaries} from '../support/control-plane/binaries.js';
import {connectTo} from '../support/live-actor.js';
import {budget, daemonSet, deployment, pod, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const drain = (options = {}) => ({type: 'drain', nodes: ['node-a'], options});
const podsOnA = (plane) => plane.list('Pod', {fieldSelector: 'spec.nodeName=node-a'});

/** Starts `count` pods, all on node-a, with room for them elsewhere. */
async function crowdNodeA(t, plane, count, ...objects) {
	await plane.kubectl('cordon', 'node-b', 'node-c');
	const isBudget = ({kind}) => kind === 'PodDisruptionBudget';
	await plane.apply(objects.filter((object) => !isBudget(object)));
	await plane.waitForPods(count);
	// Afterwards, because a change to a pod updates only one of the budgets that cover it.
	await plane.apply(objects.filter((object) => isBudget(object)));
	await plane.kubectl('uncordon', 'node-b', 'node-c');
	const {cluster, startRun} = await connectTo(t, plane);
	await cluster.until(() => cluster.state.all('PodDisruptionBudget').every(({status}) => status.currentHealthy > 0));
	return {cluster, run: startRun()};
}

realTest('a drain keeps to the budget, and asks only when it is open', async (t, plane) => {
	const {cluster, run} = await crowdNodeA(
		t,
		plane,
		6,
		deployment('web', {replicas: 6}),
		budget('web', {maxUnavailable: 1}),
	);
	const evict = cluster.evict.bind(cluster);
	let requests = 0;
	cluster.evict = (...parameters) => {
		requests++;
		return evict(...parameters);
	};

	t.deepEqual(await run.act(drain()), {obstacles: []});
	t.deepEqual(await podsOnA(plane), []);
	t.true(requests <= 8, `${requests} requests for 6 pods`);
	t.like(await plane.get('Node', 'node-a'), {spec: {unschedulable: true}});
});

realTest('a blocked drain names the budget, and goes on when that is relaxed', async (t, plane) => {
	const {run} = await crowdNodeA(t, plane, 3, statefulSet('db', {replicas: 3}), budget('db', {minAvailable: 3}));
	const {obstacles} = await run.act(drain({timeout: 500}));
	t.is(obstacles.length, 3);
	t.like(obstacles[0], {cause: 'budget', budgets: ['default/db']});
	t.regex(obstacles[0].reason, /would violate the pod's disruption budget.*db needs 3 healthy pods and has 3/);

	run.progress.length = 0;
	const draining = run.act(drain());
	await plane.waitFor(() => run.progress.some(({type}) => type === 'blocked'));
	await plane.patch('PodDisruptionBudget', 'default/db', {spec: {minAvailable: null, maxUnavailable: 1}});
	t.deepEqual(await draining, {obstacles: []});
	t.deepEqual(await podsOnA(plane), []);
});

realTest('a waiting drain goes on when the budget is deleted', async (t, plane) => {
	const {run} = await crowdNodeA(t, plane, 1, deployment('web'), budget('web', {maxUnavailable: 0}));
	const draining = run.act(drain());
	await plane.waitFor(() => run.progress.some(({type}) => type === 'blocked'));
	await plane.remove('PodDisruptionBudget', 'default/web');
	t.deepEqual(await draining, {obstacles: []});
});

realTest('two budgets on a pod are an error, not a wait', async (t, plane) => {
	const budgets = ['one', 'two'].map((name) => budget(name, {app: 'web', maxUnavailable: 1}));
	const {run} = await crowdNodeA(t, plane, 2, deployment('web'), deployment('free'), ...budgets);
	const {obstacles} = await run.act(drain());
	t.like(obstacles, [{cause: 'overlap', budgets: ['default/one', 'default/two']}]);
	t.like(await podsOnA(plane), [{metadata: {labels: {app: 'web'}}}]);
});

realTest('a drain refuses what kubectl refuses, and each flag waives its own case', async (t, plane) => {
	const {run} = await crowdNodeA(
		t,
		plane,
		6,
		daemonSet('agent'),
		pod('bare'),
		deployment('cache', {volumes: [{name: 'scratch', emptyDir: {}}]}),
		deployment('web'),
	);
	const waivers = {ignoreDaemonsets: true, force: true, deleteEmptydirData: true};
	for (const [option, flag] of [
		['ignoreDaemonsets', '--ignore-daemonsets'],
		['force', '--force'],
		['deleteEmptydirData', '--delete-emptydir-data'],
	]) {
		const action = drain({...waivers, [option]: false});
		const {obstacles} = await run.act(action);
		t.deepEqual(
			obstacles.map((obstacle) => obstacle.flag),
			[flag],
		);
		await t.throwsAsync(plane.kubectl(...kubectlFor(action)[0].split(' ').slice(1)), {
			message: new RegExp(`use ${flag}`),
		});
	}

	t.false(run.progress.some(({type}) => type === 'evicted'));
	t.deepEqual(await run.act(drain(waivers)), {obstacles: []});
	const left = await podsOnA(plane);
	t.deepEqual(
		left.map(({metadata}) => metadata.labels.app),
		['agent'],
	);
});

realTest('the command shown for an eviction evicts', async (t, plane) => {
	await plane.apply(pod('bare'));
	await plane.waitForPods(1);
	const [command] = kubectlFor({type: 'evict', pod: 'default/bare'}, plane.context);
	const env = {...plane.env, PATH: `${await findBinaries()}${path.delimiter}${plane.env.PATH}`};
	const {stdout} = await promisify(exec)(command, {env});
	t.like(JSON.parse(stdout), {status: 'Success'});
	await plane.waitForPods(0);
});
