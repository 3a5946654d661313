import {existsSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {kubedrill, nodePath, spawnKubedrill, spawnProgram} from '../support/cli.js';
import {latch, startGate} from '../support/command-gate.js';
import {findBinaries} from '../support/control-plane/binaries.js';
import {cliPath, temporaryFolder} from '../support/environment.js';
import {cordoned, json, nodesOf, populate, rest} from '../support/maintenance.js';
import {budget, deployment, pod} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {isReady, realTest} from '../support/real-test.js';
import {openTerminal} from '../support/terminal.js';

const small = {nodes: nodesOf(3), startDelay: 100, stopDelay: 50, nodeGracePeriod: 15_000};
const rolling = (gate, ...more) => ['plan', '--run', '--yes', '--exec', gate.command, ...more];
const uncordon = (cluster, name) => cluster.patch('Node', name, {spec: {unschedulable: null}});

const web = () => [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 1})];

realTest(
	'without --yes, or with --readonly or --twin, nothing is written and no command runs',
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const mark = path.join(temporaryFolder(), 'ran');
		const versions = async () => {
			const objects = [...(await cluster.list('Node')), ...(await cluster.list('Pod'))];
			return objects.map(({metadata}) => metadata.resourceVersion);
		};

		const before = await versions();
		for (const [flags, expected] of [
			[[], 1],
			[['--readonly', '--yes'], 1],
			[['--twin', '--yes'], 0],
		]) {
			const {code} = await kubedrill(['plan', '--run', '--exec', `touch ${mark}`, ...flags], {env: cluster.env});
			t.is(code, expected, flags.join(' '));
		}

		t.false(existsSync(mark));
		t.deepEqual(await versions(), before);
	},
);

realTest('a cordon that --before sets is the roll’s own, and one from earlier is not', small, async (t, cluster) => {
	await cluster.kubectl('cordon', 'node-03');
	const before = await cluster.fingerprint();
	const cordon = `${path.join(await findBinaries(), 'kubectl')} cordon "$NODE"`;
	for (const [command, result] of [
		[`${cordon}; exit 1`, 'stopped'],
		[cordon, 'completed'],
	]) {
		t.like(await json(cluster, 'plan', '--run', '--yes', '--before', command, '--exec', 'true'), {result});
		t.deepEqual(await cordoned(cluster), ['node-03']);
		t.deepEqual(await cluster.fingerprint(), before);
	}
});

realTest('undo lifts a cordon that --before set, though the roll was killed meanwhile', small, async (t, cluster) => {
	const before = await cluster.fingerprint();
	const held = latch();
	const gate = await startGate(t, () => held.opened);
	const cordon = `${path.join(await findBinaries(), 'kubectl')} cordon "$NODE"`;
	const undo = async () => {
		t.deepEqual(await cordoned(cluster), ['node-01']);
		await kubedrill(['undo', '--yes'], {env: cluster.env});
		t.deepEqual(await cluster.fingerprint(), before);
	};

	await json(cluster, 'plan', 'node-01', '--run', '--yes', '--before', cordon, '--exec', 'false');
	await undo();

	const killed = spawnKubedrill(rolling(gate, 'node-01', '--before', `${cordon} && ${gate.command}`), {
		env: cluster.env,
	});
	await cluster.waitFor(async () => JSON.stringify(await cluster.list('Node')).includes('setBy'));
	killed.kill('SIGKILL');
	held.open();
	await killed.exit;
	await undo();
});

