import test from 'ava';
import {perform} from '../../source/operations/perform.ts';
import {newRun} from '../../source/operations/run.ts';
import {loadScenario} from '../../source/scenario/load.ts';
import {budget, deployment, namespace, node} from '../support/manifests.js';
import {cordon, createAll, patchNode, setTaints, simulate} from '../support/simulated.js';
import {play, scenarioFile} from './support.js';

const run = newRun('student', 0);
const own = {namespace: 'tp'};
const resultsOf = (items) => items.map(({result}) => result);
const label = async (cluster, node, labels) => patchNode(cluster, node, {metadata: {labels}});
const pass = async (cluster, time = 20_000) => cluster.until(() => false, {deadline: cluster.now() + time});

async function make(cluster, ...objects) {
	await createAll(cluster, ...objects);
	await pass(cluster);
}

async function type(cluster, ...actions) {
	const actor = {cluster, run};
	for (const action of actions) {
		const typed = action.type === 'patch' ? cluster.patch(action.target, action.patch) : perform(action, actor);
		await typed.catch(() => 'Some are meant to be refused');
	}
}

// With nothing but retries ahead, a simulation would call every wait stalled.
const drain = async (cluster, node) =>
	Promise.all([type(cluster, {type: 'drain', nodes: [node], options: {timeout: 30_000}}), pass(cluster, 31_000)]);

/** Follows a student who does `work`, and then deletes the namespace. */
async function followed(scenario, work, objects = [namespace('tp')]) {
	const cluster = await simulate(objects);
	const seen = {};
	let student;
	const study = async () => {
		await pass(cluster, 1000);
		await work(cluster, seen);
		await pass(cluster);
		await cluster.delete({kind: 'Namespace', name: 'tp'});
	};

	const onProgress = (progress) => {
		Object.assign(seen, progress);
		student ??= study();
	};

	const report = await play(scenario, {cluster, followIn: 'tp', onProgress});
	await student;
	return report;
}

test('a student who does nothing, or only the cleanup, earns no tick', async (t) => {
	const {steps, result, reason} = await followed('lab-10.2', async (cluster) => {
		await label(cluster, 'node-b', {zone: null, disque: null});
		await setTaints(cluster, 'node-c');
		await cordon(cluster, 'node-a');
		await cordon(cluster, 'node-a', false);
	});
	t.deepEqual(new Set(resultsOf(steps.slice(1, -1).flatMap(({checkpoints}) => checkpoints))), new Set(['skipped']));
	t.is(result, 'failed');
	t.like(reason, {code: 'steps-unseen'});
	t.is(reason.facts[0].length, 6);
});

test('a mandatory step that is skipped fails the run, and holds up no other', async (t) => {
	const work = async (cluster, seen) => {
		await make(cluster, namespace('tp'));
		t.is(seen.current, 1, 'Another class’s label is no sign of step 3');
		await make(cluster, deployment('critique', {...own, replicas: 3}));
		await make(cluster, budget('critique-pdb', {...own, app: 'critique', minAvailable: 3}));
		await drain(cluster, 'node-c');
		const loosened = {spec: {minAvailable: null, maxUnavailable: 1}};
		await cluster.patch({kind: 'PodDisruptionBudget', name: 'critique-pdb', ...own}, loosened);
		await drain(cluster, 'node-c');
		await cordon(cluster, 'node-c', false);
	};

	const nodes = ['a', 'b', 'c'].map((name) => node(`node-${name}`, {labels: name === 'a' ? {disque: 'ssd'} : {}}));
	const {steps, result, leftovers} = await followed('lab-10.2', work, nodes);
	t.deepEqual(resultsOf(steps), ['passed', ...Array.from({length: 6}, () => 'skipped'), 'passed', 'passed']);
	t.is(result, 'failed');
	t.is(leftovers.length, 1);
});

