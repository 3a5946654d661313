import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {antiAffinity, budget, deployment, namespace, priorityClass} from '../support/manifests.js';
import {clusterOf, dumpOf, nodes} from './_cluster.js';

const web = deployment('web', {replicas: 2, ...antiAffinity('web')});
// What every cluster has, and a whole dump shows.
const fixtures = [
	namespace('default'),
	priorityClass('system-cluster-critical', 2e9),
	{apiVersion: 'v1', kind: 'Service', metadata: {name: 'kubernetes', namespace: 'default'}},
];
const healthy = await clusterOf(fixtures, nodes('a b'), web, nodes('c'));
const closed = await clusterOf(fixtures, nodes('a b'), [web, budget('web', {minAvailable: 2})], nodes('c'));

const run = (cluster, line, isKept) => kubedrill([...line.split(' '), '--from', '-'], {input: dumpOf(cluster, isKept)});

async function json(cluster, line, isKept) {
	const {code, stdout} = await run(cluster, `${line} -o json`, isKept);
	return {code, ...JSON.parse(stdout)};
}

function fileWith(name, text = '') {
	const file = path.join(temporaryFolder(), name);
	writeFileSync(file, text);
	return file;
}

test('forecast gives its contract in JSON, and exits with 0 only when safe', async (t) => {
	t.like(await json(healthy, 'forecast drain a'), {
		code: 0,
		verdict: 'safe',
		pods: [{fate: 'moved', to: 'c'}],
		workloads: [{workload: 'default/Deployment/web', desired: 2, minReady: 1, finalReady: 2}],
	});
	t.like(await json(closed, 'forecast drain a'), {code: 1, verdict: 'blocked', pods: [{fate: 'blocked', to: null}]});
	t.like(await json(closed, 'forecast taint a k=v:NoExecute'), {code: 1, verdict: 'degraded'});
	t.like(await json(healthy, 'forecast outage --zone a'), {code: 0, pods: [{from: 'a', to: 'c'}]});
	const file = fileWith('big.json', JSON.stringify(deployment('big', {cpu: 9})));
	t.like(await json(healthy, `forecast apply ${file}`), {code: 1, pods: [{fate: 'pending'}]});
});

test('in French the report changes, and the JSON does not', async (t) => {
	const report = fileWith('audit.md');
	const {stdout} = await run(closed, `audit --lang fr --report ${report}`);
	t.regex(stdout, /BLOQUÉ : Un budget.*\n.*exige 2 pods prêts sur 2.*\n.*drain de a et b.*\n.*Correctif : /);
	t.regex(readFileSync(report, 'utf8'), /^\| c \| sûr \|$/m);
	for (const line of ['forecast drain a', 'audit', 'plan']) {
		t.deepEqual(await json(closed, `${line} --lang fr`), await json(closed, line));
	}
});

test('an empty namespace in a manifest is the default one', async (t) => {
	const file = fileWith('web.json', JSON.stringify(deployment('web', {replicas: 0, namespace: ''})));
	const {workloads} = await json(healthy, `forecast apply ${file} -n default`);
	t.like(workloads, [{workload: 'default/Deployment/web', finalReady: 0}]);
	const other = await json(healthy, `forecast apply ${file} -n other`);
	t.false(other.workloads.some(({workload}) => workload.startsWith('default/')));
});

test('forecast tells its basis, its reason and a fix', async (t) => {
	const {stdout} = await run(closed, 'forecast drain a');
	t.regex(stdout, /Based on .*1 budget/);
	t.regex(stdout, /BLOCKED.*\n.*needs 2 of 2 pods ready/);
	t.regex(stdout, /Fix: Set budget default\/web to maxUnavailable 1\n\s+kubectl patch /);
});

test("a file without the pods' owners is unknown", async (t) => {
	const {verdict, unknown} = await json(healthy, 'forecast drain a', ({kind}) => kind === 'Node' || kind === 'Pod');
	t.is(verdict, 'unknown');
	t.regex(unknown.join('\n'), /ReplicaSet default\/web-/);
});

const mistakes = [
	['forecast drian a', /Did you mean "drain"/],
	['forecast drain z', /no node named "z"/],
	['forecast taint a k=v', /not a taint/],
	['forecast outage --zone z', /zones are a, b, c/],
	['forecast drain a --zone a', /--zone has no meaning/],
	['audit -n defualt', /Did you mean "default"/],
	['plan --max-parallel 0', /1 or more/],
	['plan --run --deadline 25:00', /not a deadline/],
	['plan --load plan.json --accept web', /--accept would change the plan/],
];

for (const [line, message] of mistakes) {
	test(`"${line}" is explained`, async (t) => {
		const {code, stderr} = await run(healthy, line);
		t.regex(stderr, message);
		t.is(code, 2);
	});
}

test('audit writes JUnit and Markdown, and exits with 1 unless all is safe', async (t) => {
	const [junit, report] = [fileWith('audit.xml'), fileWith('audit.md')];
	t.like(await json(closed, `audit --junit ${junit} --report ${report}`), {
		code: 1,
		nodes: [{name: 'a', verdict: 'blocked'}],
		zones: [{name: 'a', verdict: 'degraded'}],
		findings: [{cause: 'closed-budget', nodes: ['a', 'b']}],
	});
	t.regex(readFileSync(junit, 'utf8'), /tests="1" failures="1"/);
	t.regex(readFileSync(report, 'utf8'), /^## BLOCKED: A budget that can never[^]*^\| c \| safe \|$/m);
	t.like(await run(healthy, 'audit'), {code: 0});
});

test('audit checks its files before it works, and leaves them as they were', async (t) => {
	const old = fileWith('old.xml', 'old');
	const folder = path.dirname(old);
	for (const [junit, report] of [
		[old, folder],
		[path.join(folder, 'new.xml'), path.join(folder, 'none', 'audit.md')],
	]) {
		t.like(await run(healthy, `audit --junit ${junit} --report ${report}`), {code: 2, stdout: ''});
	}

	t.deepEqual([readdirSync(folder), readFileSync(old, 'utf8')], [['old.xml'], 'old']);
});

test('a saved plan runs as it was approved', async (t) => {
	const file = fileWith('plan.json');
	const {code, waves} = await json(healthy, `plan b c --save ${file}`);
	t.deepEqual([code, waves], [0, [['b'], ['c']]]);
	t.like(await json(healthy, `plan --load ${file} --run`), {code: 0, result: 'completed', waves});

	const saved = JSON.parse(readFileSync(file, 'utf8'));
	for (const [change, message] of [
		[{version: 99}, /version 99/],
		[{waves: [['b'], ['b']]}, /in two waves/],
		[{format: 1}, /not a saved plan/],
	]) {
		const refusal = await run(healthy, `plan --load ${fileWith('bad.json', JSON.stringify({...saved, ...change}))}`);
		t.regex(refusal.stderr, message);
		t.is(refusal.code, 2);
	}
});

test('plan exits with 1 when it leaves a node out', async (t) => {
	t.like(await json(closed, 'plan'), {code: 1, waves: [['c']], blocked: [{name: 'a'}, {name: 'b'}]});
});
