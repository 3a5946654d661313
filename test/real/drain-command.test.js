import {kubedrill, spawnKubedrill} from '../support/cli.js';
import {budget, deployment, spread} from '../support/manifests.js';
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
