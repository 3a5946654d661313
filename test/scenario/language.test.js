import test from 'ava';
import {parse} from 'yaml';
import {outputBlocks} from '../../source/report/scenario/summary.ts';
import {textLines} from '../../source/report/text.ts';
import {Stepper} from '../../source/scenario/stepper.ts';
import {say} from '../../source/words/say.ts';
import {temporaryFolder} from '../support/environment.js';
import {saved} from '../support/files.js';
import {budget, deployment, node} from '../support/manifests.js';
import {fingerprint, play, scenarioFile, simulated} from './support.js';

const web = {deploy: {name: 'web', replicas: 3}, expect: {pods: 'app=web', ready: 3}};
const unplaced = {deploy: {name: 'big', requests: {cpu: 99}}};
const pinned = {deploy: {name: 'db', on: 'node-a', requests: {cpu: 0.5}}, expect: {pods: 'app=db', ready: 1}};
const ownBudget = {apply: {...budget('web', {minAvailable: 1}), metadata: {name: 'web'}}};

// Each has a checkpoint that holds, one that does not, and what the second one sees.
const checks = [
	[{pods: 'app=web'}, {count: 3}, {count: {max: 2}}, '3 pods'],
	[{workload: 'web'}, {ready: {min: 3}}, {ready: 4}, '3 ready'],
	[{pods: 'app=big'}, {pending: 1}, {ready: 1}, 'is Pending: 0/3 nodes are available: 3 Insufficient cpu'],
	[{pods: 'app=big'}, {reason: 'insufficient CPU'}, {reason: 'taint'}, 'Insufficient cpu'],
	[{pods: 'app=web'}, {terminating: 0}, {terminating: 1}, '0 terminating'],
	[{pods: 'app=db'}, {on: 'node-a'}, {on: ['node-b', 'node-c']}, '1 on node-a'],
	[{pods: 'app=none'}, {notOn: 'node-a'}, {on: 'node-a'}, 'none placed'],
	[{pods: 'app=web'}, {at: 'node-b', ready: 1}, {notOn: 'node-b'}, '1 on node-b'],
	[{pods: 'app=web'}, {nodeCount: 3}, {nodeCount: 1}, '1 on node-c'],
	[{pods: 'app=db'}, {spread: {maxSkew: 1}}, {spread: {maxSkew: 0}}, '1 on node-a'],
	[
		{pods: 'app=web'},
		{spread: {by: '$zoneKey', counts: [1, 1, 1]}},
		{spread: {by: '$zoneKey', counts: [2, 1]}},
		'1 on a',
	],
	[{}, {pods: 'app=db', beside: {pods: 'app=web'}}, {pods: 'app=web', beside: {pods: 'app=db'}}, 'beside 1 on node-a'],
	[{rolledOut: true}, {workload: 'web'}, {workload: 'big'}, '0 of 1 up to date'],
	[{pods: 'app=db'}, {qos: 'Burstable'}, {qos: 'Guaranteed'}, 'Burstable'],
	[{pods: 'app=db'}, {requests: {cpu: '500m'}}, {limits: {cpu: 0.5}}, 'limits cpu 0'],
	[{pods: 'app=web'}, {restarts: 0}, {restarts: {min: 1}}, '0 restarts'],
	[{pods: 'app=web'}, {moved: 0}, {moved: 1}, '0 moved'],
	[{pods: 'app=db'}, {ready: 1}, {nominated: 'node-a'}, 'not nominated'],
	[{node: 'node-a'}, {cordoned: false, ready: true}, {cordoned: true}, 'node-a: Ready'],
	[{nodes: '$zoneKey=b'}, {taint: 'x-'}, {taint: 'x:NoSchedule'}, 'node-b: no taint'],
	[{node: 'node-a'}, {label: '$zoneKey=a'}, {label: '$zoneKey-'}, 'zone=a'],
	[{budget: 'web'}, {allows: 2}, {allows: 0}, '2 disruptions allowed'],
];

for (const [subject, right, wrong, saw] of checks) {
	test(`${JSON.stringify({...subject, ...wrong})} fails and says what it saw`, async (t) => {
		const expectations = [right, wrong].map((check) => ({expect: {...subject, ...check, within: '5s'}}));
		const {steps, reason} = await play([web, unplaced, pinned, ownBudget, ...expectations]);
		t.deepEqual(
			steps.slice(-2).map(({result}) => result),
			['passed', 'failed'],
		);
		t.is(reason.code, 'checkpoint-late');
		t.true(say(reason).includes(saw), `It said: ${say(reason)}`);
	});
}