test('a drain with the budget deleted ticks neither of the budget’s checkpoints', async (t) => {
	const {steps} = await followed('lab-10.2', async (cluster) => {
		await make(cluster, deployment('critique', {...own, replicas: 3}));
		await drain(cluster, 'node-a');
		await cordon(cluster, 'node-a', false);
	});
	t.deepEqual(resultsOf(steps[7].checkpoints), ['skipped', 'skipped', 'passed']);
	t.is(steps[7].result, 'failed');
});

test('in a trainer’s handout, an absence ticks only if it came about', async (t) => {
	const signs = [
		{node: '$N', taint: 'x-'},
		{pods: 'app=web', notOn: 'node-a'},
		{pods: 'app=web', moved: 0},
		{node: '$N', label: 'rack-'},
	];
	const handout = signs.map((see, index) => ({title: `${index}`, checkpoints: [{title: 'On $N', see}]}));
	handout.push({title: 'End', checkpoints: [{title: 'Gone', see: {ownNamespace: 'deleted'}}]});
	const {steps} = await followed({steps: [{say: 'Hello'}], handout}, async (cluster) => {
		await label(cluster, 'node-b', {rack: '1'});
		await label(cluster, 'node-b', {rack: null});
	});
	t.deepEqual(resultsOf(steps), ['skipped', 'skipped', 'skipped', 'passed', 'passed']);
	t.is(steps[3].checkpoints[0].title, 'On node-b');
});

test('a mistake in a handout is found with the file', async (t) => {
	const handout = [{title: 'One', checkpoints: [{title: 'It', see: {pods: 'app=web', redy: 1}}]}];
	const {mistakes} = await t.throwsAsync(loadScenario(scenarioFile({steps: [{say: 'Hello'}], handout})));
	t.like(mistakes[0].text, {code: 'entry-unknown', facts: ['redy']});
});

test('a lesson does not tick the removal of a taint that was never there', async (t) => {
	const taints = ['a=b:NoSchedule', 'a-'].map((edit) => ({taint: {node: 'node-a', with: edit}}));
	const lesson = [...taints, {expect: {node: 'node-a', taint: 'a-'}}, {uncordon: 'node-a'}, {deploy: {name: 'web'}}];
	const {steps, result} = await followed(lesson, async (cluster) => make(cluster, deployment('web', own)));
	t.deepEqual(resultsOf(steps), ['skipped', 'skipped', 'skipped', 'skipped', 'passed']);
	t.is(result, 'failed');
});

test('a lesson takes the handout’s commands, on the student’s own node', async (t) => {
	const {steps, result} = await followed('drain-under-pdb', async (cluster) => {
		const protect = (spec) => budget('critique-pdb', {...own, app: 'critique', ...spec});
		await make(cluster, deployment('critique', {...own, replicas: 3}), protect({minAvailable: 3}));
		await drain(cluster, 'node-c');
		await cluster.delete({kind: 'PodDisruptionBudget', name: 'critique-pdb', ...own});
		await make(cluster, protect({maxUnavailable: 1}));
		await drain(cluster, 'node-c');
		await cordon(cluster, 'node-c', false);
	});
	t.is(result, 'passed');
	t.deepEqual(steps.at(-1).commands, ['kubectl uncordon node-c']);
});

const lessons = ['node-selector', 'node-affinity', 'anti-affinity', 'dedicated-node', 'noexecute-taint'];
for (const name of [
	...lessons,
	'drain-refusals',
	'gpu-tenant',
	'zone-spread',
	'zone-outage',
	'pod-affinity',
	'requests-and-qos',
	'priority-preemption',
]) {
	test(`${name} passes for a student who types what it shows`, async (t) => {
		const {result, reason} = await followed(name, async (cluster, seen) => {
			for (let index = 0; index < seen.steps.length; index++) {
				await cluster.until(() => seen.current >= index, {deadline: cluster.now() + 60_000});
				await type(cluster, ...seen.steps[index].actions);
				await pass(cluster, 30_000);
			}
		});
		t.deepEqual({result, reason}, {result: 'passed', reason: undefined});
	});
}
