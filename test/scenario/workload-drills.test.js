import test from 'ava';
import {runJson} from '../../source/report/scenario/json.ts';
import {junitReport} from '../../source/report/scenario/junit.ts';
import {markdownOf} from '../../source/report/markdown.ts';
import {runDocument} from '../../source/report/scenario/document.ts';
import {loadScenario} from '../../source/scenario/load.ts';
import {openDemo} from '../../source/simulator/demo.ts';
import {say} from '../../source/words/say.ts';
import {budget, daemonSet, deployment, hostLabel, node, spread, statefulSet} from '../support/manifests.js';
import {fingerprint, play, scenarioFile, simulated} from './support.js';

const web = (options) => deployment('web', {replicas: 6, ...spread('web', hostLabel, 'ScheduleAnyway'), ...options});
const other = deployment('other', {replicas: 3, ...spread('other', hostLabel, 'ScheduleAnyway')});

async function settled(objects) {
	const cluster = await simulated(objects);
	await cluster.settle();
	return cluster;
}

const drill = async (name, objects, values = {}) =>
	play(name, {cluster: await settled(objects), values: {workload: 'default/web', ...values}});
const figures = ({scores}) => scores.map(({measured, forecast, result}) => [measured, forecast, result]);
const hit = ({summary}) => summary.map(({workload}) => workload.split('/').at(-1)).toSorted();

for (const [name, lowest, seconds, workloads] of [
	['lose-a-pod', 5, 3, ['web']],
	['be-preempted', 5, 3, ['web']],
	['be-drained', 5, 6, ['web']],
	['lose-a-node', 4, 353, ['other', 'web']],
	['lose-a-zone', 4, 353, ['other', 'web']],
]) {
	test(`${name} measures a Deployment, and leaves nothing`, async (t) => {
		const cluster = await settled([web(), other, budget('web', {maxUnavailable: 1})]);
		const before = fingerprint(cluster);
		const run = await play(name, {cluster, values: {workload: 'default/web'}});
		t.like(run, {result: 'passed', leftovers: []});
		t.deepEqual(figures(run), [
			[lowest, lowest, 'passed'],
			[seconds, seconds, 'passed'],
			[undefined, undefined, 'skipped'],
		]);
		t.deepEqual(hit(run), workloads);
		t.like(
			run.summary.find(({workload}) => workload.endsWith('web')),
			{lowestReady: lowest, secondsToRecover: seconds},
		);
		await cluster.settle();
		t.deepEqual(fingerprint(cluster), before);
	});
}

test('a StatefulSet comes back from all but a machine that stops', async (t) => {
	const objects = [statefulSet('web', {replicas: 3, ...spread('web', hostLabel, 'ScheduleAnyway')})];
	for (const name of ['lose-a-pod', 'be-preempted', 'be-drained']) {
		t.like(await drill(name, objects), {name, result: 'passed'});
	}

	const run = await drill('lose-a-node', objects);
	t.like(run, {result: 'failed', exitCode: 1});
	t.regex(say(run.reason), /did not recover within maxRecovery 10m.*stays Terminating on node-a/v);
});

test('a drill that fails leaves the workload whole for the next', async (t) => {
	const {result, cluster} = await drill('lose-a-node', [statefulSet('web', {replicas: 3})]);
	t.is(result, 'failed');
	t.like(await play('lose-a-pod', {cluster, values: {workload: 'default/web'}}), {result: 'passed'});
});

test('a preempted pod is replaced on another node', async (t) => {
	const {cluster, steps} = await drill('be-preempted', [web({replicas: 3})]);
	t.regex(say(steps[0].output[0]), /host = node-a/v);
	t.false(cluster.state.podsOn('node-a').some(({deletesAt}) => deletesAt === undefined));
});

test('a breach fails the run, and every report names the figure and the threshold', async (t) => {
	const run = await drill('lose-a-pod', [web()], {minReady: '100%', maxRecovery: '1s'});
	t.like(run, {result: 'failed', exitCode: 1});
	t.regex(say(run.reason), /was 5 of 6, under minReady 6\..*was 3s, over maxRecovery 1s/v);
	t.like(runJson(run).thresholds, [
		{workload: 'default/Deployment/web', figure: 'lowestReady', measured: 5, threshold: 6, result: 'failed'},
		{figure: 'secondsToRecover', measured: 3, forecast: 3, threshold: 1, result: 'failed'},
	]);
	t.regex(junitReport([run]), /failures="2"[\s\S]*<failure message="[^"]*minReady 6/v);
	t.regex(markdownOf(runDocument(run, run.cluster.identity)), /✕ Time to recover \| 3s \| 3s \| maxRecovery 1s/v);
});

