import {readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {split} from 'shlex';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {saved} from '../support/files.js';
import {budget, deployment} from '../support/manifests.js';
import {threeNodes} from '../support/simulated.js';

async function reportOf(name, words, options) {
	const file = path.join(temporaryFolder(), name);
	const result = await kubedrill([...words, '--report', file], options);
	return {...result, text: readFileSync(file, 'utf8')};
}

const listOf = (...items) => saved(JSON.stringify({apiVersion: 'v1', kind: 'List', items}), 'cluster.json');
const web = [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 1})];

test('the walk that opens the page on maintenance works, in its order', async (t) => {
	const [walk] = readFileSync(new URL('../../docs/maintenance.md', import.meta.url), 'utf8').split('\n## ');
	const cwd = temporaryFolder();
	const codes = [];
	for (const line of walk.match(/^kubedrill .*/gmv)) {
		const {code} = await kubedrill(split(line).slice(1), {cwd});
		codes.push(code);
	}

	t.deepEqual(codes, [1, 1, 0, 0, 0, 1]);
	const [ticket, night] = ['ticket', 'night'].map((name) => readFileSync(path.join(cwd, `${name}.html`), 'utf8'));
	t.regex(ticket, /<\/h1>\s*<section class="good">\s*<h2>GO<[^]*<svg[^]*<td>storefront<[^]*shop\/stock-sync/);
	t.regex(night, /<h2>GO<[^]*9 of 9 nodes done[^]*Lowest ready, actual[^]*Wave 9 of 9/);
});

test('a plan saved from manifests loads, and not on another cluster', async (t) => {
	const [from, file] = [listOf(...threeNodes, ...web), path.join(temporaryFolder(), 'plan.json')];
	const {stderr} = await kubedrill(['plan', '--from', from, '--save', file]);
	t.true(stderr.includes(`--run --from=${from}`));
	const loaded = await kubedrill(['plan', '--from', from, '--load', file, '-o', 'json']);
	t.deepEqual([loaded.code, JSON.parse(loaded.stdout).changes], [0, []]);

	await kubedrill(['plan', '--demo', 'worker-1', '--save', file]);
	t.like(await kubedrill(['plan', '--demo=production', '--load', file]), {code: 1, stdout: ''});
});

for (const command of [['audit'], ['plan'], ['plan', '--run'], ['forecast', 'upgrade', '--platform=gke']]) {
	test(`text stays text in the ticket of ${command.join(' ')}`, async (t) => {
		const hostile = '</svg><script>x</script> [a](http://b) | `c` \u001B[31m\u0007\u202E\n# d';
		const solo = deployment('solo', {replicas: 1});
		const cronJob = {apiVersion: 'batch/v1', kind: 'CronJob', metadata: {name: 'tick'}, spec: {schedule: hostile}};
		const cluster = listOf(...threeNodes, solo, cronJob);
		const snapshot = path.join(temporaryFolder(), '<i>.json');
		await kubedrill(['snapshot', snapshot, '--from', cluster]);
		// No API server would take such a name or label, but a file may hold them.
		const stored = JSON.parse(
			readFileSync(snapshot, 'utf8').replaceAll('"node-a"', command[0] === 'audit' ? '"<img src=x>"' : '"node-a"'),
		);
		stored.items.find(({kind}) => kind === 'Deployment').metadata.labels = {team: hostile};
		const entry = {workload: 'default/solo', reason: hostile, owner: '<b>ana</b>', expires: '2999-01-31'};
		const from = saved(JSON.stringify(stored), '<i>.json');
		const words = [
			...command,
			'--from',
			from,
			'--owner-label',
			'team',
			'--accept-file',
			saved(JSON.stringify([entry])),
		];

		const {text: page} = await reportOf('ticket.html', words);
		t.notRegex(page, /<(script|img|i|b|a)\b/);
		t.regex(page, /<td>&lt;\/svg>&lt;script>x[^]*<td>&lt;b>ana&lt;\/b><\/td>\s*<td><time>2999-01-31/);
		const {text: markdown} = await reportOf('ticket.md', words);
		t.notRegex(markdown.replaceAll(/```sh[^]*?```/g, ''), /(?<!\\)[<`]|(?<!\\)\[a|^# d/m);
		t.true(markdown.includes(String.raw`\<script>x\</script> \[a]\(http\://b) \|`));
		t.notRegex(page + markdown, /[[\p{Cc}\p{Bidi_Control}]--[\n\t]]/v);
	});
}

test('a snapshot without CronJobs says so in the ticket, and nowhere else', async (t) => {
	const file = path.join(temporaryFolder(), 'snapshot.json');
	await kubedrill(['snapshot', file, '--from', listOf(...threeNodes, ...web)]);
	const stored = JSON.parse(readFileSync(file, 'utf8'));
	const older = saved(
		JSON.stringify({...stored, kinds: stored.kinds.filter((kind) => kind !== 'CronJob')}),
		'old.json',
	);
	const {code, text} = await reportOf('ticket.md', ['plan', '--from', older]);
	t.is(code, 0);
	t.regex(text, /^# .*\n\n## GO\n[^]*No node time was given[^]*CronJobs were not checked/);
	const {stdout, stderr} = await kubedrill(['forecast', 'drain', 'node-a', '--from', older]);
	t.notRegex(stdout + stderr, /cronjob/i);
});

test('a no-go keeps every finding under its head, in French too', async (t) => {
	const {code, text} = await reportOf('ticket.md', [
		'audit',
		'--demo=production',
		'--node-time',
		'12m',
		'--lang',
		'fr',
	]);
	t.is(code, 1);
	t.regex(text, /^# .*\n\n## NO-GO[^]*^## Fenêtre[^]*un par un[^]*^## Retour arrière[^]*Correctif/m);
});

test("an upgrade's ticket has its stop, and its platform's way back", async (t) => {
	const from = listOf(...threeNodes, web[0], budget('web', {maxUnavailable: 0}));
	const {code, text} = await reportOf('ticket.md', ['forecast', 'upgrade', '--platform=aks', '--from', from]);
	t.is(code, 1);
	t.regex(text, /^## NO-GO[^]*only to where the upgrade stops[^]*\| blocked \|[^]*az aks nodepool operation-abort/m);

	const open = ['forecast', 'upgrade', '--platform=kured', '--node-time=1h', '--from', listOf(...threeNodes, ...web)];
	const {text: go} = await reportOf('ticket.md', open);
	t.regex(go, /^## GO[^]*^\| Likely \| 3h[^]*kured-node-lock.* --context CONTEXT$/m);
});

test('static pods that go with their node are nobody affected', async (t) => {
	const {text} = await reportOf('ticket.md', ['forecast', 'upgrade', '--platform=gke', '--demo=production']);
	const [affected] = /^## Who is affected[^]*?^## /m.exec(text);
	t.regex(affected, /shop\/Deployment\/web/);
	t.notRegex(affected, /etcd/);
});

test('a drill writes a page too', async (t) => {
	const {text} = await reportOf('drill.HTML', ['run', 'noexecute-taint', '--demo']);
	t.regex(text, /^<!doctype html><html lang="en">[^]*<table>/);
});

test('bad flags are refused before any work', async (t) => {
	for (const flag of ['--node-time=12', '--node-time=2d', '--owner-label=team=web', '--window-start=25:00']) {
		t.like(await kubedrill(['plan', '--demo', flag]), {code: 2, stdout: ''}, `with ${flag}`);
	}
});
