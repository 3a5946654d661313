import test from 'ava';
import {Guard} from '../../source/guard/guard.ts';
import {newRun} from '../../source/operations/run.ts';
import {perform} from '../../source/operations/perform.ts';
import {adviceOf, say} from '../../source/words/say.ts';
import {deployment, node, pod, priorityClass} from '../support/manifests.js';
import {controlPlane, drills, fingerprint, play, simulated, threeNodes} from './support.js';

const pickOne = [{pick: {as: 'target'}}];
const picked = ({steps}) => steps[0].output[0];
const on = (nodeName, name, options) => pod(name, {nodeName, ...options});
const classOf = (name, value, fields) => ({apply: priorityClass(name, value, fields)});

async function claim(cluster, name) {
	await new Guard({cluster, run: newRun('other', cluster.now())}).note(name, 'claim', () => 'scenario');
}

/** Runs a scenario that must stop before it writes anything. */
async function stopped(t, scenario, {among, cluster, ...options} = {}) {
	cluster ??= await simulated(among);
	const changes = [];
	cluster.subscribe((change) => changes.push(change));
	const report = await play(scenario, {cluster, ...options});
	t.deepEqual(changes, []);
	return report;
}

test('a pick takes the node with the fewest bystanders', async (t) => {
	const among = [on('node-a', 'a1'), on('node-a', 'a2'), on('node-b', 'b1'), on('node-c', 'c1'), on('node-c', 'c2')];
	t.is(picked(await play(pickOne, {among})), 'target = node-b');
});

test('among equals, a pick takes the node whose bystanders would be missed least', async (t) => {
	const among = [node('a'), node('b'), node('c'), on('a', 'bare'), deployment('shop', {replicas: 2})];
	t.is(picked(await play(pickOne, {among})), 'target = b');
});

test('a pick takes the control plane last, however empty', async (t) => {
	const among = [controlPlane('a-cp'), node('worker'), on('worker', 'busy')];
	t.is(picked(await play([{pick: {as: ['one', 'two']}}], {among})), 'one = worker, two = a-cp');
});

test('a pick passes over a node that another run is using', async (t) => {
	const cluster = await simulated();
	await claim(cluster, 'node-a');
	t.is(picked(await play(pickOne, {cluster})), 'target = node-b');
});

