import {execFile} from 'node:child_process';
import {readdirSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {promisify} from 'node:util';
import {autoscaler} from '../support/autoscalers.js';
import {spawnKubedrill} from '../support/cli.js';
import {temporaryFolder} from '../support/environment.js';
import {budget, deployment, spread} from '../support/manifests.js';
import {json, linesOf, nameOf, nodesOf, populate, rest} from '../support/maintenance.js';
import {followReadiness, harmsDone} from '../support/readiness.js';
import {isReady, realTest} from '../support/real-test.js';
import {healthyWorkloads, troubledWorkloads} from '../support/troubled-workloads.js';

// `npm run test:maintenance` asks for 30.
const nodeCount = Number(process.env.KUBEDRILL_TEST_NODES ?? 6);
const setting = {nodes: nodesOf(nodeCount), nodeGracePeriod: 15_000, startDelay: 100, stopDelay: 50};
const small = {...setting, nodes: nodesOf(3)};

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

const withAutoscalers = {
	'kube-controller-manager': [
		'--controllers=horizontalpodautoscaling',
		'--horizontal-pod-autoscaler-sync-period=500ms',
	],
};

const oneEachZone = spread('zoned');
const troubles = {
	lone: () => [deployment('lone')],
	guarded: () => [deployment('guarded'), budget('guarded', {minAvailable: 1})],
	autoscaled: () => [deployment('autoscaled'), autoscaler('autoscaled', 1, 1), budget('autoscaled', {minAvailable: 1})],
	closed: () => [deployment('closed', {replicas: 3}), budget('closed', {maxUnavailable: 0})],
	twice: () => troubledWorkloads().filter(({metadata}) => metadata.name.startsWith('twice')),
	pinned: () => troubledWorkloads().filter(({metadata}) => metadata.name === 'pinned'),
	zoned: () => [deployment('zoned', {replicas: 3, ...oneEachZone})],
};

for (const [app, build] of Object.entries(troubles)) {
	// A zone of one node is what makes a hard spread stall.
	const options = {zoned: small, autoscaled: {...small, flags: withAutoscalers}}[app] ?? setting;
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
			// A surge is a drain, and changes nothing that a later audit would see.
			const changes = finding.fixes.filter(({title}) => !title.includes('--surge'));
			count = changes.length;
			t.log(changes[index].title);
			const {title, commands, patches} = changes[index];
			for (const command of commands) {
				await shell(cluster, command);
			}

			// No command adds a machine.
			const [, model] = /^Add a node like (\S+)/.exec(title) ?? [];
			await cluster.addNodes(
				options.nodes.filter(({name}) => name === model).map((each) => ({...each, name: 'added'})),
			);
			const floor = patches[0]?.spec?.minReplicas ?? 0;
			await cluster.waitFor(async () => {
				const pods = await cluster.list('Pod', {labelSelector: `app=${app}`});
				return pods.length >= floor;
			});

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
