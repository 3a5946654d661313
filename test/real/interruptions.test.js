import process from 'node:process';
import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {createRandom} from '../support/large-cluster/random.js';
import {budget, deployment, namespace, priorityClass} from '../support/manifests.js';
import {startProxy} from '../support/proxy.js';
import {realTest} from '../support/real-test.js';

const wanted = Number(process.env.KUBEDRILL_TEST_INTERRUPTIONS ?? 5);
const seed = Number(process.env.KUBEDRILL_TEST_SEED ?? 1);

const drills = ['noexecute-taint', 'drain-under-pdb', 'priority-preemption'];
const ways = ['SIGKILL', 'SIGINT', 'SIGTERM', 'SIGHUP', 'a closed pipe'];
const changes = /^(?!GET)(?!.*(accessreviews|dryRun))/v;
// About as many as a drill and its cleanup make.
const mostChanges = 14;

const nodes = Array.from({length: 15}, (_, index) => ({
	name: `node-${index}`,
	zone: 'abc'[index % 3],
	labels: {team: 'theirs'},
	taints: index % 2 === 0 ? ['theirs=yes:PreferNoSchedule'] : [],
	unschedulable: index === 0,
}));

/** A point is as a change leaves, before it arrives; or some time after it has been passed on. */
const drawPoint = (random, index) => ({
	user: `user${index}`,
	drill: random.pick(drills),
	way: ways[index % ways.length],
	change: random.pick([...Array.from({length: mostChanges}).keys()]),
	delay: random.pick([undefined, undefined, 0, 3, 10, 30, 100, 300, 1000, 3000]),
});

/** Resolves to how the run ended. */
async function runUntil(t, cluster, {user, drill, way, change, delay}) {
	const proxy = await startProxy(t, cluster);
	const run = spawnKubedrill(['run', drill, '--yes'], {env: {...proxy.env, USER: user}});
	t.teardown(() => run.kill('SIGKILL'));
	let wasInterrupted = false;
	const interrupt = () => {
		wasInterrupted = run.child.exitCode === null;
		if (way.startsWith('SIG')) {
			run.kill(way);
		} else {
			run.child.stdout.destroy();
			run.child.stderr.destroy();
		}
	};

	const forwarded = [];
	const forward = (exchange) => forwarded.push(exchange.forward().catch(() => undefined));
	proxy.intercept(changes, forward, change);
	proxy.intercept(changes, (exchange) => {
		if (delay === undefined) {
			interrupt();
		} else {
			setTimeout(interrupt, delay);
		}

		forward(exchange);
	});
	proxy.intercept(changes, forward, Number.POSITIVE_INFINITY);
	const result = await run.exit;
	await Promise.all(forwarded);
	return {...result, wasInterrupted};
}

/** Resolves to whether the point was reached. */
async function interruptAndUndo(t, cluster, point) {
	const {code, stdout, stderr, wasInterrupted} = await runUntil(t, cluster, point);
	const story = `${JSON.stringify(point)} ended with ${code}:\n${stdout}${stderr}`;
	t.notRegex(stderr, /unexpected error|\n\s+at /v, story);

	const undo = await kubedrill(['undo', '--yes', '-o', 'json'], {env: {...cluster.env, USER: point.user}});
	t.is(undo.code, 0, story + undo.stderr);
	const {runs} = JSON.parse(undo.stdout);
	t.true(
		runs.every(({owner}) => owner.startsWith(`${point.user}@`)),
		story,
	);
	if (point.way !== 'SIGKILL') {
		t.deepEqual(runs, [], `Its own cleanup left something. ${story}`);
	}

	if (!wasInterrupted && code !== 0) {
		t.log(story);
	}

	return wasInterrupted;
}

async function pictureOf(cluster) {
	const objects = await Promise.all(['Pod', 'Deployment', 'PodDisruptionBudget'].map((kind) => cluster.list(kind)));
	const identities = objects
		.flat()
		.map(({metadata}) => [metadata.uid, metadata.generation, metadata.deletionTimestamp]);
	return {...(await cluster.fingerprint()), identities};
}

realTest(`after each of ${wanted} interruptions, undo leaves the cluster as it was`, {nodes}, async (t, cluster) => {
	// No drill can spare a pod that does not tolerate its taint.
	const theirs = {namespace: 'theirs', replicas: 15, tolerations: [{effect: 'NoExecute', operator: 'Exists'}]};
	await cluster.apply(namespace('theirs'), priorityClass('theirs', -100), deployment('web', theirs));
	await cluster.apply(budget('web', {namespace: 'theirs', maxUnavailable: 1}));
	await cluster.waitForPods(15);
	const before = await pictureOf(cluster);

	const random = createRandom(seed);
	let reached = 0;
	let drawn = 0;
	// Several users at once, one for each way, so that each undo also has others' runs to leave alone.
	while (reached < wanted) {
		const first = drawn;
		const points = Array.from({length: Math.min(ways.length, wanted - reached)}, (_, index) =>
			drawPoint(random, first + index),
		);
		drawn += points.length;
		const outcomes = await Promise.all(points.map((point) => interruptAndUndo(t, cluster, point)));
		reached += outcomes.filter(Boolean).length;
		t.deepEqual(await pictureOf(cluster), before, JSON.stringify(points));
		t.true(drawn <= 3 * wanted + 5, 'Most runs ended before their point');
	}

	t.log(`Seed ${seed}: ${reached} of ${drawn} runs were interrupted before they ended.`);
});
