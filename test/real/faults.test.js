import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {deployment} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {realTest} from '../support/real-test.js';

const writes = /^(?!GET)/v;
const always = Number.POSITIVE_INFINITY;
const theirTaint = {key: 'theirs', value: 'yes', effect: 'PreferNoSchedule'};
const drill = (...flags) => ['run', 'noexecute-taint', '--yes', '--set', 'target=node-a', ...flags];
const textOf = ({stdout, stderr}) => stdout + stderr;

async function prepare(t, cluster) {
	const proxy = await startProxy(t, cluster);
	return {proxy, env: proxy.env, before: await cluster.fingerprint()};
}

/** Starts the drill, and resolves once its taint is on node-a. */
async function startUntilTainted(t, env) {
	const run = spawnKubedrill(drill(), {env});
	t.teardown(() => run.kill('SIGKILL'));
	await run.waitFor(/leave at once/v);
	return run;
}

realTest('a drain and its undo succeed though the reply to every write is lost', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 6}));
	const [{spec}] = await cluster.waitForPods(6);
	const {proxy, env, before} = await prepare(t, cluster);
	const isReal = ({url, body}) => !/dryRun|accessreviews/v.test(url + body);
	proxy.intercept(writes, (exchange) => (isReal(exchange) ? exchange.loseReply() : exchange.forward()), always);

	const drain = await kubedrill(['drain', spec.nodeName, '--yes'], {env});
	t.is(drain.code, 0, textOf(drain));
	t.deepEqual(await cluster.list('Pod', {fieldSelector: `spec.nodeName=${spec.nodeName}`}), []);
	const evictions = proxy.requests(/eviction/v).filter((exchange) => isReal(exchange));
	t.is(new Set(evictions.map(({url}) => url)).size, evictions.length);
	t.like(await kubedrill(['undo', '--yes'], {env}), {code: 0});
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest(
	'a drill passes with its replies lost, and keeps a taint that someone adds as it writes',
	async (t, cluster) => {
		const {proxy, env, before} = await prepare(t, cluster);
		proxy.intercept(
			/^(PATCH|DELETE|POST \S+(namespaces|priorityclasses|deployments)\?)/v,
			async (exchange) => {
				const {spec} = await cluster.get('Node', 'node-a');
				if (exchange.body.includes('urgence') && !spec.taints) {
					await cluster.patch('Node', 'node-a', {spec: {taints: [theirTaint]}});
				}

				await exchange.loseReply();
			},
			always,
		);

		const run = await kubedrill(drill(), {env});
		t.is(run.code, 0, textOf(run));
		before.nodes['node-a'].taints = ['theirs=yes:PreferNoSchedule'];
		t.deepEqual(await cluster.fingerprint(), before);
	},
);

realTest('a run whose node is deleted fails, says so, and cleans up', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const run = await startUntilTainted(t, cluster.env);
	await cluster.removeNode('node-a');
	// Kubernetes would collect the node's pods only after a minute.
	for (const {metadata} of await cluster.list('Pod', {fieldSelector: 'spec.nodeName=node-a'})) {
		await cluster
			.remove('Pod', `${metadata.namespace}/${metadata.name}`, {gracePeriodSeconds: 0})
			.catch(() => undefined);
	}

	const result = await run.exit;
	t.is(result.code, 1, textOf(result));
	t.regex(textOf(result), /node-a .*(deleted|removed|gone)/v);
	delete before.nodes['node-a'];
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('a run whose namespace is deleted fails, says so, and takes its taint away', async (t, cluster) => {
	const before = await cluster.fingerprint();
	const run = await startUntilTainted(t, cluster.env);
	const [{metadata}] = await cluster.list('Namespace', {labelSelector: 'kubedrill.dev/run'});
	await cluster.remove('Namespace', metadata.name);

	const result = await run.exit;
	t.is(result.code, 1, textOf(result));
	t.regex(textOf(result), /namespace .*(was|has been|being) deleted/iv);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('two runs at once take different nodes, and both pass', {nodes: 6}, async (t, cluster) => {
	const {proxy, env, before} = await prepare(t, cluster);
	const results = await Promise.all(
		['drain-under-pdb', 'priority-preemption'].map((name) => kubedrill(['run', name, '--yes', '--seed', '1'], {env})),
	);
	for (const result of results) {
		t.is(result.code, 0, textOf(result));
	}

	t.true(new Set(proxy.requests(/^PATCH \/api\/v1\/nodes/v).map(({url}) => url)).size >= 2);
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('a cleanup that cannot reach the server says what is left and how to undo it', async (t, cluster) => {
	const {proxy, env, before} = await prepare(t, cluster);
	const run = await startUntilTainted(t, env);
	const outage = proxy.intercept(/^/v, (exchange) => exchange.loseRequest(), always);
	proxy.drop();
	run.kill('SIGINT');

	const result = await run.exit;
	t.is(result.code, 130);
	t.regex(textOf(result), /node\/node-a .*urgence/v);
	t.regex(textOf(result), /namespace\/kubedrill-/v);
	const [, command] = /kubedrill (undo --run .*)/v.exec(textOf(result));
	outage.left = 0;
	t.like(await kubedrill([...command.split(' '), '--yes'], {env}), {code: 0});
	t.deepEqual(await cluster.fingerprint(), before);
});

realTest('with --readonly or --twin no command sends a write', async (t, cluster) => {
	await cluster.apply(deployment('web', {replicas: 3}));
	await cluster.waitForPods(3);
	t.like(await kubedrill(['drain', 'node-b', '--yes'], {env: cluster.env}), {code: 0});
	const {proxy, env} = await prepare(t, cluster);
	const commands = [
		[0, 'status', '--readonly'],
		[1, 'drain', 'node-a', '--yes', '--readonly'],
		[1, ...drill('--readonly')],
		[1, 'undo', '--yes', '--readonly'],
		[0, 'drain', 'node-a', '--yes', '--twin'],
	];
	for (const [code, ...command] of commands) {
		const result = await kubedrill(command, {env});
		t.is(result.code, code, `${command.join(' ')}\n${textOf(result)}`);
	}

	t.deepEqual(proxy.requests(writes), []);
});