test('a node that another run is using is refused by name too', async (t) => {
	const cluster = await simulated();
	await claim(cluster, 'node-a');
	for (const [steps, values] of [[pickOne, {target: 'node-a'}], [[{say: 'x'}, {cordon: 'node-a'}]]]) {
		const {result, reason} = await stopped(t, steps, {cluster, values});
		t.is(result, 'skipped');
		t.regex(say(reason), /node-a is in use by run \w+ \(other/);
	}
});

test('two runs at once take different nodes', async (t) => {
	const cluster = await simulated();
	const before = fingerprint(cluster);
	const steps = [...pickOne, {wait: '1m'}];
	const reports = await Promise.all([play(steps, {cluster}), play(steps, {cluster})]);
	t.deepEqual(reports.map((report) => picked(report)).toSorted(), ['target = node-a', 'target = node-b']);
	t.deepEqual(fingerprint(cluster), before);
});

test('a misspelt node is bad input, found before the first step', async (t) => {
	const {exitCode, reason, hint} = await stopped(t, [{deploy: {name: 'web'}}, {cordon: 'node-aa'}]);
	t.deepEqual([exitCode, adviceOf({text: reason, hint})], [2, 'Did you mean "node-a"?']);
});

test('a drain spares bystanders unless the step says otherwise', async (t) => {
	const among = [deployment('shop', {replicas: 3})];
	const theirs = {workload: 'default/shop', at: 'node-a'};
	const {result, reason, steps} = await play(
		[
			{drain: 'node-a', expect: {...theirs, ready: 1, for: '1m'}},
			{drain: {node: 'node-a', bystanders: true}, expect: {...theirs, count: 0}},
		],
		{among},
	);
	t.deepEqual([result, reason], ['passed', undefined]);
	t.regex(steps[0].commands[0], /--pod-selector=kubedrill.dev\/drill=kubedrill-/);
	t.notRegex(steps[1].commands[0], /pod-selector/);
});

test('an ordinary pod preempts nothing, whatever ranks below it', async (t) => {
	const among = [node('only'), priorityClass('last', -2000), on('only', 'spare', {cpu: 4, priorityClassName: 'last'})];
	const {result, reason} = await play(
		[
			{
				deploy: {name: 'web'},
				expect: [
					{pods: 'app=web', pending: 1, for: '1m'},
					{pods: 'app=spare', namespace: 'default', ready: 1, for: '1m'},
				],
			},
		],
		{among},
	);
	t.deepEqual([result, reason], ['passed', undefined]);
});

const twoClasses = [classOf('low', 10), classOf('high', 1_000_000)];
const preemptor = (fields) => ({deploy: {name: 'vip', spec: {priorityClassName: 'high'}, ...fields}});

test('priority classes are prefixed, and rank at the very bottom', async (t) => {
	const {cluster, namespace} = await play([...twoClasses, preemptor({on: 'node-a'})], {shouldKeep: true});
	t.is(cluster.state.get('PriorityClass', `${namespace}-low`).value, -(2 ** 31));
	t.is(cluster.state.inNamespace('Pod', namespace)[0].spec.priority, -(2 ** 31) + 1);
});

const unsafe = {
	'a preemptor that is not pinned': [[preemptor()], {code: 'preemptor-unpinned', facts: ['Deployment vip', 3]}],
	'a preemptor that a patch unpins': [
		[
			preemptor({on: 'node-a'}),
			{patch: {object: 'deployment/vip', with: {spec: {template: {spec: {nodeSelector: null}}}}}},
		],
		{code: 'preemptor-unpinned'},
	],
	'a patch that borrows a system class': [
		[
			{deploy: {name: 'web'}},
			{
				patch: {
					object: 'deployment/web',
					with: {spec: {template: {spec: {priorityClassName: 'system-node-critical'}}}},
				},
			},
		],
		{code: 'applied-class'},
	],
	'a preemptor beside a bystander that ranks lower': [
		[preemptor({on: 'node-c'})],
		{code: 'preemptor-outranks', facts: ['Deployment vip', ['default/lowest'], 'node-c']},
	],
};

for (const [name, [steps, expected]] of Object.entries(unsafe)) {
	test(`refuses ${name}`, async (t) => {
		const among = [priorityClass('bottom', -(2 ** 31)), on('node-c', 'lowest', {priorityClassName: 'bottom'})];
		const {result, reason} = await stopped(t, [...twoClasses, ...steps], {among});
		t.is(result, 'refused');
		t.like({...reason}, expected);
	});
}

test('a label or taint that was there is changed only with overwrite, and comes back', async (t) => {
	const cluster = await simulated([node('a', {labels: {disk: 'hdd'}, taints: ['team=x:PreferNoSchedule']})]);
	const before = fingerprint(cluster);
	const edits = [
		['label', 'disk=ssd'],
		['label', 'disk-'],
		['taint', 'team=y:PreferNoSchedule'],
		['taint', 'team-'],
	];
	for (const [action, edit] of edits) {
		const {reason} = await stopped(t, [{[action]: {node: 'a', with: edit}}], {cluster});
		t.is(reason.code, 'need-overwrite');
		const step = {[action]: {node: 'a', with: edit, overwrite: true}, expect: {node: 'a', [action]: edit}};
		t.like(await play([step], {cluster}), {result: 'passed'});
		t.deepEqual(fingerprint(cluster), before);
	}
});

test('an existing workload is scaled back', async (t) => {
	const cluster = await simulated([deployment('shop', {replicas: 2})]);
	const before = fingerprint(cluster);
	const step = {scale: {workload: 'default/shop', replicas: 5}, expect: {workload: 'default/shop', ready: 5}};
	t.like(await play([step], {cluster}), {result: 'passed'});
	t.deepEqual(fingerprint(cluster), before);
});

test('a scenario cannot patch what it did not apply', async (t) => {
	const {exitCode} = await stopped(t, [{patch: {object: 'pod/default/theirs', with: {}}}], {among: [pod('theirs')]});
	t.is(exitCode, 2);
});

test('with keep, the changes stay for undo', async (t) => {
	const cluster = await simulated();
	const before = fingerprint(cluster);
	const {id, leftovers} = await play([{cordon: 'node-a'}], {cluster, shouldKeep: true});
	t.true(cluster.state.get('Node', 'node-a').isCordoned);
	t.true(leftovers.some((text) => say(text) === 'node/node-a cordoned'));
	await perform({type: 'undo', runs: [id]}, {cluster, run: newRun('undo', cluster.now())});
	t.deepEqual(fingerprint(cluster), before);
});

for (const drill of drills) {
	test(`${drill} is undone wherever it is interrupted`, async (t) => {
		const phases = [];
		await play(drill, {onProgress: ({phase}) => phases.push(phase)});
		const total = phases.lastIndexOf('running');
		t.true(total > 20);
		for (let stop = 1; stop < total; stop += 3) {
			const cluster = await simulated(threeNodes());
			const before = fingerprint(cluster);
			const controller = new AbortController();
			let seen = 0;
			const onProgress = () => ++seen === stop && controller.abort();
			t.like(await play(drill, {cluster, onProgress, signal: controller.signal}), {
				result: 'interrupted',
				exitCode: 130,
			});
			t.deepEqual(fingerprint(cluster), before);
		}
	});
}

for (const kind of ['Node', 'Namespace']) {
	test(`a ${kind} that is deleted mid-run fails it cleanly`, async (t) => {
		const cluster = await simulated();
		const {result, reason, leftovers} = await play([...pickOne, {say: 'Now'}, {wait: '1h'}], {
			cluster,
			onProgress({current, steps, namespace, phase}) {
				if (current === 2 && steps[2].result === 'running' && phase === 'running' && !t.context.deletion) {
					t.context.deletion = cluster.delete({kind, name: kind === 'Node' ? 'node-a' : namespace});
				}
			},
		});
		t.deepEqual([result, leftovers], ['failed', []]);
		t.deepEqual([reason.code, reason.facts[0]], ['deleted-mid-run', kind]);
	});
}
