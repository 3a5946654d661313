import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {budget, deployment, spread, statefulSet} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';
import {openTerminal} from '../support/terminal.js';

async function withWeb(plane, rule) {
	await plane.apply(
		deployment('web', {replicas: 3, ...spread('web', undefined, 'ScheduleAnyway')}),
		budget('web', rule),
	);
	const [first] = await plane.waitForPods(3);
	return {node: first.spec.nodeName, pod: first.metadata.name, before: await plane.fingerprint()};
}

async function expectUndone(t, plane, before) {
	t.like(await kubedrill(['undo', '--yes'], {env: plane.env}), {code: 0});
	await plane.waitFor(async () => JSON.stringify(await plane.fingerprint()) === JSON.stringify(before));
}

realTest('drain changes nothing without consent, and what it does can be undone', async (t, plane) => {
	const {node, pod, before} = await withWeb(plane, {maxUnavailable: 1});
	const {env} = plane;
	const unasked = await kubedrill(['drain', node], {env});
	t.is(unasked.code, 1);
	t.regex(unasked.stderr, new RegExp(`${pod}[^]*context ${plane.context}[^]*--yes`));
	t.like(await kubedrill(['drain', node, '--yes', '--readonly'], {env}), {code: 1});
	t.like(await kubedrill(['drain', node, '--twin'], {env}), {code: 0});

	const answer = async (text) => {
		const terminal = openTerminal(['drain', node], {env, columns: 160});
		t.teardown(() => terminal.close());
		await terminal.waitFor('[y/N]');
		await terminal.type(`${text}\r`);
		return terminal.exit;
	};

	t.is(await answer(''), 1);
	t.deepEqual(await plane.fingerprint(), before);

	t.is(await answer('y'), 0);
	t.deepEqual(await plane.list('Pod', {fieldSelector: `spec.nodeName=${node}`}), []);
	t.like(await plane.get('Node', node), {spec: {unschedulable: true}});
	await expectUndone(t, plane, before);
});

realTest('undo spares a drain that is still running, and reverts it once interrupted', async (t, plane) => {
	const {node, before} = await withWeb(plane, {minAvailable: 3});
	const drain = spawnKubedrill(['drain', node, '--yes'], {env: plane.env});
	await drain.waitFor(/cordoned\n[^]*blocked .*needs 3 healthy pods/);
	const {stderr} = await kubedrill(['undo', '--yes'], {env: plane.env});
	t.regex(stderr, /is still running/);
	t.like(await plane.get('Node', node), {spec: {unschedulable: true}});

	drain.kill('SIGINT');
	t.like(await drain.exit, {code: 130});
	await expectUndone(t, plane, before);
});

const drainJson = async (plane, ...flags) => {
	const {code, stdout} = await kubedrill(['drain', 'node-a', '--yes', '-o', 'json', ...flags], {env: plane.env});
	return {code, ...JSON.parse(stdout)};
};

realTest('drain offers an undo only if it recorded something, and on the same cluster', async (t, plane) => {
	const flags = ['--kubeconfig', plane.kubeconfig, '--context', plane.context];
	const first = await kubedrill(['drain', 'node-a', '--yes', ...flags], {env: plane.env});
	for (const printed of [/\$ kubectl .*/v.exec(first.stderr)[0], /"kubedrill undo --run .*?"/v.exec(first.stdout)[0]]) {
		t.true(
			flags.every((flag) => printed.includes(flag)),
			printed,
		);
	}

	const second = await kubedrill(['drain', 'node-a', '--yes'], {env: plane.env});
	t.regex(second.stdout, /^Cordoned/mv);
	t.notRegex(second.stdout, /undo/v);
	t.like(await drainJson(plane), {code: 0, result: 'drained', run: null});
});

realTest('drain fails if a pod has come back', async (t, plane) => {
	await plane.apply(statefulSet('db', {nodeName: 'node-a'}));
	await plane.waitForPods(1);
	t.like(await drainJson(plane), {code: 1, result: 'blocked', remaining: [{pod: 'default/db-0', cause: 'returned'}]});
});

realTest('drain does not call a node cordoned that was uncordoned or replaced meanwhile', async (t, plane) => {
	const {node} = await withWeb(plane, {minAvailable: 3});
	const drainWhile = async (meddle) => {
		const drain = spawnKubedrill(['drain', node, '--yes'], {env: plane.env});
		await drain.waitFor(/cordoned\n.*blocked /sv);
		await meddle();
		const {code, stdout} = await drain.exit;
		t.notRegex(stdout, /Cordoned|undo/v);
		return `${code} ${stdout}`;
	};

	t.regex(await drainWhile(() => plane.kubectl('uncordon', node)), /^1 .*stopped evicting.*Someone uncordoned/sv);
	const replace = async () => {
		await plane.removeNode(node);
		await plane.addNodes([{name: node}]);
		await plane.remove('PodDisruptionBudget', 'default/web');
	};

	t.regex(await drainWhile(replace), /replaced meanwhile/v);
});

realTest('undo leaves a running plan alone, and says when it uncordons a node under one', async (t, plane) => {
	const {env} = plane;
	await drainJson(plane);
	const plan = spawnKubedrill(
		['plan', 'node-a', '--run', '--yes', '--exec', 'echo at-$((6*7)); while kill -0 $PPID; do sleep 0.1; done'],
		{env},
	);
	t.teardown(() => plan.kill('SIGKILL'));
	await plan.waitFor('at-42');
	const {stderr, stdout} = await kubedrill(['undo', '--yes', '-o', 'json'], {env});
	t.regex(stderr, /is still running.*This uncordons node-a, which run \w+ \(plan/sv);
	t.deepEqual(
		JSON.parse(stdout).runs.map(({title}) => title),
		['drain node-a'],
	);
});
