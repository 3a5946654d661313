import {execFile} from 'node:child_process';
import {appendFileSync, cpSync, readFileSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {promisify} from 'node:util';
import test from 'ava';
import {kindNames, versionOneKinds} from '../../source/api/kinds.ts';
import {isSameTemplate} from '../../source/api/read/template.ts';
import {defineKind} from '../../source/api/kinds/define.ts';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {readManifests} from '../../source/files/manifests.ts';
import {snapshotLines} from '../../source/files/snapshot.ts';
import {say} from '../../source/words/say.ts';
import {temporaryFolder} from '../support/environment.js';
import {fixture, saved} from '../support/files.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const run = (cwd, ...arguments_) => promisify(execFile)(process.execPath, ['--import=tsx', ...arguments_], {cwd});
const everyKind = fixture('every-kind.yaml');
const versionOne = fixture('every-kind-v1.json');

const snapshotOf = (state, lines = snapshotLines, word = say) =>
	[
		...lines({state, now: () => 0, identity: {name: 'lab', mode: 'live', version: ''}}, (text) => word(text, 'en')),
	].join('');

const {state} = await readClusterFiles([everyKind]);
const objects = await readManifests([everyKind]);
const reopened = await readClusterFiles([saved(snapshotOf(state))]);

for (const kind of kindNames) {
	test(`a ${kind} keeps its fields through a snapshot`, (t) => {
		t.is(state.count(kind), 1, 'Add one to every-kind.yaml.');
		t.deepEqual(reopened.state.all(kind), state.all(kind));
	});
}

for (const {apiVersion, kind, metadata, ...fields} of objects.filter(({kind}) => !['Pod', 'Node'].includes(kind))) {
	test(`a ${kind} is read with the fields that it declares`, (t) => {
		const {template, selector, ...spec} = fields.spec ?? {};
		const [record] = state.all(kind);
		t.like(record, {
			kind,
			...fields,
			...(fields.spec && {
				spec: {...spec, selector: kind === 'ReplicationController' ? {matchLabels: selector} : selector},
			}),
		});
	});
}

test('a snapshot from before headers listed their kinds opens whole', async (t) => {
	const old = await readClusterFiles([versionOne]);
	t.false(versionOneKinds.some((kind) => old.state.gaps.has(kind)));
	for (const {kind} of JSON.parse(readFileSync(versionOne)).items) {
		t.is(old.state.count(kind), 1);
	}

	// Or applying the same manifest to it would forecast a rollout.
	t.true(isSameTemplate(...[old.state, state].map((each) => each.all('Deployment')[0].spec.template)));
});

test('a kind that a snapshot does not list is a gap, and one that is not known is passed over', async (t) => {
	const snapshot = {...JSON.parse(snapshotOf(state)), gaps: {}};
	t.deepEqual(snapshot.kinds, kindNames);
	snapshot.kinds = [...kindNames.filter((kind) => kind !== 'Service'), 'Future'];
	const lacking = await readClusterFiles([saved(JSON.stringify(snapshot))]);
	t.deepEqual([...lacking.state.gaps.keys()], ['Service']);
	t.deepEqual(JSON.parse(snapshotOf(lacking.state)).gaps, {Service: 'the file does not hold them'});
});

test('a resource is named after its kind, unless it says otherwise', (t) => {
	const resourceOf = (kind, resource) => defineKind({kind, apiVersion: 'v1', resource, fields: {}}).resource;
	t.deepEqual(
		['Ingress', 'NetworkPolicy', 'Gateway'].map((kind) => resourceOf(kind)),
		['ingresses', 'networkpolicies', 'gateways'],
	);
	t.is(resourceOf('Endpoints', 'endpoints'), 'endpoints');
});

test('the docs have the view role and the dump command of these kinds', async (t) => {
	await t.notThrowsAsync(run(root, 'scripts/kinds.js', '--check'));
});

const attachmentKind = `
import {text} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

export default defineKind({
	kind: 'VolumeAttachment',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {spec: {nodeName: text}},
	mattersTo: podsWithClaims,
});
`;

/** A copy of the project with one more kind. */
function projectWithNewKind() {
	const folder = temporaryFolder();
	for (const name of ['source', 'operators', 'scripts/kinds.js', 'docs', 'package.json', 'tsconfig.json']) {
		cpSync(path.join(root, name), path.join(folder, name), {recursive: true});
	}

	symlinkSync(path.join(root, 'node_modules'), path.join(folder, 'node_modules'));
	saved(attachmentKind, 'source/api/kinds/volume-attachment.ts', folder);
	appendFileSync(
		path.join(folder, 'source/api/kinds/index.ts'),
		"export {default as VolumeAttachment} from './volume-attachment.ts';\n",
	);
	return folder;
}

const project = projectWithNewKind();
const fromProject = (file) => import(pathToFileURL(path.join(project, 'source', file)));

test('a file and a line make a kind that is read, checked, saved and documented', async (t) => {
	const files = await fromProject('files/cluster-files.ts');
	const snapshots = await fromProject('files/snapshot.ts');
	const attachment = (spec) =>
		saved(
			JSON.stringify({
				apiVersion: 'storage.k8s.io/v1',
				kind: 'VolumeAttachment',
				metadata: {name: 'x', uid: 'x'},
				spec,
			}),
		);
	const dump = await files.readClusterFiles([everyKind, attachment({nodeName: 'a', attacher: 'unread'})]);
	const {say: sayThere} = await fromProject('words/say.ts');
	const snapshot = await files.readClusterFiles([saved(snapshotOf(dump.state, snapshots.snapshotLines, sayThere))]);
	t.deepEqual(snapshot.state.get('VolumeAttachment', 'x').spec, {nodeName: 'a'});
	t.false(snapshot.state.gaps.has('VolumeAttachment'));
	const mistake = await t.throwsAsync(files.readClusterFiles([attachment({nodeName: []})]));
	t.deepEqual(mistake.path, ['spec', 'nodeName']);

	await t.throwsAsync(run(project, 'scripts/kinds.js', '--check'), {message: /behind the kinds/});
	await run(project, 'scripts/kinds.js');
	t.regex(readFileSync(path.join(project, 'docs/connecting.md'), 'utf8'), /\[csinodes, [\w ,]*volumeattachments]/);
	t.regex(readFileSync(path.join(project, 'docs/files.md'), 'utf8'), /,volumeattachments -A/);
});

test('an older file does not say that there are none of a new kind, and only pods that it matters to are in doubt', async (t) => {
	const {items} = JSON.parse(readFileSync(fixture('snapshot-v1.json')));
	const {nodeName} = items.find(({kind}) => kind === 'Pod').spec;
	const drain = (file, node) =>
		run(project, 'source/cli.ts', 'forecast', 'drain', node, '--force', '--from', file, '-o', 'json').catch(
			(error) => error,
		);
	const withoutClaims = await drain(fixture('snapshot-v1.json'), nodeName);
	const {verdict, notes} = JSON.parse(withoutClaims.stdout);
	t.is(verdict, 'safe');
	t.regex(notes.join('\n'), /^Not checked.*VolumeAttachment/m);
	t.regex(withoutClaims.stderr, /^Not checked \(the file comes from kubedrill 0\.1\).{1,60}\n$/);
	for (const [file, reason] of [
		[versionOne, /VolumeAttachment.*comes from kubedrill 0\.1/],
		[everyKind, /VolumeAttachment.*does not hold them/],
	]) {
		const {stdout} = await drain(file, 'a');
		t.regex(stdout, reason);
	}
});
