import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {hasBuild} from '../../source/api/node-build.ts';
import {prepare, prepareApproved} from '../../source/maintenance/prepare.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {planUpgrade} from '../../source/maintenance/upgrade.ts';
import {clusterOf, nodes} from '../forecast/_cluster.js';
import {kubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {budget, deployment} from '../support/manifests.js';

const until = {kubelet: 'v1.34.3'};

function onImage(node) {
	Object.assign(node.status.nodeInfo, {osImage: 'Ubuntu 24.04.1 LTS', kernelVersion: '6.8.0-51-generic'});
	return node;
}

const machines = [
	...nodes('a1 a2', {version: 'v1.33.7'}),
	...nodes('b1', {version: 'v1.34.30'}),
	...nodes('b2', {version: 'v1.34.3-eks-1'}).map((node) => onImage(node)),
];
const web = [deployment('web', {replicas: 4}), budget('web', {maxUnavailable: 1})];
const mixed = () => clusterOf(machines, web);

const manifests = path.join(temporaryFolder(), 'cluster.json');
writeFileSync(manifests, JSON.stringify({apiVersion: 'v1', kind: 'List', items: [...machines, ...web]}));
const snapshot = path.join(temporaryFolder(), 'snapshot.json');
test.before(async () => {
	await kubedrill(['snapshot', snapshot, '--from', manifests]);
});
const planned = async (...flags) => kubedrill(['plan', '--from', snapshot, ...flags]);

for (const [wanted, good, bad] of [
	[{kubelet: 'v1.34.3'}, ['v1.34.3', 'v1.34.3-eks-1', 'v1.34.3+k3s1'], ['v1.34.30', 'v1.34.3-rc.1', 'v1.34.4', '']],
	[{kubelet: '1.34'}, ['v1.34.0', 'v1.34.3-gke.100'], ['v1.33.4', 'v1.340.0']],
	[{os: 'Ubuntu 24.04'}, ['Ubuntu 24.04.1 LTS'], ['Ubuntu 22.04.5 LTS', undefined]],
	[{kernel: '6.8.0-51'}, ['6.8.0-51-generic'], ['6.8.0-510-generic']],
]) {
	test(`what counts as ${JSON.stringify(wanted)}`, (t) => {
		const counts = (text) => hasBuild({kubeletVersion: text, osImage: text, kernelVersion: text}, wanted);
		t.deepEqual(
			[...good, ...bad].filter((text) => counts(text)),
			good,
		);
	});
}

test('a roll takes the nodes that need it and counts them, across an interruption', async (t) => {
	const cluster = await mixed();
	const counts = [];
	const onEvent = ({type, tally}) => type === 'upgrade' && counts.push(tally.upgraded);
	const roll = async (options) =>
		runPlan(cluster, await prepare(cluster, {until, maxParallel: 1}), {onEvent, soak: 60_000, ...options});
	t.like(await roll({deadline: cluster.now() + 30_000}), {result: 'deadline', tally: {upgraded: 2, total: 4}});
	const {nodes: done, waves} = await roll();
	t.deepEqual(done.map(({name}) => name).toSorted(), ['a1', 'a2', 'b1']);
	t.is(waves.length, 2);
	t.deepEqual(counts, [2, 2, 3, 4]);
});

test('a saved plan drops a node that has been upgraded since, and refuses another version', async (t) => {
	const cluster = await mixed();
	const saved = await planUpgrade(cluster, {until});
	cluster.state.put({...cluster.state.get('Node', 'a1'), kubeletVersion: 'v1.34.3'});
	const {plan} = await prepareApproved(cluster, saved);
	t.deepEqual(plan.waves.flat().toSorted(), ['a2', 'b1']);
	await t.throwsAsync(prepareApproved(cluster, saved, {until: {kubelet: 'v1.35.0'}}), {code: 'plan-for-other-build'});
});

test('the version is saved with the plan, and no command is saved or run', async (t) => {
	const [file, mark] = ['plan.json', 'ran'].map((name) => path.join(temporaryFolder(), name));
	const {stdout} = await planned('--until', 'kubelet=v1.34.3', '--save', file);
	t.regex(stdout, /^1 of 4 upgraded to kubelet v1\.34\.3\. Still on v1\.33\.7 \(2\), v1\.34\.30 \(1\)\./m);
	t.like(JSON.parse(readFileSync(file, 'utf8')), {upgrade: {until}});
	const touch = `touch ${mark}`;
	const ran = await planned('--load', file, '--run', '--before', touch, '--gate', touch, '-o', 'json');
	t.like(JSON.parse(ran.stdout), {result: 'completed', upgrade: {until, text: '4 of 4 upgraded', behind: []}});
	t.regex(ran.stderr, /--before is not run[^]*--gate is not run/);
	t.false(existsSync(mark));
});

test('with no node left it says so, and succeeds', async (t) => {
	for (const more of [[], ['--run']]) {
		const {code, stdout} = await planned('b2', '--until', 'os-image=Ubuntu 24.04', '--until', 'kernel=6.8', ...more);
		t.is(code, 0);
		t.regex(stdout, /1 of 1 upgraded.*\nNo node is left/);
	}
});

for (const [flags, expected] of [
	['--until v1.34.3', /not a version/],
	['--until kubelet=latest', /not a version/],
	['--until os=a --until os-image=b', /two values/],
	['--before true', /--before has no meaning without --run/],
	['--gate true', /--gate has no meaning without --run/],
]) {
	test(`${flags} is a mistake`, async (t) => {
		const {code, stderr} = await kubedrill(['plan', '--demo', ...flags.split(' ')]);
		t.is(code, 2);
		t.regex(stderr, expected);
	});
}
