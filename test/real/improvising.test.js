import {readFile, writeFile} from 'node:fs/promises';
import path from 'node:path';
import {kubedrill} from '../support/cli.js';
import {openConsole} from '../support/console.js';
import {scriptedEditor} from '../support/editor.js';
import {temporaryFolder} from '../support/environment.js';
import {budget, deployment} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

function web(options) {
	const object = deployment('web', {replicas: 2, cpu: '100m', ...options});
	const [container] = object.spec.template.spec.containers;
	Object.assign(container, {args: ['--serve'], env: [{name: 'PASSWORD', value: 'hunter2'}]});
	object.metadata.annotations = {team: 'shop'};
	return object;
}

async function open(t, cluster) {
	const editor = scriptedEditor();
	const terminal = await openConsole(t, [], {env: {...cluster.env, ...editor.env}, columns: 140, rows: 40});
	return {editor, terminal};
}

async function count(cluster, kind) {
	const objects = await cluster.list(kind);
	return objects.length;
}

async function essenceOf(cluster, kind) {
	const {metadata, spec} = await cluster.get(kind, 'web');
	const annotations = {...metadata.annotations, 'deployment.kubernetes.io/revision': undefined};
	return {labels: metadata.labels, annotations, spec};
}

async function killAndUndo(t, terminal, cluster) {
	terminal.kill('SIGKILL');
	await terminal.exit;
	const {code, stdout, stderr} = await kubedrill(['undo', '--yes'], {env: cluster.env});
	t.is(code, 0, stderr);
	t.notRegex(await cluster.kubectl('get', 'deploy,rs,pdb', '-A', '-o', 'json'), /kubedrill\.dev/v);
	return stdout + stderr;
}

realTest('an edit loses no field, stays out of snapshots, and is undone after kill -9', async (t, cluster) => {
	await cluster.apply(web());
	await cluster.waitForPods(2);
	const before = await essenceOf(cluster, 'Deployment');
	const {editor, terminal} = await open(t, cluster);
	editor.willReplace(['hunter2', 'swordfish'], ['cpu: 100m', 'cpu: 0.5'], ['replicas: 2', 'replicas: 3']);
	await terminal.after('4', 'web');
	t.regex(await terminal.after('E', 'Edit deployment/default/web?'), /edit deployment\/web -n default/v);
	t.is(editor.seen().mode, 0o600);
	t.deepEqual(await essenceOf(cluster, 'Deployment'), before);
	await terminal.after('y', 'Done');

	const {spec} = await cluster.get('Deployment', 'web');
	const expected = JSON.stringify({...before.spec, replicas: 3}).replace('hunter2', 'swordfish');
	t.deepEqual(spec, JSON.parse(expected.replace('100m', '500m')));
	await cluster.waitFor(async () => (await count(cluster, 'ReplicaSet')) === 2);
	const file = path.join(temporaryFolder(), 'snapshot.json');
	await kubedrill(['snapshot', file], {env: cluster.env});
	t.notRegex(await readFile(file, 'utf8'), /hunter2|swordfish|--serve/v);
	t.deepEqual(editor.drafts(), []);

	await killAndUndo(t, terminal, cluster);
	t.deepEqual(await essenceOf(cluster, 'Deployment'), before);
});

realTest('a conflict or a refusal keeps the text, and undo spares what others changed', async (t, cluster) => {
	await cluster.apply(web());
	await cluster.waitForPods(2);
	const {editor, terminal} = await open(t, cluster);
	editor.willReplace(['hunter2', 'swordfish'], ['team: shop', 'team: mine'], ['args:', 'arsg:']);
	await terminal.after('4', 'web');
	await terminal.after('E', 'Edit deployment/default/web?');
	await terminal.after('y', /unknown field/v);

	editor.willReplace(['arsg:', 'args:']);
	await terminal.after('E', 'Edit deployment/default/web?');
	await cluster.patch('Deployment', 'web', {spec: {minReadySeconds: 1}});
	await terminal.after('y', /Conflict: .*spec\.minReadySeconds/v);

	await terminal.after('E', 'Edit deployment/default/web?');
	t.regex(editor.seen().text, /swordfish.*minReadySeconds: 1/sv);
	await terminal.after('y', 'Done');
	await cluster.patch('Deployment', 'web', {metadata: {annotations: {team: 'theirs'}}});
	t.regex(await killAndUndo(t, terminal, cluster), /someone else has changed metadata\.annotations\.team/v);
	const {annotations, spec} = await essenceOf(cluster, 'Deployment');
	const [{env}] = spec.template.spec.containers;
	t.deepEqual([annotations.team, spec.minReadySeconds, env[0].value], ['theirs', 1, 'hunter2']);
});

realTest('a file is merged as kubectl would, and undone with a creation after kill -9', async (t, cluster) => {
	await cluster.apply(web(), budget('web', {minAvailable: 2}));
	await cluster.waitForPods(2);
	const essences = async () => [
		await essenceOf(cluster, 'Deployment'),
		await essenceOf(cluster, 'PodDisruptionBudget'),
	];
	const before = await essences();
	const file = path.join(temporaryFolder(), 'change.json');
	const settings = {apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'settings'}};
	const items = [
		deployment('web', {replicas: 2, cpu: '50m'}),
		deployment('extra', {nodeSelector: {disk: 'ssd'}}),
		settings,
	];
	await writeFile(file, JSON.stringify({apiVersion: 'v1', kind: 'List', items}));
	const {terminal} = await open(t, cluster);
	await terminal.after('a', 'Path:');
	terminal.type(`${file}\r`);
	t.regex(await terminal.waitFor('On LIVE'), /Left out.*configmap\/settings/v);
	await terminal.after('y', 'Done: Apply');
	const {spec} = await cluster.get('Deployment', 'web');
	t.like(spec.template.spec.containers[0], {args: ['--serve'], resources: {requests: {cpu: '50m'}}});

	await writeFile(file, JSON.stringify(deployment('extra')));
	await terminal.after('a enter', 'Apply deployment/extra?');
	await terminal.after('y', 'Done: Apply deployment/extra');
	t.like(await cluster.get('Deployment', 'extra'), {spec: {template: {spec: {nodeSelector: undefined}}}});

	await terminal.after('5', 'default');
	await terminal.after('b', 'minAvailable');
	await terminal.after('ctrl+u tab 1 enter', /patch poddisruptionbudget\/web/v);
	await terminal.after('y', 'Done: Edit');
	t.like(await cluster.get('PodDisruptionBudget', 'web'), {spec: {minAvailable: undefined, maxUnavailable: 1}});

	await terminal.after('D', 'New Deployment');
	await terminal.after('n e w enter', /create deployment new/v);
	await terminal.after('y', 'Done: Create');
	t.is(await count(cluster, 'Deployment'), 3);

	await killAndUndo(t, terminal, cluster);
	t.deepEqual(await essences(), before);
	t.is(await count(cluster, 'Deployment'), 1);
});

realTest('a read-only console has none of this, by key or by name', async (t, cluster) => {
	const terminal = await openConsole(t, ['--readonly'], {env: cluster.env});
	t.notRegex(await terminal.after('E a D ctrl+d', /read-only/v), /Path:|New Deployment/v);
	terminal.type(':apply\r');
	t.regex(await terminal.waitFor('No command matches'), /READONLY/v);
});
