import {RefusalError} from '../../source/base/errors.ts';
import {parseLabelEdit} from '../../source/api/labels.ts';
import {parseTaintEdit} from '../../source/api/taints.ts';
import {journalOf} from '../../source/operations/journal.ts';
import {kubedrill} from '../support/cli.js';
import {connectTo} from '../support/live-actor.js';
import {deployment, namespace, priorityClass} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const nodes = ['node-a'];
const cordon = {type: 'cordon', nodes};
const uncordon = {type: 'uncordon', nodes};
const taint = (text) => ({type: 'taint', nodes, edit: parseTaintEdit(text)});
const label = (text) => ({type: 'label', nodes, edit: parseLabelEdit(text)});

// The control plane adds and removes the cordon's own taint a moment later.
async function settledFingerprint(plane) {
	await plane.waitFor(async () => {
		const {spec} = await plane.get('Node', 'node-a');
		return Boolean(spec.unschedulable) === (spec.taints ?? []).some(({key}) => key.endsWith('/unschedulable'));
	});
	return plane.fingerprint();
}

realTest('undo restores what was set, replaced, removed, scaled and created', async (t, plane) => {
	await plane.kubectl('taint', 'node', 'node-a', 'old=1:NoSchedule');
	await plane.kubectl('label', 'node', 'node-a', 'disk=hdd', 'rack=7');
	await plane.apply(deployment('web', {replicas: 2}));
	const before = await plane.fingerprint();
	const {cluster, startRun} = await connectTo(t, plane);
	const run = startRun();
	for (const action of [
		cordon,
		taint('new=1:NoSchedule'),
		taint('old-'),
		label('disk=ssd'),
		label('disk=nvme'),
		label('rack-'),
		{type: 'scale', workload: 'default/Deployment/web', replicas: 5},
		{type: 'apply', objects: [priorityClass('drill', -5), deployment('extra')]},
	]) {
		await run.act(action);
	}

	t.is(journalOf(cluster.state).length, 1);
	t.is(journalOf(cluster.state)[0].changes.length, 8);
	await run.undo();

	t.deepEqual(await settledFingerprint(plane), before);
	const [web, ...others] = await plane.list('Deployment');
	t.like(web, {spec: {replicas: 2}});
	t.deepEqual([web.metadata.labels, others], [{app: 'web'}, []]);
	t.deepEqual(journalOf(cluster.state), []);
});

realTest('what was there before, and what others change meanwhile, stays', async (t, plane) => {
	await plane.kubectl('cordon', 'node-a');
	const {startRun} = await connectTo(t, plane);
	const run = startRun();
	await run.act({type: 'cordon', nodes: ['node-a', 'node-b']});
	await run.act(label('disk=ssd'));
	await Promise.all([run.act(taint('ours:NoSchedule')), plane.kubectl('taint', 'node', 'node-b', 'x:NoSchedule')]);
	await plane.kubectl('taint', 'node', 'node-a', 'theirs:NoSchedule');
	await plane.kubectl('label', 'node', 'node-a', 'disk=nvme', '--overwrite');
	await plane.kubectl('uncordon', 'node-b');
	await plane.kubectl('cordon', 'node-b');
	await run.undo();

	const [a, b] = await plane.list('Node');
	t.deepEqual([a.spec.unschedulable, b.spec.unschedulable, a.metadata.labels.disk], [true, true, 'nvme']);
	t.deepEqual(a.spec.taints.map(({key}) => key).toSorted(), ['node.kubernetes.io/unschedulable', 'theirs']);
	t.is(run.progress.filter(({type}) => type === 'left').length, 2);
	t.notRegex(JSON.stringify([a.metadata.annotations, b.metadata.annotations]), /kubedrill/);
});

realTest('runs that changed the same fields can be undone in any order', async (t, plane) => {
	const before = await plane.fingerprint();
	const {startRun} = await connectTo(t, plane);
	for (const order of ['012', '021', '102', '120', '201', '210']) {
		const runs = [startRun(), startRun(), startRun()];
		for (const [index, run] of runs.entries()) {
			await run.act(label(`turn=${index}`));
			await run.act(index === 1 ? uncordon : cordon);
		}

		await runs[0].act(label('turn=again'));
		for (const index of order) {
			await runs[index].undo();
		}

		t.deepEqual(await settledFingerprint(plane), before, order);
	}
});

