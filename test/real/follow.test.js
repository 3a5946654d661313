import {spawnKubedrill} from '../support/cli.js';
import {realTest} from '../support/real-test.js';
import {studentOn} from '../support/student.js';

async function follow(t, cluster, name = 'lab-10.2') {
	const child = spawnKubedrill(['run', name, '--follow', '-n', 'tp-k8s', '-o', 'json'], {env: cluster.env});
	t.teardown(() => child.kill('SIGKILL'));
	await child.waitFor('[1/');
	return async () => {
		const {code, stdout, stderr} = await child.exit;
		return {code, stderr, ...JSON.parse(stdout).runs[0]};
	};
}

const resultsOf = ({steps}) => steps.map(({result}) => result);
const passed = (length) => Array.from({length}, () => 'passed');

realTest('the whole handout, typed without a pause, ticks every checkpoint', async (t, cluster) => {
	const ended = await follow(t, cluster);
	const student = studentOn(cluster, ['node-c', 'node-a', 'node-b']);
	for (const step of [1, 2, 3, 4, 5, 6, 7, 8, 'unlabel', 'leave']) {
		await student[step]();
	}

	const run = await ended();
	t.like(run, {code: 0, result: 'passed'});
	t.deepEqual(run.leftovers, []);
	t.deepEqual(resultsOf(run), passed(9));
	t.deepEqual(resultsOf({steps: run.steps.flatMap(({checkpoints}) => checkpoints)}), passed(21));
	t.is(run.steps[2].commands[0], 'kubectl label node node-c disque=ssd');
});

realTest('a student who is joined late, skips step 7 and forgets the labels', {nodes: 4}, async (t, cluster) => {
	const student = studentOn(cluster, ['node-a', 'node-d', 'node-b']);
	await student[1]();
	await student[3]();
	const ended = await follow(t, cluster);
	for (const step of [4, 5, 6, 8, 'leave']) {
		await student[step]();
	}

	const run = await ended();
	t.like(run, {code: 0, result: 'passed'});
	t.deepEqual(resultsOf(run), ['passed', 'skipped', 'skipped', ...passed(3), 'skipped', ...passed(2)]);
	t.deepEqual(resultsOf({steps: run.steps[4].checkpoints}), ['passed', 'skipped', 'passed']);
	t.regex(run.stderr, /NoExecute \(skipped\)/v);
	t.is(run.leftovers.length, 5);
	t.is(run.leftovers[0], 'node-a: label disque=ssd (kubectl label nodes node-a disque-)');
});
