import {execFile} from 'node:child_process';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {promisify} from 'node:util';
import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {budget, deployment, spread} from '../support/manifests.js';
import {appOf, followReadiness, harmsDone} from '../support/readiness.js';
import {isReady, realTest} from '../support/real-test.js';
import {healthyWorkloads, podCountOf, troubledWorkloads} from '../support/troubled-workloads.js';

// `npm run test:maintenance` asks for 30.
const nodeCount = Number(process.env.KUBEDRILL_TEST_NODES ?? 6);
const nameOf = (index) => `node-${String(index + 1).padStart(2, '0')}`;
const nodesOf = (count) =>
	Array.from({length: count}, (_, index) => ({
		name: nameOf(index),
		zone: 'abc'[index % 3],
		cpu: 8,
		labels: index < 2 ? {disk: 'ssd'} : {},
	}));
const setting = {nodes: nodesOf(nodeCount), startDelay: 100, stopDelay: 50};
const small = {...setting, nodes: nodesOf(3)};

async function json(cluster, ...arguments_) {
	const {stdout, stderr, code} = await kubedrill([...arguments_, '-o', 'json'], {env: cluster.env});
	if (!stdout) {
		throw new Error(stderr);
	}

	return {...JSON.parse(stdout), code, stderr};
}

/** Until every workload has exactly its replicas, all up to date and ready, and the budgets know it. */
async function rest(cluster) {
	await cluster.waitFor(async () => {
		const [deployments, sets, budgets, pods, nodes] = await Promise.all(
			['Deployment', 'StatefulSet', 'PodDisruptionBudget', 'Pod', 'Node'].map((kind) => cluster.list(kind)),
		);
		const count = (app) => pods.filter((each) => appOf(each) === app).length;
		const isCurrent = ({metadata, status}) => status.observedGeneration === metadata.generation;
		const isWhole = ({metadata, spec, status}) =>
			status.updatedReplicas === spec.replicas && count(metadata.name) === spec.replicas;
		return (
			pods.every((each) => isReady(each)) &&
			nodes.every(({spec}) => spec.unschedulable || !spec.taints) &&
			[...deployments, ...sets].every((each) => isCurrent(each) && isWhole(each)) &&
			budgets.every(
				(each) => isCurrent(each) && each.status.currentHealthy === count(each.spec.selector.matchLabels.app),
			)
		);
	});
}

async function populate(cluster, objects) {
	const isBudget = ({kind}) => kind === 'PodDisruptionBudget';
	const nodes = await cluster.list('Node');
	await cluster.apply(objects.filter((each) => !isBudget(each)));
	await cluster.waitForPods(podCountOf(objects, nodes.length));
	// Of two budgets that cover a pod, only one hears that it is ready.
	await cluster.apply(objects.filter((each) => isBudget(each)));
	await rest(cluster);
}

const isParked = (each) => isReady(each) || each.status.conditions?.some(({reason}) => reason === 'Unschedulable');

/** Drains with kubectl, and judges the ending by the verdict table. */
async function reallyDrain(cluster, name) {
	const {initial, lowest, ready, pods, stop} = await followReadiness(cluster);
	const total = pods.size;
	// A drain that can finish retries every five seconds, and here needs at most three rounds.
	const drain = cluster.kubectl('drain', name, '--ignore-daemonsets', '--timeout=22s');
	const isComplete = await drain.then(Boolean, () => false);
	await cluster.waitFor(
		() => pods.size === total && [...pods.values()].every((each) => !each.metadata.deletionTimestamp && isParked(each)),
	);
	const isHarmed = Object.keys(initial).some((app) => lowest[app] === 0 || ready(app) < initial[app]);
	stop();
	await cluster.kubectl('uncordon', name);
	await rest(cluster);
	return isComplete ? (isHarmed ? 'degraded' : 'safe') : 'blocked';
}

realTest("the audit's verdict for each node matches really draining it", setting, async (t, cluster) => {
	// The trouble starts on two thirds of the nodes, so that even a small cluster has a safe one.
	const spared = setting.nodes.slice(-nodeCount / 3).map(({name}) => name);
	const troubled = troubledWorkloads(nameOf(nodeCount - 1));
	await cluster.kubectl('cordon', spared);
	await populate(cluster, troubled);
	await cluster.kubectl('uncordon', spared);
	await populate(cluster, [...troubled, ...healthyWorkloads(nodeCount)]);
	const tally = {};
	// The quick run takes the first node of each verdict. Each drain moves pods, so each is audited afresh.
	const isWhole = 'KUBEDRILL_TEST_NODES' in process.env;
	let audit = await json(cluster, 'audit');
	for (const {name} of setting.nodes.toReversed()) {
		const {verdict} = audit.nodes.find((each) => each.name === name);
		if (isWhole || (!tally[verdict] && verdict !== 'blocked')) {
			t.is(await reallyDrain(cluster, name), verdict, name);
			tally[verdict] = (tally[verdict] ?? 0) + 1;
			audit = await json(cluster, 'audit');
		}
	}

	t.log(tally);
	t.is(audit.code, 1);
	t.is(await reallyDrain(cluster, nameOf(nodeCount - 1)), 'blocked');
});