realTest('a failed command leaves its node cordoned and stops; undo clears it', small, async (t, cluster) => {
	await populate(cluster, web());
	const before = await cluster.fingerprint();
	const {code, result, nodes, stderr} = await json(
		cluster,
		'plan',
		'--run',
		'--yes',
		'--exec',
		'echo disk full; exit 3',
	);
	t.like({code, result}, {code: 1, result: 'stopped'});
	t.regex(stderr, /node-01 {2}disk full/);
	t.like(nodes[0], {stage: 'failed', reason: 'The --exec command exited with 3.'});
	t.deepEqual(await cordoned(cluster), ['node-01']);
	await kubedrill(['undo', '--yes'], {env: cluster.env});
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest(
	'--wait-reboot holds a node until its boot ID changes, and a replaced node counts as done',
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const run = spawnKubedrill(['plan', 'node-01', 'node-02', '--run', '--yes', '--wait-reboot'], {env: cluster.env});
		await run.waitFor('node-01  verifying');
		t.deepEqual(await cordoned(cluster), ['node-01']);
		await cluster.revive('node-01');
		await run.waitFor('node-02  verifying');
		await cluster.removeNode('node-02');
		const {code, stdout} = await run.exit;
		t.is(code, 0);
		t.regex(stdout, /2 of 2 nodes done/);
		t.deepEqual(await cordoned(cluster), []);
	},
);

realTest(
	'a saved plan stops at a wave that has since become unsafe, and a second run is refused',
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const file = path.join(temporaryFolder(), 'plan.json');
		await kubedrill(['plan', '--save', file], {env: cluster.env});
		const run = spawnKubedrill(['plan', '--load', file, '--run', '--yes', '--wait-reboot'], {env: cluster.env});
		await run.waitFor('node-01  verifying');
		const rival = await kubedrill(['plan', '--run', '--yes'], {env: cluster.env});
		t.regex(rival.stderr, /Another plan is running/);

		await cluster.patch('PodDisruptionBudget', 'default/web', {spec: {maxUnavailable: 0}});
		await rest(cluster);
		await cluster.revive('node-01');
		const {code, stdout} = await run.exit;
		t.is(code, 1);
		t.regex(stdout, /node-02 failed: The forecast is now blocked/);
		t.deepEqual(await cordoned(cluster), []);
	},
);

/** Holds back the readiness of new pods of `web`, until `release` is called. */
async function holdReplacements(cluster) {
	cluster.setDelays({startDelay: 600_000});
	return async () => {
		cluster.setDelays({startDelay: 100});
		for (const {metadata, status} of await cluster.list('Pod')) {
			await (status.phase === 'Pending' && cluster.remove('Pod', `default/${metadata.name}`));
		}
	};
}

for (const [how, open] of Object.entries({
	kubectl: (cluster) => uncordon(cluster, 'node-01'),
	'the undo of an earlier run': (cluster) => kubedrill(['undo', '--yes'], {env: cluster.env}),
})) {
	realTest(
		`the command does not run on a node that ${how} has uncordoned, and a resume drains it again`,
		small,
		async (t, cluster) => {
			await populate(cluster, web());
			const before = await cluster.fingerprint();
			if (how !== 'kubectl') {
				await kubedrill(['drain', 'node-01', '--yes', '--pod-selector', 'app=none'], {env: cluster.env});
			}

			const gate = await startGate(t);
			const release = await holdReplacements(cluster);
			const run = spawnKubedrill(rolling(gate, 'node-01'), {env: cluster.env});
			await run.waitFor('node-01  recovering');
			await open(cluster);
			await release();
			t.like(await run.exit, {code: 1});
			t.regex(run.output.stdout, /Someone has uncordoned node-01/);
			t.deepEqual(gate.started, []);

			t.like(await json(cluster, ...rolling(gate, 'node-01')), {code: 0});
			t.deepEqual(gate.started, ['node-01']);
			await rest(cluster);
			t.deepEqual(await cluster.fingerprint(), before);
		},
	);
}

realTest('the command does not run under a pod that has come to the drained node', small, async (t, cluster) => {
	await populate(cluster, web());
	const gate = await startGate(t);
	const release = await holdReplacements(cluster);
	const run = spawnKubedrill(rolling(gate, 'node-01'), {env: cluster.env});
	await run.waitFor('node-01  recovering');
	await release();
	await cluster.create(pod('squatter', {nodeName: 'node-01'}));
	t.like(await run.exit, {code: 1});
	t.regex(run.output.stdout, /node-01 is not empty.*default\/squatter/);
	t.deepEqual(gate.started, []);
});