test('a checkpoint that must last fails when it lapses', async (t) => {
	const tolerations = [{operator: 'Exists', tolerationSeconds: 20, effect: 'NoExecute'}];
	const steps = (stay) => [
		{deploy: {name: 'db', kind: 'Pod', on: 'node-a', spec: {tolerations}}, expect: {pods: 'app=db', ready: 1}},
		{taint: {node: 'node-a', with: 'x:NoExecute'}, expect: {pods: 'app=db', ready: 1, for: stay}},
	];
	t.like(await play(steps('19s')), {result: 'passed'});
	const {reason} = await play(steps('21s'));
	t.is(say(reason), '"app=db: ready 1, for 21s" did not stay true for 21s. Saw: 0 ready');
	t.is(say(reason, 'fr'), '« app=db : prêts 1, pendant 21s » n’est pas resté vrai pendant 21s. Observé : 0 prêt');
});

test('the example of the design runs as it is written', async (t) => {
	const {metadata, ...manifest} = deployment('evincables', {replicas: 6});
	const file = saved(`
name: noexecute-taint
title: {en: The NoExecute effect, fr: L'effet NoExecute}
needs: {nodes: 2}
steps:
  - say: {en: Six replicas and no toleration., fr: Six réplicas, aucune toleration.}
    apply: ${JSON.stringify({...manifest, metadata: {name: metadata.name}})}
  - expect: {pods: app=evincables, ready: 6}
  - pick: {as: target, hosting: app=evincables}
  - taint: {node: $target, with: "urgence=oui:NoExecute"}
  - expect: {pods: app=evincables, notOn: $target, ready: 6, within: 60s}
`);
	const {result, steps} = await play(file, {language: 'fr', values: {target: 'node-c'}});
	t.is(result, 'passed');
	t.is(steps[0].say, 'Six réplicas, aucune toleration.');
	t.regex(steps[3].commands[0], /^kubectl taint nodes node-c urgence=oui:NoExecute/);
});

test('a parameter keeps its type through --set, and $$ is a dollar', async (t) => {
	const scenario = {
		parameters: {count: 1, app: null},
		steps: [
			{say: `$$count is $\{count}`, deploy: {name: '$app', replicas: '$count'}, expect: {workload: '$app', ready: 4}},
		],
	};
	const {result, steps} = await play(scenario, {values: {count: '4', app: 'web', image: 'mirror/pause:1'}});
	t.deepEqual([result, steps[0].say], ['passed', '$count is 4']);
	t.regex(steps[0].manifest, /image: mirror\/pause:1/);
	await t.throwsAsync(play(scenario), {code: 'variable-unset'});
	const {mistakes} = await t.throwsAsync(play(scenario, {values: {app: 'web', count: 'many'}}));
	t.is(mistakes[0].text.code, 'entry-type');
});

test('a manifest given by path is taken as it is, and its own image is not restricted', async (t) => {
	const folder = temporaryFolder();
	const container = {name: 'c', image: 'nginx', args: ['$HOME', '$image']};
	saved(
		JSON.stringify({apiVersion: 'v1', kind: 'Pod', metadata: {name: 'p'}, spec: {containers: [container]}}),
		'p.json',
		folder,
	);
	const {steps} = await play(scenarioFile([{apply: 'p.json'}], 'test', folder));
	t.deepEqual(parse(steps[0].manifest).spec.containers, [container]);
});

test('a seed repeats its random picks, and other seeds reach every node', async (t) => {
	const steps = [{repeat: {times: 4, steps: [{pick: {as: 'any', random: true}}]}}];
	const picks = async (seed) => {
		const report = await play(steps, {seed});
		return report.steps.map(({output}) => say(output[0]));
	};

	t.deepEqual(await picks(5), await picks(5));
	const firsts = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8, 9].map(async (seed) => picks(seed)));
	t.is(new Set(firsts.map(([first]) => /^any = (\S+) \(seed \d\)$/.exec(first)[1])).size, 3);
});

const zonePicks = [
	['uses the zones that are there', ['x', 'x', 'y'], 'n = n0, m = n2, y = x, z = y', 'topology.kubernetes.io/zone'],
	['labels nodes that have no zone', [undefined, undefined], 'n = n0, m = n1, y = a, z = b', 'zone'],
	['leaves a single zone’s label alone', ['x', 'x'], 'n = n0, m = n1, y = a, z = b', 'kubedrill.dev/zone'],
];

for (const [title, zones, output, key] of zonePicks) {
	test(`a pick of zones ${title}`, async (t) => {
		const cluster = await simulated(zones.map((zone, index) => node(`n${index}`, {zone})));
		const before = fingerprint(cluster);
		const {result, steps} = await play(
			[{pick: {as: ['n', 'm'], zones: ['y', 'z']}}, {say: '$zoneKey', expect: {node: '$m', label: '$zoneKey=$z'}}],
			{cluster},
		);
		t.deepEqual([result, steps[0].output[0], steps[1].say], ['passed', output, key]);
		t.deepEqual(fingerprint(cluster), before);
	});
}