const shell = (cluster, command) => promisify(execFile)('sh', ['-c', command], {env: cluster.env});
const isSame = (a, b) => a.cause === b.cause && a.workload === b.workload && a.nodes.length > 0 === b.nodes.length > 0;

const oneEachZone = spread('zoned');
const troubles = {
	lone: () => [deployment('lone')],
	guarded: () => [deployment('guarded'), budget('guarded', {minAvailable: 1})],
	closed: () => [deployment('closed', {replicas: 3}), budget('closed', {maxUnavailable: 0})],
	twice: () => troubledWorkloads().filter(({metadata}) => metadata.name.startsWith('twice')),
	pinned: () => troubledWorkloads().filter(({metadata}) => metadata.name === 'pinned'),
	zoned: () => [deployment('zoned', {replicas: 3, ...oneEachZone})],
};

for (const [app, build] of Object.entries(troubles)) {
	// A zone of one node is what makes a hard spread stall.
	const options = app === 'zoned' ? small : setting;
	realTest(`each fix offered for "${app}", run in a shell, cures its finding`, options, async (t, cluster) => {
		const background = 'KUBEDRILL_TEST_NODES' in process.env && options === setting ? healthyWorkloads(nodeCount) : [];
		const findingsNow = async () => {
			const {findings} = await json(cluster, 'audit');
			return findings.filter(({workload}) => workload?.endsWith(`/${app}`));
		};

		for (let index = 0, count = 1; index < count; index++) {
			await (index > 0 && cluster.reset(options));
			await populate(cluster, [...background, ...build()]);
			const [finding] = await findingsNow();
			count = finding.fixes.length;
			t.log(finding.fixes[index].title);
			for (const command of finding.fixes[index].commands) {
				await shell(cluster, command);
			}

			await rest(cluster);
			const left = await findingsNow();
			t.deepEqual(
				left.filter((other) => isSame(other, finding)),
				[],
			);
			const [{spec}] = await cluster.list('Pod', {labelSelector: `app=${app}`});
			t.is(await reallyDrain(cluster, spec.nodeName), 'safe');
		}
	});
}

const linesOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []);

// Fails unless the node is cordoned and holds nothing but its agent.
const checkEmpty = `test "$(kubectl get pods -l app!=agent --field-selector "spec.nodeName=$NODE" -o name)" = ""`;

realTest('plan --run goes through every node unharmed, and resumes after kill -9', setting, async (t, cluster) => {
	await cluster.addNodes([{name: 'node-cordoned', zone: 'c', unschedulable: true}]);
	await populate(cluster, healthyWorkloads(nodeCount));
	const before = await cluster.fingerprint();
	const readiness = await followReadiness(cluster);
	const folder = temporaryFolder();
	const done = path.join(folder, 'done');
	const command = ['plan', '--run', '--yes', '--logs', folder, '--exec', `${checkEmpty} && echo "$NODE" >> ${done}`];

	const first = spawnKubedrill(command, {env: cluster.env});
	await first.waitFor(/Wave 3 of[^]*evicted/);
	first.kill('SIGKILL');
	await first.exit;
	const finished = [...first.output.stderr.matchAll(/^(\S+) {2}done$/gm)].map(([, name]) => name);
	t.regex(first.output.stderr, /^Wave 1 of \d+: \S+$/m);
	t.true(finished.length > 0 && finished.length < nodeCount);

	const second = await json(cluster, ...command);
	t.is(second.code, 0, second.stderr);
	t.log(`${finished.length} nodes before the kill, then ${second.waves.length} waves`);
	t.deepEqual(
		second.waves.flat().filter((name) => finished.includes(name)),
		[],
	);
	t.deepEqual([...new Set(linesOf(done))].toSorted(), [...setting.nodes.map(({name}) => name), 'node-cordoned']);
	t.is(readdirSync(folder).filter((name) => /^node.*\.log$/.test(name)).length, nodeCount + 1);
	t.deepEqual(await harmsDone(cluster, readiness), []);
	readiness.stop();
	t.deepEqual(await cluster.fingerprint(), before);
});

const web = () => [deployment('web', {replicas: 3}), budget('web', {maxUnavailable: 1})];
const cordoned = async (cluster) => {
	const nodes = await cluster.list('Node');
	return nodes.filter(({spec}) => spec.unschedulable).map(({metadata}) => metadata.name);
};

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
