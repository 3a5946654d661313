import test from 'ava';
import {clusterOf, dumpOf, nodes} from '../forecast/_cluster.js';
import {kubedrill} from '../support/cli.js';
import {withUniversal} from '../support/large-cluster.js';
import {budget, deployment} from '../support/manifests.js';
import {guarded} from './_upgrade.js';

const pool = (name, names) => nodes(names, {labels: {'eks.amazonaws.com/nodegroup': name}});
const inPool = (name) => ({nodeSelector: {'eks.amazonaws.com/nodegroup': name}});

const input = dumpOf(
	await clusterOf(
		[...withUniversal([])],
		[...pool('web', 'a1 a2 a3'), ...pool('reports', 'b1 b2')],
		[
			...guarded('web', {...inPool('web'), volumes: [{name: 'tmp', emptyDir: {}}]}),
			deployment('reports', {replicas: 2, ...inPool('reports')}),
			budget('reports', {maxUnavailable: 0}),
		],
	),
);

const run = async (...flags) => kubedrill(['forecast', 'upgrade', '--from', '-', ...flags], {input});
const web = ['-l', 'eks.amazonaws.com/nodegroup=web'];

test('a label set by hand is noticed when its node is chosen alone', async (t) => {
	const [marked, other] = pool('web', 'a1 a2');
	marked.metadata.labels.disk = 'ssd';
	const cluster = await clusterOf(
		[...withUniversal([])],
		[marked, other],
		guarded('web', {nodeSelector: {disk: 'ssd'}}),
	);
	const {stdout} = await kubedrill(['forecast', 'upgrade', '--from', '-', '-l', 'disk=ssd', '-o', 'json'], {
		input: dumpOf(cluster),
	});
	t.like(JSON.parse(stdout), {verdict: 'unknown', reasons: [{cause: 'placement-rules'}]});
});

test('a pool’s name will do for a selector', async (t) => {
	const {stdout} = await run('-l', 'web', '-o', 'json');
	t.deepEqual(
		JSON.parse(stdout).pools.map(({name}) => name),
		['web'],
	);
});

test('JSON is a forecast’s, with the platform, the steps, the stop and the fixes', async (t) => {
	const {code, stdout} = await run('-o', 'json', '--node-time', '1m');
	const answer = JSON.parse(stdout);
	t.is(code, 1);
	t.like(answer, {
		verdict: 'blocked',
		platform: 'eks',
		seconds: 960,
		stop: {pool: 'reports', what: 'fail'},
		suggestion: null,
	});
	t.like(answer.reasons[0], {cause: 'closed-budget', workload: 'default/Deployment/reports'});
	t.true(answer.reasons[0].text.includes(answer.stop.node));
	t.like(answer.steps.at(-1), {second: 960, what: 'fail', nodes: [answer.stop.node]});
	t.like(answer.pools[0], {
		timeoutSeconds: 900,
		nodeSeconds: 60,
		assumed: ['maxSurge', 'maxUnavailable', 'timeout', 'soak'],
	});
	t.regex(answer.fixes[0].commands[0], /poddisruptionbudget\/reports/);
});

test('a selector chooses the pool, and only a safe upgrade exits with 0', async (t) => {
	t.like(await run(...web), {code: 1});
	const {code, stdout} = await run(...web, '--delete-emptydir-data');
	t.is(code, 0);
	t.regex(stdout, /aws eks update-nodegroup-config .*--nodegroup-name web .*maxUnavailable=3/);
	t.like(await run(...web, '--accept', 'local-data'), {code: 0});
});

test('a release that is too far ahead blocks it', async (t) => {
	const {stdout} = await run(...web, '--delete-emptydir-data', '--to', '1.37', '-o', 'json');
	t.like(JSON.parse(stdout), {verdict: 'blocked', reasons: [{cause: 'version-skew'}]});
});

test('bad settings are refused, naming the cause', async (t) => {
	for (const [flags, words] of [
		[['--max-surge', 'lots'], /--max-surge/],
		[['--max-surge', '0', '--max-unavailable', '0%'], /at least 1/],
		[['--timeout', '400d'], /--timeout/],
		[['--platform', 'ekss'], /eks/],
		[['-l', 'no=such'], /no=such/],
		[['--surge'], /--surge/],
		[['a1'], /a1/],
		[['--watch'], /terminal/],
	]) {
		const {code, stderr} = await run(...flags);
		t.is(code, 2, `with ${flags.join(' ')}: ${stderr}`);
		t.regex(stderr, words);
	}
});

test('nodes that show no platform get the list of them', async (t) => {
	const {code, stderr} = await kubedrill(['forecast', 'upgrade', '--from', '-'], {
		input: dumpOf(await clusterOf(nodes('a1'))),
	});
	t.is(code, 2);
	t.regex(stderr, /--platform: aks, .*kured/);
});