test('confinement keeps pods on the picked nodes, and is left out where it rules nothing out', async (t) => {
	const steps = (confine) => [{pick: {as: 'one', confine}}, web];
	const [narrow, wide] = [await play([...steps(true), {expect: {pods: 'app=web', on: '$one'}}]), await play(steps(3))];
	t.is(narrow.result, 'passed');
	t.notRegex(wide.steps[1].manifest, /affinity/);
});

test('an included scenario shares the picks, and is tidied away unless kept', async (t) => {
	const folder = temporaryFolder();
	scenarioFile([{pick: {as: 'n'}}, {label: {node: '$n', with: 'a=b'}}, web, {cordon: '$n'}], 'inner', folder);
	const outer = (keep) => [
		{pick: {as: ['m', 'n']}},
		{include: {scenario: 'inner', keep}},
		{expect: {pods: 'app=web', count: keep ? 3 : 0, terminating: 0, within: '0'}},
		{expect: {node: 'node-b', cordoned: keep, label: keep ? 'a=b' : 'a-', within: '0'}},
	];
	for (const keep of [true, false]) {
		const {result, reason, steps, summary} = await play(scenarioFile(outer(keep), 'outer', folder));
		t.deepEqual([result, reason], ['passed', undefined]);
		t.is(steps[1].section, 'inner');
		t.deepEqual(summary, []);
	}
});

test('the steps to come show a pick as soon as it is made, but not one that will be made again', async (t) => {
	let titles;
	await play([{repeat: {times: 2, steps: [{pick: {as: 'n'}}, {say: 'On $n'}]}}], {
		onProgress({steps}) {
			titles ??= steps[0].result === 'running' ? [steps[1].title, steps[3].title] : undefined;
		},
	});
	t.deepEqual(titles, ['On node-a', 'On $n']);
});

const shop = [deployment('shop', {replicas: 3})];
const atLeast = (min, workload = 'default/shop') => [{workload, ready: {min}}];

test('a broken invariant aborts the step and undoes the run', async (t) => {
	const cluster = await simulated(shop);
	const before = fingerprint(cluster);
	const steps = [{taint: {node: ['node-a', 'node-b'], with: 'x:NoExecute'}}, {wait: '1h'}, {say: 'Never'}];
	const report = await play({invariants: atLeast(2), steps}, {cluster});
	t.regex(say(report.reason), /^The invariant "default\/shop: ready min 2" broke. Saw: 1 ready/);
	t.like(report, {result: 'failed', invariants: [{result: 'failed'}]});
	t.is(report.steps.at(-1).result, 'skipped');
	t.true(report.seconds < 60);
	t.deepEqual(fingerprint(cluster), before);
});

test('an invariant that holds passes, and one that is false from the start skips the run', async (t) => {
	const steps = [{drain: {node: 'node-a', bystanders: true}}];
	t.like(await play({invariants: atLeast(2), steps}, {among: shop}), {
		result: 'passed',
		invariants: [{result: 'passed'}],
	});
	t.like(await play({invariants: atLeast(4), steps}, {among: shop}), {result: 'skipped'});
});

test('news of one invariant does not keep the next from being judged', async (t) => {
	const invariants = [
		{node: 'node-a', ready: true},
		{node: 'node-a', cordoned: true},
	];
	const {result, reason} = await play({invariants, steps: [web]});
	t.deepEqual([result, reason?.code], ['skipped', 'invariant-false']);
});

test('an invariant that never comes true fails the run', async (t) => {
	const {reason} = await play({invariants: atLeast(1, 'wbe'), steps: [web]});
	t.is(reason.code, 'invariant-never');
});

test('stepping stops before each step with its commands, and holds an answer back', async (t) => {
	const stepper = new Stepper(true);
	const cluster = await simulated();
	const stops = [];
	await play([{cordon: 'node-a'}, {ask: {question: 'Why?', answer: 'So.'}}, {say: 'The end'}], {
		cluster,
		stepper,
		onProgress({phase, steps, current}) {
			if (phase === 'paused') {
				const {commands, answer} = steps[current];
				stops.push([current, commands[0] ?? answer, cluster.state.get('Node', 'node-a').isCordoned]);
				stepper.advance();
			}
		},
	});
	t.deepEqual(stops, [
		[0, 'kubectl cordon node-a', false],
		[1, undefined, true],
		[1, 'So.', true],
		[2, undefined, true],
		[2, undefined, true],
	]);
});

test('fastForward skips a long wait at the real pace, and restores the speed', async (t) => {
	const cluster = await simulated([], 'real');
	cluster.speed = 20;
	const speeds = new Set();
	cluster.onUpdate(() => speeds.add(cluster.speed));
	t.like(await play([{...web, fastForward: true}], {cluster}), {result: 'passed'});
	t.true(speeds.has(100));
	t.is(cluster.speed, 20);
});

test('explain shows the scores', async (t) => {
	const {steps} = await play([web, {explain: {workload: 'web'}}]);
	t.regex(textLines(outputBlocks(steps[1])).join('\n'), /node-a.*score \d+/s);
});
