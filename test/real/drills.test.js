import {readFileSync} from 'node:fs';
import {split} from 'shlex';
import {controlPlane, drills, scenarioFile, tampered} from '../scenario/support.js';
import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {saved} from '../support/files.js';
import {daemonSet, deployment, hostLabel, node, pod, priorityClass} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const admission = saved(`
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
  - name: PodSecurity
    configuration:
      apiVersion: pod-security.admission.config.k8s.io/v1
      kind: PodSecurityConfiguration
      defaults: {enforce: restricted, enforce-version: latest}
      exemptions: {namespaces: [default]}
`);

/** Every test here runs with `restricted` enforced in new namespaces. */
function restrictedTest(title, ...rest) {
	const [implementation, options] = rest.toReversed();
	const flags = {'kube-apiserver': [`--admission-control-config-file=${admission}`]};
	realTest(title, {flags, ...options}, implementation);
}

async function run(cluster, ...arguments_) {
	const {code, stdout, stderr} = await kubedrill(['run', ...arguments_, '-o', 'json'], {env: cluster.env});
	return {code, stderr, runs: JSON.parse(stdout).runs};
}

const workers = (count, options) => Array.from({length: count}, (_, index) => node(`worker-${index}`, options));

const smallCluster = [
	controlPlane('cp', ['node-role.kubernetes.io/control-plane:NoSchedule']),
	...workers(2, {cpu: '500m', memory: '512Mi', pods: 16}),
];
const largeCluster = [
	node('a-cordoned', {unschedulable: true}),
	node('a-tainted', {taints: ['urgence=non:NoExecute']}),
	...workers(48, {cpu: 96}),
];

// Each with its command lines, which run at the same time.
const shapes = [
	['three nodes', 3, [drills]],
	['a tainted control plane and two small workers', smallCluster, [drills]],
	[
		'fifty nodes, all at once',
		largeCluster,
		[[drills[0], '--set', 'target=worker-8'], [drills[1], '--set', 'target=worker-9'], [drills[2]]],
	],
];

