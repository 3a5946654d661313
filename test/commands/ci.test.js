import {spawnSync} from 'node:child_process';
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import test from 'ava';
import {parse} from 'yaml';
import {fileWith} from '../audit/_gate.js';
import {clusterOf, dumpOf, nodes} from '../forecast/_cluster.js';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {antiAffinity, budget, deployment, namespace, priorityClass} from '../support/manifests.js';

const inShop = {namespace: 'shop'};
const web = deployment('web', {replicas: 3, nodeSelector: {pool: 'web'}, ...antiAffinity('web'), ...inShop});
const singles = ['admin', 'reports'].map((name) => deployment(name, {replicas: 1, ...inShop}));
const shut = budget('web', {maxUnavailable: 0, ...inShop});

const fixtures = [
	namespace('shop'),
	priorityClass('system-cluster-critical', 2e9),
	{apiVersion: 'v1', kind: 'Service', metadata: {name: 'kubernetes', namespace: 'default'}},
];
const open = budget('web', {maxUnavailable: 1, ...inShop});
const dump = fileWith(dumpOf(await clusterOf(fixtures, nodes('a b c d', {labels: {pool: 'web'}}), [web, open])));

/** Runs the example's kubedrill steps as GitHub's shell would, with the accept file that the manual shows. */
function runWorkflow(base, change) {
	const cwd = temporaryFolder();
	for (const [folder, objects] of Object.entries({'base/manifests': base, manifests: change})) {
		mkdirSync(path.join(cwd, folder), {recursive: true});
		writeFileSync(path.join(cwd, folder, 'shop.json'), JSON.stringify(objects));
	}

	writeFileSync(
		path.join(cwd, 'accepted-risks.yaml'),
		/```yaml\n([^`]+)/.exec(readFileSync('docs/ci.md', 'utf8'))[1].replaceAll('2030', '2999'),
	);
	const {steps} = parse(readFileSync('docs/github-actions.yaml', 'utf8')).jobs.audit;
	const script = steps.map(({run = ''}) => run).filter((run) => run.startsWith('kubedrill'));
	const env = {PATH: process.env.PATH, HOME: cwd, NODE: process.execPath, CLI: path.resolve('dist/cli.js')};
	const {status} = spawnSync('bash', ['-e', '-c', ['kubedrill() { "$NODE" "$CLI" "$@"; }', ...script].join('\n')], {
		cwd,
		env,
	});
	return {status, junit: readFileSync(path.join(cwd, 'audit.xml'), 'utf8')};
}

test('the example workflow fails the pull request that shuts a budget, and passes the next', (t) => {
	const first = runWorkflow([web, singles[1]], [web, ...singles, shut]);
	t.is(first.status, 1);
	t.regex(first.junit, /<testsuite name="shop" tests="3" failures="1" errors="0" skipped="2"/);
	t.regex(first.junit, /name="shop\/Deployment\/web" classname="shop"[^>]*>\s*<failure [^>]*closed-budget/);
	t.regex(first.junit, /<skipped [^>]*team-shop/);

	const next = runWorkflow(
		[web, ...singles, shut],
		[web, ...singles, shut, deployment('api', {replicas: 2, ...inShop})],
	);
	t.is(next.status, 0);
	t.regex(next.junit, /name="shop\/Deployment\/api" classname="shop" time="0.000"\/>/);
});

async function json(words, ...objects) {
	const {code, stdout, stderr} = await kubedrill([...words, fileWith(objects), '-o', 'json']);
	return {code, stderr, ...JSON.parse(stdout)};
}

test('a workload that cannot start on stand-in nodes does not pass', async (t) => {
	const besideCache = {topologyKey: 'kubernetes.io/hostname', labelSelector: {matchLabels: {app: 'cache'}}};
	const podAffinity = {requiredDuringSchedulingIgnoredDuringExecution: [besideCache]};
	const stranded = deployment('web', {replicas: 2, affinity: {podAffinity}});
	t.like(await json(['audit', '--from'], stranded), {code: 1, findings: [{cause: 'incomplete-view'}]});
});

test('stand-in nodes come with the classes and volumes that manifests name', async (t) => {
	const spec = {accessModes: ['ReadWriteMany'], storageClassName: 'nfs'};
	const claim = {apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: {name: 'uploads'}, spec};
	const volumes = [{name: 'uploads', persistentVolumeClaim: {claimName: 'uploads'}}];
	const api = deployment('api', {replicas: 2, priorityClassName: 'gold', volumes});
	t.like(await json(['audit', '--from'], api, claim), {code: 0, verdict: 'safe'});
});

test('a manifest changes the dump’s budget, in the namespace of -n', async (t) => {
	const unplaced = {...shut, metadata: {name: 'web'}};
	t.like(await json(['audit', '-n', 'shop', '--from', dump, '--from'], unplaced), {
		code: 1,
		findings: [{cause: 'closed-budget', budgets: ['shop/web']}],
	});
});

test('forecast apply stays safe, and says under its verdict that drains would be blocked', async (t) => {
	const words = ['forecast', 'apply', '--from', dump];
	const answer = await json(words, shut);
	t.like(answer, {code: 0, verdict: 'safe', futureDrains: {verdict: 'blocked', findings: [{cause: 'closed-budget'}]}});
	t.regex(answer.stderr, /would block future drains/);
	const {stdout} = await kubedrill([...words, fileWith(shut)]);
	t.regex(stdout, /^SAFE.*\n(?: .*\n)*! WARNING: This change would block future drains[^]*Fix: /m);
});