const bare = ['one', 'two'].map((name) => ({...node(name), metadata: {name, labels: {[hostLabel]: name}}}));

for (const [name, objects, values, result, exitCode, code] of [
	['lose-a-pod', [web()], {workload: 'default/wbe'}, 'refused', 2, 'subject-missing'],
	['lose-a-pod', [web(), statefulSet('web', {labels: {tier: 'db'}})], {}, 'refused', 2, 'subject-ambiguous'],
	['lose-a-pod', [daemonSet('web')], {}, 'refused', 2, 'subject-kind'],
	['lose-a-pod', [web({replicas: 0})], {}, 'skipped', 1, 'subject-empty'],
	['lose-a-pod', [web({cpu: '3'})], {}, 'skipped', 1, 'subject-not-whole'],
	['lose-a-pod', [web(), other], {pod: 'other'}, 'refused', 2, 'subject-not-there'],
	['lose-a-zone', [...bare, web()], {}, 'skipped', 1, 'subject-no-zone'],
	['be-drained', [web(), budget('web', {minAvailable: 6})], {}, 'refused', 1, 'subject-shut'],
	['be-drained', [web({tolerations: [{operator: 'Exists'}]})], {}, 'refused', 1, 'subject-returns'],
	['be-preempted', [web({nodeName: 'node-b'})], {}, 'refused', 1, 'subject-returns'],
]) {
	test(`${name} does not begin: ${code}`, async (t) => {
		t.like(await drill(name, objects, values), {result, exitCode, reason: {code}, current: -1, scores: []});
	});
}

test('it says why one blow took every pod', async (t) => {
	const single = await drill('lose-a-pod', [web({replicas: 1})]);
	t.regex(say(single.reason), /0 of 1, under minReady 1: it has a single replica/v);
	const zonal = await drill('lose-a-zone', [web({nodeSelector: {'topology.kubernetes.io/zone': 'b'}})]);
	t.regex(say(zonal.reason), /all its pods are in zone b.*did not recover.*Pending/v);
});

test('a drain spares a canary that has the same labels', async (t) => {
	const canary = {...web({replicas: 3, labels: {track: 'canary'}}), metadata: {name: 'canary', namespace: 'default'}};
	const run = await drill('be-drained', [web(), canary]);
	t.is(run.result, 'passed');
	t.deepEqual(hit(run), ['web']);
});

test('included drills are each scored on their own', async (t) => {
	const steps = ['default/web', 'default/other'].map((workload) => ({
		include: {scenario: 'lose-a-pod', set: {workload, minReady: 3}},
	}));
	const run = await play(steps, {cluster: await settled([web(), other])});
	t.is(run.result, 'failed');
	t.deepEqual(
		run.scores.filter(({figure}) => figure === 'lowestReady').map(({measured, result}) => [measured, result]),
		[
			[5, 'passed'],
			[2, 'failed'],
		],
	);
});

test('steps about a subject are mistakes without one', async (t) => {
	const file = scenarioFile([{pick: {as: 'x', busiest: 'node'}}, {lose: '$x'}, {wait: 'recovery'}]);
	const {mistakes} = await t.throwsAsync(loadScenario(file));
	t.deepEqual(
		mistakes.map(({text}) => text.code),
		['step-no-subject', 'step-no-subject', 'step-no-subject'],
	);
});

/** With the checks and the questions of a live cluster. */
function takenForLive(cluster) {
	cluster.identity = {...cluster.identity, mode: 'live'};
	return cluster;
}

test('live, a drill is refused if its cordon would switch a bystander’s primary over', async (t) => {
	const cluster = await openDemo({pace: 'instant', variant: 'production'});
	const tolerations = cluster.state.get('Node', 'worker-4').taints;
	await cluster.create(web({tolerations, nodeSelector: {pool: 'data'}}));
	await cluster.settle();
	const values = {workload: 'default/web', node: 'worker-4'};
	const run = await play('be-drained', {cluster: takenForLive(cluster), values, yes: true, acceptHazards: true});
	t.like(run, {result: 'refused', reason: {code: 'subject-switchover'}, current: -1});
});

test('live, a plain yes does not cover a lost quorum', async (t) => {
	const zk = statefulSet('zk', {replicas: 2, ...spread('zk', hostLabel, 'ScheduleAnyway')});
	const cluster = takenForLive(await settled([zk]));
	const run = await play('lose-a-pod', {cluster, values: {workload: 'default/zk'}, yes: true});
	t.like(run, {result: 'refused', current: -1});
	t.regex(say(run.reason), /quorum/v);
});
