import test from 'ava';
import {confirmationQuestion} from '../../source/console/actions/confirmation.ts';
import {podFields} from '../../source/console/details/describe.ts';
import {Dialog, dialogPanel} from '../../source/console/shell/dialog.ts';
import {caveats, headerLine} from '../../source/console/shell/header.ts';
import {keystrokesOf} from '../../source/console/keys/keystroke.ts';
import {pendingTray} from '../../source/console/looks/pending.ts';
import {stepLines} from '../../source/console/scenarios/step-lines.ts';
import {grid} from '../../source/console/tables/grid.ts';
import {workloadListing} from '../../source/console/tables/workloads.ts';
import {line, textOf} from '../../source/console/text/line.ts';
import {entryLine, sparkline} from '../../source/console/timeline/view.ts';
import {antiAffinity, deployment, node} from '../support/manifests.js';
import {podOn, sceneOf, texts} from '../support/scene.js';

const live = {mode: 'live', name: 'prod', origin: 'https://prod.example', version: 'v1.34.3', isReadonly: false};
const {state} = sceneOf([node('a'), node('b'), podOn('a', 'web-1'), podOn(undefined, 'web-2')]);
const status = {identity: live, link: {status: 'current'}, state, changes: 0};
const arn = 'arn:aws:eks:eu-west-3:123456789012:cluster/payments-production';

for (const [title, change, expected] of [
	['the cluster and its totals', {}, /^ kubedrill +LIVE +prod v1\.34\.3 +2 nodes {2}2 pods {2}1 pending $/v],
	['the changes to undo', {changes: 2}, /2 changes to undo/v],
	['how far loading has got', {link: {status: 'loading', expectedPods: 8}}, /loading 25%/v],
	['that it is stale', {link: {status: 'stale', since: 0, reason: ''}}, /LIVE +STALE/v],
	['that it is read-only', {identity: {...live, isReadonly: true}}, /READONLY/v],
	['both ends of a long context', {identity: {...live, name: arn}}, /LIVE +arn:aws.*….*production +2 nodes/v],
]) {
	test(`the header gives ${title}`, (t) => {
		t.regex(textOf(headerLine({...status, ...change}, 80)), expected);
	});
}

test('the caveats say since when the view is stale, and what could not be read', (t) => {
	const partial = state.fork();
	partial.gaps.set('PodDisruptionBudget', 'forbidden');
	const link = {status: 'stale', since: new Date(2030, 0, 1, 9, 5, 7).getTime(), reason: 'connection refused'};
	t.deepEqual(texts(caveats({...status, link, state: partial})), [
		' STALE since 09:05:07 connection refused',
		' Could not read PodDisruptionBudget: forbidden',
	]);
});

test("the Pending tray has a line a workload, with the scheduler's reason", (t) => {
	const unscheduled = {message: '0/2 nodes are available: 2 Insufficient cpu. preemption: 0/2 nodes are available.'};
	const scene = sceneOf(['web-1', 'web-2', 'db-1', 'api-1'].map((name) => podOn(undefined, name, {unscheduled})));
	t.deepEqual(texts(pendingTray(scene, {width: 80, height: 2})), [
		' Pending ◌ web-1 +1  0/2 nodes are available: 2 Insufficient cpu.',
		'         and 2 more: w lists them',
	]);
});

const move = {type: 'move', at: 0, pod: podOn('a', 'web-1'), from: 'a', cause: 'eviction'};

for (const [expected, change] of [
	['a terminating', {}],
	['a → Pending', {replacement: podOn(undefined, 'web-2')}],
	['a → b  starting', {replacement: podOn('b', 'web-2')}],
	['a → b  ready in 2.1s', {replacement: podOn('b', 'web-2'), readyAt: 2100}],
	['a lost', {pod: podOn('a', 'web-1', {owner: undefined}), goneAt: 1}],
]) {
	test(`a move reads "${expected}"`, (t) => {
		t.is(textOf(entryLine({...move, ...change}, sceneOf([]), 80)).slice(10), `evicted    web-1  ${expected}`);
	});
}

test('a sparkline shows a dip however short', (t) => {
	const samples = [
		{at: 0, ready: 2},
		{at: 450, ready: 0},
		{at: 451, ready: 2},
	];
	t.is(textOf(sparkline({samples, desired: 2, initial: 2}, {from: 0, to: 1000}, 5)), '▇▇_▇▇');
});