realTest('a node with pods that tolerate everything is left out, and cannot be accepted', small, async (t, cluster) => {
	const pinned = {tolerations: [{operator: 'Exists'}], replicas: 3};
	await populate(cluster, [deployment('sticky', pinned), budget('sticky', {maxUnavailable: 1})]);
	const gate = await startGate(t);
	const [{spec}] = await cluster.list('Pod');
	const {code, blocked} = await json(cluster, ...rolling(gate, spec.nodeName, '--accept', 'default/sticky'));
	t.like({code, blocked}, {code: 1, blocked: [{name: spec.nodeName}]});
	t.deepEqual(gate.started, []);
});

const documentedRules = () => [
	{
		apiGroups: ['', 'apps', 'batch', 'policy', 'scheduling.k8s.io', 'storage.k8s.io'],
		resources: ['*'],
		verbs: ['get', 'list', 'watch'],
	},
	{apiGroups: [''], resources: ['nodes'], verbs: ['patch']},
	{apiGroups: [''], resources: ['pods/eviction'], verbs: ['create']},
];

realTest(
	'of plans that start together one runs, with no right but to patch nodes and evict',
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const before = await cluster.fingerprint();
		const {env} = await cluster.addUser('roller', {rules: documentedRules()});
		const losers = latch();
		const gate = await startGate(t, () => losers.opened);
		const runs = [1, 2, 3].map(() => spawnKubedrill(rolling(gate), {env}));
		await cluster.waitFor(() => runs.filter(({child}) => child.exitCode !== null).length === 2);
		losers.open();
		const endings = await Promise.all(runs.map(({exit}) => exit));
		t.deepEqual(endings.map(({code}) => code).toSorted(), [0, 1, 1]);
		t.deepEqual(gate.started.toSorted(), ['node-01', 'node-02', 'node-03']);
		await rest(cluster);
		t.deepEqual(await cluster.fingerprint(), before);
	},
);

realTest('a plan that waited at its question while another ran is refused', small, async (t, cluster) => {
	await populate(cluster, web());
	const gate = await startGate(t);
	const terminal = openTerminal(['plan', 'node-01', '--run', '--exec', gate.command, '-o', 'json'], {env: cluster.env});
	t.teardown(() => terminal.close());
	await terminal.waitFor('[y/N]');
	t.like(await json(cluster, ...rolling(gate, 'node-01')), {code: 0});
	await terminal.press('y', 'enter');
	t.is(await terminal.exit, 1);
	t.deepEqual(gate.started, ['node-01']);
});

/** Rewrites the journal of every node. */
async function editJournal(cluster, edit) {
	for (const {metadata} of await cluster.list('Node')) {
		const entries = Object.entries(metadata.annotations ?? {}).filter(([key]) => key.startsWith('undo.kubedrill.dev/'));
		const annotations = Object.fromEntries(
			entries.map(([key, text]) => [key, JSON.stringify({...JSON.parse(text), ...edit})]),
		);
		await cluster.patch('Node', metadata.name, {metadata: {annotations}});
	}
}

realTest(
	'after kill -9 a resume waits for the command, and for a lock whose holder it cannot see',
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const first = latch();
		const gate = await startGate(t, () => first.opened);
		const killed = spawnKubedrill(rolling(gate, 'node-01'), {env: cluster.env});
		// Its process is on record before it starts.
		await cluster.waitFor(() => gate.started.length > 0);
		killed.kill('SIGKILL');
		await killed.exit;

		// A live process now has the dead one's id.
		await editJournal(cluster, {pid: process.pid});
		const resumed = spawnKubedrill(rolling(gate, 'node-01'), {env: cluster.env});
		await resumed.waitFor(/interrupted plan is still running/, {timeout: 90_000});
		t.deepEqual(gate.started, ['node-01']);
		first.open();
		t.like(await resumed.exit, {code: 0});
	},
);

realTest(
	"another user's unfinished plan takes --take-over, and another command takes --resume",
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const gate = await startGate(t);
		t.like(await json(cluster, ...rolling(gate, 'node-01', '--verify', 'false')), {code: 1});
		const other = ['plan', 'node-01', '--run', '--yes', '--exec', 'false'];
		t.like(await kubedrill(other, {env: cluster.env}), {code: 1, stdout: ''});
		await editJournal(cluster, {owner: 'someone@elsewhere'});
		const {stderr} = await kubedrill([...other, '--resume'], {env: cluster.env});
		t.regex(stderr, /--take-over/);
		t.like(await json(cluster, ...other, '--resume', '--take-over'), {code: 0});
	},
);

