import {readFileSync} from 'node:fs';
import {RefusalError} from '../../source/base/errors.ts';
import {cordon, journalCases, taint} from '../operations/journal-cases.js';
import {kubedrill} from '../support/cli.js';
import {startRun} from '../support/live-actor.js';
import {openLive} from '../support/live.js';
import {deployment, namespace} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

for (const [title, check] of journalCases) {
	realTest(title, async (t, plane) => {
		async function setPower(node, isOn) {
			if (isOn) {
				await plane.revive(node);
				return;
			}

			// Sooner than the node controller would notice.
			await plane.kill(node);
			const status = {conditions: [{type: 'Ready', status: 'False'}]};
			await plane.request('PATCH', `/api/v1/nodes/${node}/status`, {status}, 'application/strategic-merge-patch+json');
		}

		await check(t, await openLive(t, plane), setPower);
	});
}

realTest('a cordon that someone lifts and sets again, and a taint that races with ours, stay', async (t, plane) => {
	const run = startRun(await openLive(t, plane));
	await run.act(cordon);
	await Promise.all([run.act(taint('ours:NoSchedule')), plane.kubectl('taint', 'node', 'node-a', 'theirs:NoSchedule')]);
	await plane.kubectl('uncordon', 'node-a');
	await plane.kubectl('cordon', 'node-a');
	await run.undo();
	const {nodes} = await plane.fingerprint();
	t.like(nodes['node-a'], {unschedulable: true, taints: ['theirs=:NoSchedule']});
	t.notRegex(JSON.stringify(nodes['node-a']), /ours|kubedrill/v);
	t.is(run.progress.filter(({type}) => type === 'left').length, 1);
});

realTest('a kind that the state does not hold can be applied twice in the namespace of the run', async (t, plane) => {
	const run = startRun(await openLive(t, plane));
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
	const written = JSON.parse(readFileSync(new URL('../fixtures/journal-v1.json', import.meta.url), 'utf8'));
	await plane.request('PATCH', '/api/v1/nodes/node-a?fieldManager=kubedrill', written.node);
	await plane.patch('Deployment', 'default/web', written.deployment);
	const undo = (...flags) => kubedrill(['undo', ...flags], {env: plane.env});

	const listing = await undo('--list', '-o', 'json');
	t.like(JSON.parse(listing.stdout).runs, [
		{id: written.run, owner: 'ops@laptop', title: 'night shift', running: null},
	]);
	t.deepEqual(JSON.parse(listing.stdout).runs[0].changes.toSorted(), written.changes);
	const unnamed = await undo('--yes');
	t.regex(unnamed.stderr, /belongs to ops@laptop/);
	t.like(await undo('--run', written.run), {code: 1});
	t.like(await undo('--run', written.run, '--yes', '--readonly'), {code: 1});
	t.notDeepEqual(await plane.fingerprint(), before);

	t.like(await undo('--run', written.run, '--yes'), {code: 0});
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
