import {existsSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {prepare, prepareApproved} from '../../source/maintenance/prepare.ts';
import {Brakes} from '../../source/maintenance/progress.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {say} from '../../source/words/say.ts';
import {act, apply, clusterOf, nodes} from '../forecast/_cluster.js';
import {temporaryFolder} from '../support/environment.js';
import {antiAffinity, budget, daemonSet, deployment} from '../support/manifests.js';

const shop = () =>
	clusterOf(nodes('a1 a2 a3 b1 b2'), [
		daemonSet('agent'),
		deployment('web', {replicas: 5}),
		budget('web', {maxUnavailable: 1}),
	]);
const shapeOf = ({waves}) => waves.map((wave) => wave.join(' ')).join(' | ');
const cordoned = ({state}) => state.nodes().flatMap(({name, isCordoned}) => (isCordoned ? name : []));
const stagesOf = (summary) =>
	summary.nodes
		.map(({name, stage}) => `${name} ${stage}`)
		.toSorted()
		.join(', ');
const roll = async (cluster, options) => runPlan(cluster, await prepare(cluster), options);

test('one node goes first, all come back, and nothing is left', async (t) => {
	const cluster = await shop();
	const stages = [];
	const onEvent = ({type, node, stage}) => type === 'stage' && node === 'a1' && stages.push(stage);
	const summary = await roll(cluster, {onEvent, soak: 60_000});
	t.is(shapeOf(summary), 'a1 | a2 a3 | b1 b2');
	t.deepEqual(stages, ['waiting', 'draining', 'recovering', 'verifying', 'soaking', 'done']);
	t.true(summary.seconds >= 180);
	t.deepEqual([cordoned(cluster), journalOf(cluster.state)], [[], []]);
});

test('a node that was cordoned before stays so', async (t) => {
	const cluster = await shop();
	await act(cluster, {type: 'cordon', nodes: ['a2']});
	t.like(await roll(cluster), {result: 'completed'});
	t.deepEqual(cordoned(cluster), ['a2']);
});

test('commands never run on a simulated cluster', async (t) => {
	const mark = path.join(temporaryFolder(), 'ran');
	t.like(await roll(await shop(), {exec: `touch ${mark}`, verify: `touch ${mark}`}), {result: 'completed'});
	t.false(existsSync(mark));
});

test('the operator gets each wave drained, with its workloads recovered', async (t) => {
	const cluster = await shop();
	t.plan(6);
	await roll(cluster, {
		async awaitOperator(names) {
			t.deepEqual(cordoned(cluster), names);
			t.is(
				cluster.state.podsOf('default/Deployment/web').filter(({isReady, node}) => isReady && !names.includes(node))
					.length,
				5,
			);
		},
	});
});

test('no wave starts after the deadline, and the next run takes up the rest', async (t) => {
	const cluster = await shop();
	const first = await roll(cluster, {deadline: cluster.now() + 30_000, soak: 60_000});
	t.like(first, {result: 'deadline', waves: [['a1']]});
	const second = await roll(cluster);
	t.is(shapeOf(second), 'a2 a3 | b1 b2');
	t.is(second.runId, first.runId);
	t.deepEqual(journalOf(cluster.state), []);
});

test('an interruption in mid-wave is resumed with that wave', async (t) => {
	const cluster = await shop();
	const controller = new AbortController();
	const onEvent = ({node, stage}) => node === 'a2' && stage === 'recovering' && controller.abort(new Error('Gone.'));
	await t.throwsAsync(roll(cluster, {onEvent, signal: controller.signal}), {message: 'Gone.'});
	t.deepEqual(cordoned(cluster), ['a2', 'a3']);
	t.is(shapeOf(await roll(cluster)), 'a2 a3 | b1 b2');
	t.deepEqual(cordoned(cluster), []);
});

test('a saved plan that was interrupted on its first node resumes with that node alone', async (t) => {
	const cluster = await shop();
	const {plan} = await prepare(cluster);
	const awaitOperator = () => Promise.reject(new Error('Gone.'));
	await t.throwsAsync(runPlan(cluster, await prepareApproved(cluster, plan), {awaitOperator}));
	t.is(shapeOf(await runPlan(cluster, await prepareApproved(cluster, plan))), 'a1 | a2 a3 | b1 b2');
});

/** Node a2 does not come back from its maintenance. */
const breakingA2 = (cluster) => ({
	timeout: 120_000,
	async awaitOperator(names) {
		if (names.includes('a2')) {
			await cluster.setPower('a2', false);
			await cluster.until(() => cluster.state.get('Node', 'a2').ready !== 'True');
		}
	},
});

test('headless, a node that fails its checks stays cordoned and stops the roll', async (t) => {
	const cluster = await shop();
	const summary = await roll(cluster, breakingA2(cluster));
	t.is(stagesOf(summary), 'a1 done, a2 failed, a3 done, b1 waiting, b2 waiting');
	t.is(say(summary.nodes[1].reason), 'After 2m, a2 is not Ready. Its kubelet has stopped reporting.');
	t.deepEqual(cordoned(cluster), ['a2']);
});

test('skipping leaves the node cordoned, for undo', async (t) => {
	const cluster = await shop();
	const summary = await roll(cluster, {...breakingA2(cluster), decide: async () => 'skip'});
	t.is(stagesOf(summary), 'a1 done, a2 skipped, a3 done, b1 done, b2 done');
	t.deepEqual(
		journalOf(cluster.state)[0].changes.map((change) => say(change)),
		['node/a2 cordoned'],
	);
});

test('retrying repeats only the checks', async (t) => {
	const cluster = await shop();
	async function decide() {
		await cluster.setPower('a2', true);
		return 'retry';
	}

	t.is(shapeOf(await roll(cluster, {...breakingA2(cluster), decide})), 'a1 | a2 a3 | a2 | b1 b2');
	t.deepEqual(cordoned(cluster), []);
});

test('a wave that is no longer safe together is split, unless the plan was approved as it is', async (t) => {
	const cluster = await clusterOf(nodes('a1 b1 b2'));
	const fresh = await prepare(cluster);
	const onB = {...antiAffinity('pair'), replicas: 2};
	await act(cluster, {type: 'cordon', nodes: ['a1']}, apply(deployment('pair', onB)), {
		type: 'uncordon',
		nodes: ['a1'],
	});
	const twin = cluster.fork({});
	t.is(shapeOf(await runPlan(cluster, fresh)), 'a1 | b1 | b2');

	const exact = await runPlan(twin, await prepareApproved(twin, fresh.plan));
	t.is(stagesOf(exact), 'a1 done, b1 failed, b2 failed');
	t.deepEqual(cordoned(twin), []);
});

test('a plan is refused on a cluster whose nodes only share the names', async (t) => {
	const cluster = await shop();
	const {plan} = await prepare(cluster);
	const uids = Object.fromEntries(Object.keys(plan.uids).map((name) => [name, 'elsewhere']));
	await t.throwsAsync(prepareApproved(cluster, {...plan, uids}), {code: 'plan-for-another-cluster'});
});

test('a control-plane node waits while another is still out', async (t) => {
	const cluster = await clusterOf(
		nodes('a2 a3 a4', {labels: {'node-role.kubernetes.io/control-plane': ''}}),
		nodes('b1'),
	);
	const summary = await roll(cluster, {...breakingA2(cluster), decide: async () => 'skip'});
	t.is(stagesOf(summary), 'a2 skipped, a3 skipped, a4 skipped, b1 done');
	t.deepEqual(cordoned(cluster), ['a2']);
});

test('no wave starts after the one that was under way when the last was called', async (t) => {
	const cluster = await shop();
	const brakes = new Brakes();
	const onEvent = ({node, stage}) => Object.assign(brakes, node === 'a2' && stage === 'draining' && {isLastWave: true});
	t.like(await roll(cluster, {brakes, onEvent}), {result: 'stopped', waves: [['a1'], ['a2', 'a3']]});
	t.deepEqual(cordoned(cluster), []);
});

test('the operator is not handed a node that someone has uncordoned', async (t) => {
	const cluster = await shop();
	const onEvent = ({node, stage}) => stage === 'recovering' && act(cluster, {type: 'uncordon', nodes: [node]});
	const summary = await roll(cluster, {onEvent, awaitOperator: () => t.fail()});
	t.is(summary.result, 'stopped');
	t.is(summary.nodes[0].reason.code, 'node-opened');
});

test('a plan that ran another command, or was left for weeks, is resumed only when told', async (t) => {
	const cluster = await shop();
	await roll(cluster, {exec: 'patch', deadline: cluster.now() + 30_000, soak: 60_000});
	t.like(await prepare(cluster, {exec: 'patch'}), {done: ['a1']});
	await t.throwsAsync(prepare(cluster, {exec: 'upgrade'}), {code: 'plan-of-other-work'});
	t.like(await prepare(cluster, {exec: 'upgrade', resume: true}), {done: ['a1']});
	t.like(await prepare(cluster, {exec: 'upgrade', nodes: ['b1']}), {isResumed: false});

	await cluster.until(() => false, {deadline: cluster.now() + 30 * 24 * 3_600_000});
	await t.throwsAsync(prepare(cluster, {exec: 'patch'}), {code: 'plan-left-long-ago'});
});

test('the progress is kept if the summary cannot be delivered', async (t) => {
	const cluster = await shop();
	await t.throwsAsync(roll(cluster, {onSummary: () => Promise.reject(new Error('Full.'))}), {message: 'Full.'});
	t.like(await roll(cluster), {result: 'completed', waves: []});
	t.deepEqual(journalOf(cluster.state), []);
});

test('a log that fails is given up in one line, and the roll goes on', async (t) => {
	const codes = [];
	const summary = await roll(await shop(), {
		keepLog() {
			throw new Error('Full.');
		},
		onEvent: ({text}) => codes.push(text?.code),
	});
	t.is(summary.result, 'completed');
	t.is(codes.filter((code) => code === 'log-abandoned').length, 1);
});