realTest('a plan that the first release left unfinished is resumed', small, async (t, cluster) => {
	await populate(cluster, web());
	const gate = await startGate(t);
	const {annotations, unschedulable} = JSON.parse(
		readFileSync(new URL('../fixtures/plan-progress-v1.json', import.meta.url), 'utf8'),
	);
	for (const [name, own] of Object.entries(annotations)) {
		await cluster.patch('Node', name, {metadata: {annotations: own}, spec: {unschedulable: unschedulable[name]}});
	}

	await editJournal(cluster, {startedAt: Date.now() + 1000});
	t.like(await json(cluster, ...rolling(gate, '--take-over', '--resume')), {code: 0});
	t.deepEqual(gate.started, ['node-02', 'node-03']);
	t.deepEqual(await cordoned(cluster), []);
});

realTest('a roll that is cut off while it clears its notes repeats nothing', small, async (t, cluster) => {
	await populate(cluster, web());
	const before = await cluster.fingerprint();
	const proxy = await startProxy(t, cluster);
	const gate = await startGate(t);
	const run = spawnKubedrill(rolling(gate), {env: proxy.env});
	let cleared = 0;
	proxy.intercept(
		/^PATCH/v,
		(exchange) => {
			cleared += Number(/dev\/\w+":null/v.test(exchange.body));
			return cleared > 1 ? run.kill('SIGKILL') : exchange.forward();
		},
		Infinity,
	);
	t.like(await run.exit, {signal: 'SIGKILL'});
	t.like(await json(cluster, ...rolling(gate)), {code: 0, waves: []});
	t.is(gate.started.length, 3);
	await rest(cluster);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('outputs that cannot be written are found before anything changes', small, async (t, cluster) => {
	const before = await cluster.fingerprint();
	const gate = await startGate(t);
	for (const flag of ['--report', '--logs']) {
		t.like(await kubedrill(rolling(gate, flag, '/dev/null/out'), {env: cluster.env}), {code: 2});
	}

	t.deepEqual(gate.started, []);
	t.deepEqual(await cluster.fingerprint(), before);
});

const controlPlanes = {
	...small,
	nodes: small.nodes.map((node) => ({...node, labels: {'node-role.kubernetes.io/control-plane': ''}})),
};

async function addStaticPods(cluster) {
	for (const {
		metadata: {name, uid},
	} of await cluster.list('Node')) {
		for (const component of ['etcd', 'kube-apiserver']) {
			const options = {namespace: 'kube-system', nodeName: name, annotations: {'kubernetes.io/config.mirror': 'x'}};
			const mirror = pod(`${component}-${name}`, options);
			mirror.metadata.ownerReferences = [{apiVersion: 'v1', kind: 'Node', name, uid, controller: true}];
			await cluster.create(mirror);
		}
	}

	await cluster.waitFor(async () => {
		const pods = await cluster.list('Pod', {namespace: 'kube-system'});
		return pods.every((each) => isReady(each));
	});
}

realTest(
	'a control-plane node whose static pods crash stops the roll, and no other member is taken',
	controlPlanes,
	async (t, cluster) => {
		await addStaticPods(cluster);
		const gate = await startGate(t, async (node) => {
			await cluster.patch('Pod', `kube-system/etcd-${node}`, {
				metadata: {annotations: {'kubelet.test/state': 'unready'}},
			});
			await cluster.waitFor(async () => !isReady(await cluster.get('Pod', `kube-system/etcd-${node}`)));
		});
		const {code, nodes} = await json(cluster, ...rolling(gate, '--timeout', '8s'));
		t.is(code, 1);
		t.regex(nodes[0].reason, /has no ready pod of kube-system\/etcd-node-01/);

		await kubedrill(['undo', '--yes'], {env: cluster.env});
		t.like(await json(cluster, ...rolling(gate, 'node-02', '--accept-hazards')), {code: 1, waves: []});
		t.deepEqual(gate.started, ['node-01']);
	},
);

realTest(
	'rolling the only control-plane node is a hazard',
	{...small, nodes: [controlPlanes.nodes[0], small.nodes[1]]},
	async (t, cluster) => {
		const gate = await startGate(t);
		const refused = await kubedrill(rolling(gate, '--accept', 'api-downtime'), {env: cluster.env});
		t.like(refused, {code: 1});
		t.regex(refused.stderr, /node-01 is down the API is down[^]*--accept-hazards/);
		t.deepEqual([gate.started, await cordoned(cluster)], [[], []]);
		t.like(await json(cluster, ...rolling(gate, '--accept-hazards')), {code: 0});
		t.deepEqual(gate.started, ['node-01', 'node-02']);
	},
);

realTest('a resume waits for the workloads that the interrupted roll had disturbed', small, async (t, cluster) => {
	await populate(cluster, [deployment('web', {replicas: 3})]);
	const gate = await startGate(t);
	const release = await holdReplacements(cluster);
	const killed = spawnKubedrill(rolling(gate), {env: cluster.env});
	await killed.waitFor('node-01  recovering');
	killed.kill('SIGKILL');
	await killed.exit;

	const {code, nodes} = await json(cluster, ...rolling(gate, '--timeout', '2s'));
	t.is(code, 1);
	t.regex(nodes[0].reason, /web has 2 of 3 ready/);
	t.deepEqual([gate.started, await cordoned(cluster)], [[], ['node-01']]);
	await release();
	t.like(await json(cluster, ...rolling(gate)), {code: 0});
});

realTest("an operator's pod that needs the node is waited for only after the uncordon", small, async (t, cluster) => {
	const owner = await cluster.create({
		apiVersion: 'v1',
		kind: 'ConfigMap',
		metadata: {name: 'pg', namespace: 'default'},
	});
	const member = pod('pg-1', {nodeSelector: {'topology.kubernetes.io/zone': 'a'}});
	member.metadata.ownerReferences = [
		{apiVersion: 'v1', kind: 'ConfigMap', name: 'pg', uid: owner.metadata.uid, controller: true},
	];
	await cluster.create(member);
	await cluster.waitForPods(1);
	const gate = await startGate(t);
	const run = spawnKubedrill(rolling(gate, 'node-01', '--accept', 'default/pg'), {env: cluster.env});
	await run.waitFor('node-01  done');
	t.is(run.child.exitCode, null);
	await cluster.create(member);
	t.like(await run.exit, {code: 0});
});

realTest(
	'a node that reads Ready is not given back until its kubelet has been heard from',
	small,
	async (t, cluster) => {
		await populate(cluster, web());
		const gate = await startGate(t, (node) => cluster.kill(node));
		const {code, nodes} = await json(cluster, ...rolling(gate, '--timeout', '6s'));
		t.is(code, 1);
		t.regex(nodes[0].reason, /has not renewed its Lease/);
		t.deepEqual([gate.started, await cordoned(cluster)], [['node-01'], ['node-01']]);
		await cluster.revive('node-01');
		t.like(await json(cluster, ...rolling(gate, 'node-01')), {code: 0});
	},
);

realTest('--load without --run forecasts the plan again', small, async (t, cluster) => {
	await populate(cluster, web());
	const file = path.join(temporaryFolder(), 'plan.json');
	const {stderr} = await kubedrill(['plan', '--save', file], {env: cluster.env});
	t.regex(stderr, /plan --load \S+ --run --context /);
	t.like(await json(cluster, 'plan', '--load', file), {code: 0, changes: []});
	await cluster.patch('PodDisruptionBudget', 'default/web', {spec: {maxUnavailable: 0}});
	await rest(cluster);
	const {code, blocked, changes} = await json(cluster, 'plan', '--load', file);
	t.like({code, blocked}, {code: 1, blocked: [{verdict: 'blocked'}]});
	t.regex(changes[0], /now blocked.*default\/web/);
});

async function holdFirstCommand(t, cluster, start) {
	await populate(cluster, web());
	const first = latch();
	const gate = await startGate(t, () => first.opened);
	const run = start(gate);
	await cluster.waitFor(() => gate.started.length > 0);
	return {gate, run, end: first.open};
}

realTest('the first Ctrl-C lets the command end, and it is not run again', small, async (t, cluster) => {
	const {gate, run, end} = await holdFirstCommand(t, cluster, (gate) =>
		spawnKubedrill(rolling(gate), {env: cluster.env}),
	);
	run.kill('SIGINT');
	await run.waitFor('Stopping once the command has ended on node-01');
	t.deepEqual(gate.running(), ['node-01']);
	end();
	t.like(await run.exit, {code: 130});
	t.like(await json(cluster, ...rolling(gate)), {code: 0});
	t.deepEqual(gate.started, ['node-01', 'node-02', 'node-03']);
});

realTest('a second signal kills the command', small, async (t, cluster) => {
	const {gate, run} = await holdFirstCommand(t, cluster, (gate) => spawnKubedrill(rolling(gate), {env: cluster.env}));
	run.kill('SIGTERM');
	await run.waitFor('Stopping once');
	run.kill('SIGINT');
	t.like(await run.exit, {code: 130});
	await cluster.waitFor(() => gate.running().length === 0);
});

for (const key of ['x', 'ctrl+c']) {
	realTest(
		`in the console, ${key} kills the command only the second time, and once confirmed`,
		small,
		async (t, cluster) => {
			const {gate, run: terminal} = await holdFirstCommand(t, cluster, (gate) =>
				openTerminal(rolling(gate), {env: cluster.env, columns: 120}),
			);
			t.teardown(() => terminal.close());
			await terminal.press(key);
			await terminal.waitFor('Stopping once');
			await terminal.press(key);
			await terminal.waitFor('Kill the command on node-01?');
			await terminal.press('escape');
			await terminal.waitFor((screen) => !screen.includes('Kill the command'));
			t.deepEqual(gate.running(), ['node-01']);
			await terminal.press(key);
			await terminal.waitFor('Kill the command on node-01?');
			await terminal.press('K');
			await cluster.waitFor(() => gate.running().length === 0);
		},
	);
}

realTest('under nohup a hang-up changes nothing, and SIGUSR2 stops after the wave', small, async (t, cluster) => {
	const start = (gate) =>
		spawnProgram('nohup', [nodePath, cliPath, ...rolling(gate, '-o', 'json')], {env: cluster.env});
	const {gate, run, end} = await holdFirstCommand(t, cluster, start);
	run.kill('SIGHUP');
	run.kill('SIGUSR2');
	await run.waitFor('No wave will start');
	end();
	const {code, stdout} = await run.exit;
	t.like({code, ...JSON.parse(stdout)}, {code: 1, result: 'stopped', nodes: [{stage: 'done'}, {stage: 'waiting'}]});
	t.deepEqual([gate.started, await cordoned(cluster)], [['node-01'], []]);
});

realTest('logs that can no longer be written cost one line', small, async (t, cluster) => {
	const logs = path.join(temporaryFolder(), 'logs');
	const gate = await startGate(t, () => {
		rmSync(logs, {recursive: true});
		writeFileSync(logs, '');
	});
	const {code, stderr} = await json(cluster, ...rolling(gate, 'node-01', '--logs', logs, '--timeout', '0'));
	t.is(code, 0);
	t.is(stderr.match(/Cannot write/g).length, 1);
});

realTest('an empty XDG_STATE_HOME is not the current folder', small, async (t, cluster) => {
	const [cwd, home] = [temporaryFolder(), temporaryFolder()];
	await kubedrill(['plan', 'node-01', '--run', '--yes'], {env: {...cluster.env, HOME: home, XDG_STATE_HOME: ''}, cwd});
	t.deepEqual(readdirSync(cwd), []);
	t.is(readdirSync(path.join(home, '.local/state/kubedrill/plans')).length, 1);
});

// Last, since the control plane's own controllers take a while to get over it.
realTest('a roll outlasts an API server that restarts as the command ends', small, async (t, cluster) => {
	await populate(cluster, web());
	const gate = await startGate(t, () => cluster.stopApiServer());
	const run = spawnKubedrill(rolling(gate, 'node-01'), {env: cluster.env});
	// Said only once the patience of a single write has run out.
	await run.waitFor('Waiting for the API', {timeout: 90_000});
	await cluster.startApiServer();
	t.like(await run.exit, {code: 0}, run.output.stderr);
	t.deepEqual(gate.started, ['node-01']);
});