for (const [name, nodes, commandLines] of shapes) {
	restrictedTest(`the drills pass among other people’s pods on ${name}`, {nodes}, async (t, cluster) => {
		const placeholder = deployment('placeholder', {replicas: 3, cpu: '50m', priorityClassName: 'spare'});
		await cluster.apply(priorityClass('spare', -100), placeholder, deployment('shop', {replicas: 4, cpu: '10m'}));
		await cluster.waitForPods(7);
		const before = await cluster.fingerprint();
		const outcomes = await Promise.all(commandLines.map(async (words) => run(cluster, ...words, '--yes')));
		const runs = outcomes.flatMap((outcome) => outcome.runs);
		const log = outcomes.map(({stderr}) => stderr).join('');
		t.deepEqual(
			runs.map(({name, result, leftovers}) => [name, result, leftovers]),
			drills.map((drill) => [drill, 'passed', []]),
			log,
		);
		t.regex(log, /Cannot evict pod as it would violate the pod's disruption budget/);
		t.deepEqual(
			runs.slice(1).flatMap(({workloads}) => workloads.filter(({workload}) => workload.startsWith('default/'))),
			[],
		);
		t.deepEqual(await cluster.fingerprint(), before);
	});
}

const reading = {apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch']};

restrictedTest('nothing is written until every check has passed', async (t, cluster) => {
	const nodes = ['node-a', 'node-b', 'node-c'];
	await cluster.apply(daemonSet('agent'), ...nodes.map((nodeName) => pod(`bare-${nodeName}`, {nodeName})));
	await cluster.waitForPods(6);
	const reader = await cluster.addUser('reader', {rules: [reading]});
	const versions = async () => {
		const lists = await Promise.all(['Node', 'Namespace', 'PriorityClass'].map((kind) => cluster.list(kind)));
		return lists.flat().map(({metadata}) => [metadata.name, metadata.annotations]);
	};

	const before = await versions();
	const doomed = scenarioFile({invariants: [{node: 'node-a', cordoned: false}], steps: [{cordon: 'node-a'}]});
	const cases = [
		[cluster, [doomed], 'refused', 1, /A rehearsal on a copy failed at step 1: The invariant .* broke/],
		[cluster, ['drain-under-pdb'], 'refused', 1, new RegExp(`context ${cluster.context}.*no terminal`)],
		[cluster, ['drain-under-pdb', '--yes', '--readonly'], 'refused', 1, /--readonly allows no change/],
		[cluster, ['noexecute-taint', '--yes'], 'refused', 1, /default\/bare-node-a would be lost.*--twin/s],
		[cluster, [scenarioFile([{outage: 'node-a'}]), '--yes'], 'skipped', 1, /only on a simulated cluster/],
		[cluster, [scenarioFile({needs: {nodes: 4}, steps: [{say: 'x'}]}), '--yes'], 'skipped', 1, /needs 4 .* has 3/],
		[reader, ['drain-under-pdb', '--yes'], 'refused', 3, /may not create namespaces.*patch nodes/],
		[cluster, ['noexecute-taint', '--twin'], 'passed', 0, /tolerant stays/],
	];
	for (const [who, arguments_, result, exitCode, pattern] of cases) {
		const {code, stderr, runs} = await run(who, ...arguments_);
		t.deepEqual([runs[0].result, code, runs[0].leftovers], [result, exitCode, []], stderr);
		t.regex(stderr, pattern);
		t.notRegex(result === 'passed' ? '' : stderr, /\[1\//);
	}

	t.deepEqual(await versions(), before);
	await cluster.waitForPods(6);

	const taint = {taint: {node: 'node-a', with: 'x:NoExecute'}};
	const gone = {pods: 'app=bare-node-a', namespace: 'default', count: 0};
	const forced = await run(cluster, scenarioFile([{...taint, expect: gone}]), '--yes', '--force');
	t.is(forced.code, 0, forced.stderr);
	t.regex(forced.stderr, /It hits 2 pods that it did not create: .*default\/bare-node-a/);
});

restrictedTest('a hazard that appears during the run stops it at the step', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const file = scenarioFile([
		{say: 'Waiting', expect: {pods: 'app=late', namespace: 'default', ready: 1}},
		{taint: {node: 'node-a', with: 'x:NoExecute'}},
	]);
	const child = spawnKubedrill(['run', file, '--yes'], {env: cluster.env});
	await child.waitFor('[1/2]');
	await cluster.apply(pod('late', {nodeName: 'node-a'}));
	const {code, stdout} = await child.exit;
	t.is(code, 1);
	t.regex(stdout, /test refused .*default\/late would be lost/);
	await cluster.waitForPods(1);
	t.deepEqual(await cluster.fingerprint(), before);
});

restrictedTest(
	'an ordinary manifest is made to pass restricted, and one that cannot is skipped',
	async (t, cluster) => {
		const before = await cluster.fingerprint();
		const nginx = (fields) =>
			scenarioFile([
				{deploy: {name: 'web', container: {image: 'nginx', ...fields}}, expect: {workload: 'web', ready: 1}},
			]);
		const {runs, stderr} = await run(cluster, nginx(), nginx({securityContext: {runAsUser: 0}}), '--yes');
		t.like(runs, [{result: 'passed'}, {result: 'skipped'}], stderr);
		t.regex(runs[1].reason, /does not admit the pods of Deployment web.*violates PodSecurity/);
		t.deepEqual(await cluster.fingerprint(), before);
	},
);

restrictedTest('a pick that differs from the one confirmed is confirmed again', async (t, cluster) => {
	const file = scenarioFile([
		{say: 'Waiting', expect: {node: 'node-a', cordoned: true}},
		{pick: {as: 'target'}},
		{cordon: '$target'},
		{uncordon: '$target'},
	]);
	const child = spawnKubedrill(['run', file, '--yes'], {env: cluster.env});
	await child.waitFor('[1/4]');
	await cluster.kubectl('cordon', 'node-a');
	const {stderr} = await child.exit;
	t.deepEqual(stderr.match(/It will: .*/g), ['It will: Cordon node-a, Uncordon node-a.', 'It will: Cordon node-b.']);
});

restrictedTest('a drill that fails says what it saw, and is undone', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const file = tampered(
		'noexecute-taint',
		'tolerationSeconds: 4}]',
		'tolerationSeconds: 4}]\n          nodeSelector: {disk: none}',
	);
	const quick = saved(readFileSync(file, 'utf8').replace('ready: 2', 'ready: 2\n      within: 3s'));
	const {code, runs} = await run(cluster, quick, '--yes');
	t.is(code, 1);
	t.regex(runs[0].reason, /Saw: 1 ready.*patient is Pending: 0\/3 nodes are available/);
	t.deepEqual(await cluster.fingerprint(), before);
});

const quarantined = [node('node-a', {taints: ['quarantine:NoExecute']}), node('node-b')];
const lift = {taint: {node: 'node-a', with: 'quarantine-', overwrite: true}};

restrictedTest('the cleanup’s own hazard is refused at the start', {nodes: quarantined}, async (t, cluster) => {
	await cluster.apply(pod('waiting', {nodeSelector: {[hostLabel]: 'node-a'}}));
	const before = await cluster.fingerprint();
	const file = scenarioFile([{...lift, expect: {pods: 'app=waiting', namespace: 'default', ready: 1}}]);
	const {runs} = await run(cluster, file, '--yes');
	t.like(runs, [{result: 'refused', steps: [{result: 'skipped'}]}]);
	t.regex(runs[0].reason, /default\/waiting would be lost/);
	t.deepEqual(await cluster.fingerprint(), before);
});

/** Interrupts a run once a bare pod has landed where it lifted a NoExecute taint. */
async function interruptAfterLanding(cluster, ...flags) {
	const file = scenarioFile([lift, {cordon: 'node-b'}, {expect: {node: 'node-b', cordoned: false}}]);
	const child = spawnKubedrill(['run', file, '--yes', '-o', 'json', ...flags], {env: cluster.env});
	await child.waitFor('[3/3]');
	await cluster.apply(pod('late', {nodeName: 'node-a'}));
	await cluster.waitForPods(1);
	child.kill('SIGINT');
	const {stdout} = await child.exit;
	return JSON.parse(stdout).runs[0];
}

restrictedTest(
	'a cleanup spares pods that have landed, and undoes the rest',
	{nodes: quarantined},
	async (t, cluster) => {
		const flags = ['--kubeconfig', cluster.env.KUBECONFIG, '--context', cluster.context];
		const {leftovers, reason, undoCommand, steps} = await interruptAfterLanding(cluster, ...flags);
		t.deepEqual(leftovers, ['node/node-a untainted quarantine:NoExecute']);
		t.regex(reason, /default\/late would be lost/);
		await cluster.waitForPods(1);
		for (const command of [undoCommand, ...steps.flatMap(({commands}) => commands)]) {
			t.deepEqual(
				flags.filter((flag) => split(command).includes(flag)),
				flags,
			);
		}
	},
);

restrictedTest('with --accept-hazards, a cleanup puts the taint back', {nodes: quarantined}, async (t, cluster) => {
	const before = await cluster.fingerprint();
	t.like(await interruptAfterLanding(cluster, '--accept-hazards'), {result: 'interrupted', undoCommand: null});
	t.deepEqual(await cluster.fingerprint(), before);
});

async function untilTainted(cluster) {
	const child = spawnKubedrill(['run', 'noexecute-taint', '--yes'], {env: cluster.env});
	await child.waitFor('✓ Pods with no toleration leave at once');
	return child;
}

const used = [
	node('node-a', {taints: ['old=1:PreferNoSchedule']}),
	node('node-b'),
	node('node-c', {unschedulable: true}),
];

restrictedTest('Ctrl-C undoes the run, and spares what was there', {nodes: used}, async (t, cluster) => {
	const before = await cluster.fingerprint();
	const child = await untilTainted(cluster);
	child.kill('SIGINT');
	const {code, stdout} = await child.exit;
	t.is(code, 130);
	t.regex(stdout, /^noexecute-taint interrupted/);
	t.deepEqual(await cluster.fingerprint(), before);
});

restrictedTest('undo reverts a run that was killed, and spares what was there', {nodes: used}, async (t, cluster) => {
	const before = await cluster.fingerprint();
	const child = await untilTainted(cluster);
	child.kill('SIGKILL');
	await child.exit;
	t.notDeepEqual(await cluster.fingerprint(), before);
	t.like(await kubedrill(['undo', '--yes'], {env: cluster.env}), {code: 0});
	t.deepEqual(await cluster.fingerprint(), before);
});

restrictedTest('a student is followed to the end, and told what is left', async (t, cluster) => {
	const child = spawnKubedrill(['run', 'drain-under-pdb', '--follow', '-n', 'default'], {env: cluster.env});
	await child.waitFor('[2/8]');
	await cluster.kubectl('label', 'node', 'node-b', 'forgotten=yes');
	for (const number of [2, 3, 4, 6, 7, 8]) {
		const pattern = new RegExp(String.raw`\[${number}/8].*?\$ kubectl ([^\n]*)\n(.*)`, 's');
		await child.waitFor(pattern);
		const [, command, manifest] = pattern.exec(child.output.stderr);
		const typed = split(command).map((word) => (word === '-' ? saved(manifest) : word));
		await (number === 4 ? t.throwsAsync(cluster.kubectl(...typed)) : cluster.kubectl(...typed));
	}

	const {code, stdout} = await child.exit;
	t.is(code, 0);
	t.regex(stdout, /Left in the cluster:\n {2}node-b: label forgotten=yes \(kubectl label nodes node-b forgotten-\)\n$/);
	const objects = await Promise.all(['Node', 'Namespace', 'Deployment'].map((kind) => cluster.list(kind)));
	t.notRegex(JSON.stringify(objects), /"manager":"kubedrill"/);
});

restrictedTest('a cleanup that cannot reach the server says what is left and how to undo it', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const file = scenarioFile([{cordon: 'node-a'}, {say: 'Holding', expect: {node: 'node-a', cordoned: false}}]);
	const child = spawnKubedrill(['run', file, '--yes'], {env: cluster.env});
	await child.waitFor('[2/2]');
	await cluster.stopApiServer();
	child.kill('SIGTERM');
	const {stdout} = await child.exit;
	await cluster.startApiServer();
	// Left running, it would back off for a minute or more before it deleted the namespace.
	await cluster.stopComponent('kube-controller-manager');
	await cluster.startComponent('kube-controller-manager');
	t.regex(stdout, /The cleanup failed.*node\/node-a cordoned/s);
	const [, command] = /To remove it: kubedrill (.*)/.exec(stdout);
	t.like(await kubedrill([...split(command), '--yes'], {env: cluster.env}), {code: 0});
	t.deepEqual(await cluster.fingerprint(), before);
});
