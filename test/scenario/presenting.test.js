import test from 'ava';
import {loadScenario} from '../../source/scenario/load.ts';
import {Stepper} from '../../source/scenario/stepper.ts';
import {openDemo} from '../../source/simulator/demo.ts';
import {kubedrill} from '../support/cli.js';
import {lessons, passSimulated} from '../support/course.js';
import {fingerprint, play, scenarioFile, simulated} from './support.js';

const lab = async () => openDemo({pace: 'instant', variant: 'lab'});
const sectionsWith = ({steps}, result) => [
	...new Set(steps.filter((step) => step.result === result).map(({number}) => Number.parseInt(number, 10))),
];

/** Steps through a scenario. At each stop, `onStop` may name a step to go to. Resolves with the stops, and the report. */
async function present(scenario, onStop, options) {
	const stepper = new Stepper(true, true);
	const stops = [];
	const report = await play(scenario, {
		...options,
		stepper,
		onProgress({phase, current, steps}) {
			if (phase === 'paused') {
				stops.push(`${current} ${steps[current].result}`);
				const index = onStop(stops, steps);
				if (index === undefined) {
					stepper.advance();
				} else {
					stepper.goTo(index);
				}
			}
		},
	});
	return {...report, stops};
}

test('every lesson passes on the lab’s cluster', async (t) => {
	for (const name of lessons) {
		await t.notThrowsAsync(passSimulated(name, {cluster: await lab()}));
	}
});

test('a plain --demo is the lab for a lesson, unless a node of the general demo is named', async (t) => {
	const runs = await Promise.all([
		kubedrill(['run', 'noexecute-taint', '--demo']),
		kubedrill(['run', 'noexecute-taint', '--demo', '--set', 'target=node-3']),
		kubedrill(['run', 'noexecute-taint', '--demo', '--set', 'target=worker-2']),
		kubedrill(['run', scenarioFile([{say: 'Hello'}]), '--demo']),
	]);
	t.deepEqual(
		runs.map(({code, stderr}) => `${code} ${/on ([\w\-]+),/v.exec(stderr)[1]}`),
		['0 demo-lab', '0 demo-lab', '0 demo', '0 demo'],
	);
});

test('starting at step 7 leaves out the exercises before it, and passes', async (t) => {
	const report = await passSimulated('lab-10.2', {cluster: await lab(), startAt: '7'});
	t.deepEqual(sectionsWith(report, 'passed'), [1, 7, 8]);
	t.deepEqual(sectionsWith(report, 'skipped'), [2, 3, 4, 5, 6]);
});

test('a step that does not exist is an input error', async (t) => {
	for (const [scenario, startAt] of [
		['lab-10.2', '9'],
		['lab-10.2', '7.40'],
		['lab-10.2', ''],
		['node-selector', '0'],
	]) {
		const {text, exitCode} = await t.throwsAsync(play(scenario, {startAt}));
		t.deepEqual([text.code, exitCode], ['no-such-step', 2]);
	}
});

test('an earlier exercise is played if it is kept, or may change what came before it', async (t) => {
	const makes = scenarioFile([{deploy: {name: 'web'}}]);
	const scales = scenarioFile([{scale: {workload: 'web', replicas: 2}}]);
	const steps = [{include: {scenario: makes, keep: true}}, {include: scales}, {expect: {pods: 'app=web', ready: 2}}];
	t.like(await play(steps, {startAt: '4'}), {result: 'passed'});
});

const web = [
	{deploy: {name: 'web'}, expect: {pods: 'app=web', ready: 1}},
	{cordon: 'node-a', expect: {node: 'node-a', cordoned: true}},
	{say: 'The end'},
];

test('going back undoes the step, and keeps what came before, once only even with --keep', async (t) => {
	const cluster = await simulated();
	let seen;
	const onStop = ({length}) => {
		if (length === 5) {
			seen = [cluster.state.get('Node', 'node-a').isCordoned, cluster.state.count('Deployment')];
		}

		return length === 4 ? 1 : undefined;
	};

	const {stops, result} = await present(web, onStop, {cluster, shouldKeep: true});
	t.deepEqual(stops.slice(0, 6), ['0 pending', '0 passed', '1 pending', '1 passed', '1 pending', '1 passed']);
	t.deepEqual([result, ...seen], ['passed', false, 1]);
});

test('a jump does not run the waiting step of an exercise that it leaves', async (t) => {
	const cluster = await lab();
	const before = fingerprint(cluster);
	let isTainted = false;
	cluster.subscribe(({after}) => {
		isTainted ||= after?.kind === 'Node' && after.taints.some(({key}) => key === 'urgence');
	});
	const toEight = (stops, steps) => (stops.length === 1 ? steps.findIndex(({number}) => number === '8.4') : undefined);
	const report = await present('lab-10.2', toEight, {cluster, startAt: '7.4'});
	t.deepEqual([report.result, isTainted], ['passed', false]);
	t.is(report.steps[Number.parseInt(report.stops[1], 10)].number, '8.4');
	t.deepEqual(fingerprint(cluster), before);
});

test('the lines highlighted are the author’s rules, not those that the run adds', async (t) => {
	const tolerations = [{key: 'a', operator: 'Exists'}];
	const {steps} = await play([
		{pick: {as: 'target', confine: true}},
		{deploy: {name: 'a', spec: {tolerations}}},
		{deploy: {name: 'b', spec: {tolerations}}, highlight: 'requests.cpu'},
		{deploy: {name: 'c', limits: {memory: '1Gi'}, requests: {}}},
		{deploy: {name: 'd', replicas: 2}},
	]);
	const shown = steps
		.slice(1)
		.map(({manifest, highlights}) =>
			highlights.flatMap(({from, to}) => manifest.split('\n').slice(from, to)).map((row) => row.trim()),
		);
	t.deepEqual(shown, [
		['tolerations:', '- key: a', 'operator: Exists'],
		['cpu: 10m'],
		['resources:', 'limits:', 'memory: 1Gi'],
		['replicas: 2'],
	]);
});

test('a highlight that names no field of the step is a mistake', async (t) => {
	const file = scenarioFile([{deploy: {name: 'a'}, highlight: ['spec.replicas', 'replica']}]);
	const {mistakes} = await t.throwsAsync(loadScenario(file));
	t.deepEqual(
		mistakes.map(({text}) => text.code),
		['highlight-unknown'],
	);
});