realTest("a run neither replaces nor deletes others' objects, even one with a copy of its mark", async (t, plane) => {
	await plane.apply(deployment('theirs'));
	const {startRun} = await connectTo(t, plane);
	const run = startRun();
	const target = {kind: 'Deployment', namespace: 'default', name: 'theirs'};
	for (const action of [
		{type: 'apply', objects: [deployment('theirs')]},
		{type: 'apply', objects: [namespace('default')]},
		{type: 'patch', target, patch: {}},
		{type: 'delete', target},
	]) {
		await t.throwsAsync(run.act(action), {instanceOf: RefusalError});
	}

	await run.act({type: 'apply', objects: [deployment('ours')]});
	const {metadata} = await plane.get('Deployment', 'default/ours');
	await plane.apply({
		...deployment('copy'),
		metadata: {name: 'copy', namespace: 'default', annotations: metadata.annotations},
	});
	await run.undo();
	const left = await plane.list('Deployment');
	t.deepEqual(
		left.map(({metadata}) => metadata.name),
		['copy', 'theirs'],
	);
});

realTest('a kind that the state does not hold can be applied twice in the namespace of the run', async (t, plane) => {
	const {startRun} = await connectTo(t, plane);
	const run = startRun();
	const settings = (level) => ({
		apiVersion: 'v1',
		kind: 'ConfigMap',
		metadata: {name: 'settings', namespace: 'drill'},
		data: {level},
	});
	await t.throwsAsync(run.act({type: 'apply', objects: [settings('0')]}), {instanceOf: RefusalError});
	await run.act({type: 'apply', objects: [namespace('drill'), settings('1'), settings('2')]});
	t.like(await plane.request('GET', '/api/v1/namespaces/drill/configmaps/settings'), {data: {level: '2'}});
});

realTest("a colleague's version 1 journal is listed, and undone only when named", async (t, plane) => {
	await plane.apply(deployment('web', {replicas: 5}));
	const before = await plane.fingerprint();
	const entry = {
		version: 1,
		owner: 'ops@laptop',
		pid: 7,
		title: 'night shift',
		startedAt: 1_700_000_000_000,
		changes: [{field: 'taint', key: 'drill', effect: 'NoSchedule', written: 'on', at: 1_700_000_000_000}],
	};
	await plane.patch('Node', 'node-a', {
		metadata: {annotations: {'undo.kubedrill.dev/abcd1234': JSON.stringify(entry)}},
		spec: {taints: [{key: 'drill', value: 'on', effect: 'NoSchedule'}]},
	});
	await plane.kubectl('label', 'deployment', 'web', 'undo.kubedrill.dev/abcd1234=v1_2_5_loyw3v28_7_ops_laptop');
	const undo = (...flags) => kubedrill(['undo', ...flags], {env: plane.env});

	const listing = await undo('--list', '-o', 'json');
	t.like(JSON.parse(listing.stdout).runs, [{id: 'abcd1234', owner: 'ops@laptop', title: 'night shift', running: null}]);
	const unnamed = await undo('--yes');
	t.regex(unnamed.stderr, /belongs to ops@laptop/);
	t.like(await undo('--run', 'abcd1234'), {code: 1});
	t.like(await undo('--run', 'abcd1234', '--yes', '--readonly'), {code: 1});
	t.notDeepEqual(await plane.fingerprint(), before);

	t.like(await undo('--run', 'abcd1234', '--yes'), {code: 0});
	t.deepEqual(await plane.fingerprint(), before);
	t.like(await plane.get('Deployment', 'default/web'), {spec: {replicas: 2}});
});

realTest('a journal in a later format is reported and left alone', async (t, plane) => {
	const annotations = {'undo.kubedrill.dev/future00': '{"version":2}'};
	await plane.patch('Node', 'node-a', {metadata: {annotations}});
	const {code, stderr} = await kubedrill(['undo', '--run', 'future00', '--yes'], {env: plane.env});
	t.is(code, 1);
	t.regex(stderr, /later kubedrill/);
	t.like(await plane.get('Node', 'node-a'), {metadata: {annotations}});
});
