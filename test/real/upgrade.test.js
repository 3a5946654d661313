import {readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {startGate} from '../support/command-gate.js';
import {temporaryFolder} from '../support/environment.js';
import {cordoned, json, linesOf, nodesOf, populate} from '../support/maintenance.js';
import {budget, deployment} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';
import {openTerminal} from '../support/terminal.js';

const pooled = nodesOf(3).map((node) => ({...node, labels: {pool: 'web'}}));
const small = {nodes: pooled, startDelay: 100, stopDelay: 50};
const web = () => [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 1})];
const rolling = (...more) => ['plan', '--run', '--yes', '--max-parallel', '1', ...more];
const upgrade = (cluster, name) =>
	cluster.patch('Node', name, {status: {nodeInfo: {kubeletVersion: 'v1.35.1+k3s1'}}}, 'status');

realTest('a node that keeps its version fails, and the resume works on it again', small, async (t, cluster) => {
	await populate(cluster, web());
	await upgrade(cluster, 'node-03');
	let isBroken = true;
	const work = await startGate(t, async (name) => {
		await (isBroken || upgrade(cluster, name));
		await cluster.revive(name);
	});
	const command = rolling('--until', 'kubelet=v1.35.1', '--exec', work.command);
	const first = await json(cluster, ...command, '--timeout', '5s');
	const [node] = work.started;
	t.like(first, {code: 1, result: 'stopped', upgrade: {upgraded: 1, total: 3}});
	t.regex(first.nodes.find(({name}) => name === node).reason, /came back without the upgrade.* not v1\.35\.1/);
	t.deepEqual(await cordoned(cluster), [node]);
	t.like(await json(cluster, 'status'), {plan: {state: 'stopped', done: 0, total: 2, inHand: [{name: node}]}});

	isBroken = false;
	const second = await json(cluster, ...command);
	t.like(second, {code: 0, upgrade: {text: '3 of 3 upgraded'}});
	t.regex(second.stderr, /^2 of 3 upgraded$/m);
	t.deepEqual(work.started.toSorted(), [node, 'node-01', 'node-02'].toSorted());
	t.like(await json(cluster, 'status'), {plan: null});
});

realTest('a --before that fails leaves the node untouched', small, async (t, cluster) => {
	await populate(cluster, web());
	const before = await cluster.fingerprint();
	const facts = 'echo "$KUBEDRILL_NODE $KUBEDRILL_ROLE $KUBEDRILL_POOL $KUBEDRILL_ZONE $KUBEDRILL_WAVE"; exit 3';
	const {code, nodes, stderr} = await json(cluster, ...rolling('node-02', '--before', facts));
	t.like({code, nodes}, {code: 1, nodes: [{stage: 'failed', isCordoned: false}]});
	t.regex(stderr, /node-02 {2}node-02 worker web b 1$/m);
	t.notRegex(stderr, /evicted/);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('a shut gate is explained, seen from elsewhere, and outlives kill -9', small, async (t, cluster) => {
	await populate(cluster, web());
	const folder = temporaryFolder();
	const [open, trace] = ['open', 'trace'].map((name) => path.join(folder, name));
	const gate = `echo 2 partitions behind; test -e ${open} && echo gate >> ${trace}`;
	const command = rolling(
		'node-01',
		'node-02',
		'--gate',
		gate,
		'--before',
		`echo before >> ${trace}`,
		'--logs',
		folder,
	);
	const run = spawnKubedrill(command, {env: cluster.env});
	t.teardown(() => run.kill('SIGKILL'));
	const terminal = openTerminal([], {env: cluster.env, columns: 120});
	t.teardown(() => terminal.close());
	await run.waitFor(/waiting \(\d+s so far, 14m \d+s left of the 15m timeout\): the gate .*2 partitions behind/);
	await terminal.waitFor(/Plan running.*1 of 2 nodes done[^]*at the gate/);
	const {plan} = await json(cluster, 'status');
	t.like(plan, {state: 'running', pid: run.child.pid, done: 1, total: 2, inHand: [{stage: 'gate'}]});

	run.kill('SIGKILL');
	await terminal.waitFor('has died');
	const status = await kubedrill(['status'], {env: cluster.env});
	t.regex(status.stdout, /has died/);
	const late = await json(cluster, ...command, '--timeout', '1s');
	t.like(late, {code: 1, result: 'stopped', waves: []});
	t.regex(late.reason, /After 1s, the gate has not passed/);

	writeFileSync(open, '');
	t.like(await json(cluster, ...command), {code: 0});
	t.deepEqual(linesOf(trace), ['before', 'gate', 'before', 'gate']);
	t.regex(readFileSync(path.join(folder, `${plan.inHand[0].name}.log`), 'utf8'), /waiting \([^]*gate passed/);
});

realTest('a drain and a recovery that last say why', small, async (t, cluster) => {
	await populate(cluster, web());
	cluster.setDelays({startDelay: 600_000, stopDelay: 5000});
	const run = spawnKubedrill(rolling('node-01'), {env: cluster.env});
	t.teardown(() => run.kill('SIGKILL'));
	await run.waitFor(/node-01 {2}waiting for default\/web-\S+ \(\d+s so far.*grace/);
	await run.waitFor(/node-01 {2}waiting \(\d+s so far.*has 2 of 3 ready\. default\/web-\S+ on node-0[23] is not ready/);
	t.pass();
});