test('a table drops its last columns before it squeezes the first', (t) => {
	const rows = [['a-name-of-some-length', 'Ready', 'not-needed-here']];
	t.deepEqual(texts(grid(['NAME', 'STATE', 'MORE'], rows, 32, 0)), [
		' NAME                   STATE',
		'▸a-name-of-some-length  Ready',
	]);
});

test("a workload's row gives its readiness and spread", (t) => {
	const zones = [node('a', {zone: 'x'}), node('b', {zone: 'y'})];
	const pods = [podOn('a', 'web-1'), podOn('a', 'web-2'), podOn('b', 'web-3', {isReady: false})];
	const scene = sceneOf([...zones, deployment('web', {replicas: 3}), ...pods]);
	const [id] = workloadListing.items(scene);
	t.deepEqual(texts(workloadListing.columns.map(([, cell]) => line(cell(id, scene)))), [
		'web',
		'default',
		'2/3',
		'-',
		'2',
		'x:2 y:1',
		'Deployment',
	]);
});

test("a pod's details put its rules in words", (t) => {
	const tolerations = [{key: 'drill', value: 'on', effect: 'NoExecute', tolerationSeconds: 30}];
	const pod = podOn('a', 'web-1', {restarts: 3, terminationReason: 'OOMKilled'}, {...antiAffinity('web'), tolerations});
	const fields = Object.fromEntries(podFields(pod, sceneOf([])).map(([name, first]) => [name, textOf(line(first))]));
	t.like(fields, {
		'Anti-affinity': 'required: app=web by kubernetes.io/hostname',
		Tolerations: 'drill=on:NoExecute, for 30s',
		Restarts: '3  last stopped: OOMKilled',
		QoS: 'BestEffort',
	});
});

function answerOf(hazards, input) {
	const answers = [];
	const question = confirmationQuestion(
		live,
		{
			title: 'Taint a?',
			lines: [],
			hazards,
		},
		hazards.length > 0 ? 'node-a' : undefined,
	);
	const dialog = new Dialog(question, (answer) => answers.push(answer));
	for (const stroke of keystrokesOf(input, {})) {
		dialog.press(stroke);
	}

	return answers;
}

for (const [title, hazards, input, answers] of [
	['y confirms', [], 'y', ['y']],
	['Enter and stray keys do not confirm', [], '\rr c', []],
	['y does not confirm a hazard', ['db-0 would be lost'], 'y\r', []],
	["another node's name does not confirm a hazard", ['db-0 would be lost'], 'node-b\r', []],
	["the node's name confirms a hazard", ['db-0 would be lost'], 'node-b\u007Fa\r', ['node-a']],
]) {
	test(title, (t) => {
		t.deepEqual(answerOf(hazards, input), answers);
	});
}

test('the context and the command stay in sight while a long confirmation scrolls', (t) => {
	const lines = Array.from({length: 40}, (_, index) => `pod ${index}`);
	const dialog = new Dialog(
		confirmationQuestion(live, {title: 'Drain?', lines, pinned: ['$ kubectl drain a'], hazards: []}),
	);
	dialog.scroll = 1000;
	t.deepEqual(texts(dialogPanel(dialog, {width: 80, height: 6}).lines), [
		'On LIVE context prod (https://prod.example)',
		'pod 38',
		'pod 39',
		'$ kubectl drain a',
	]);
});

test('the step in hand is shown whole and at the top, above those to come', (t) => {
	const step = (title, result, more) => ({title, result, commands: [], checkpoints: [], output: [], ...more});
	const checkpoints = [{title: '3 ready', result: 'running', saw: '1 ready'}];
	const current = step('Drain', 'running', {say: 'Watch.', commands: ['kubectl drain a'], checkpoints});
	const steps = [
		step('One', 'passed'),
		step('Two', 'passed'),
		current,
		step('Four', 'pending'),
		step('Five', 'pending'),
	];
	t.deepEqual(texts(stepLines({steps, current: 2, invariants: []}, {width: 40, height: 6, countdowns: []}).lines), [
		'▸ Drain',
		'  Watch.',
		'  $ kubectl drain a',
		'  ◌ 3 ready · 1 ready',
		'',
		'· Four',
	]);
});

test('a long finding of the step before never pushes out the step in hand', (t) => {
	const step = (title, result, output) => ({title, result, commands: [], checkpoints: [], output});
	const steps = [step('Scores', 'passed', ['a', 'b', 'c', 'd']), step('Drain', 'pending', [])];
	const {lines} = stepLines({steps, current: 1, invariants: []}, {width: 40, height: 2, countdowns: []});
	t.deepEqual(texts(lines), ['▸ Drain']);
});
