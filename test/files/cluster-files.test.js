import {Buffer} from 'node:buffer';
import {execFileSync} from 'node:child_process';
import {symlinkSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {stringify} from 'yaml';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {dumpCommand} from '../../source/files/dump.ts';
import {ClusterState} from '../../source/state/state.ts';
import {adviceOf, say} from '../../source/words/say.ts';
import {temporaryFolder} from '../support/environment.js';
import {contentsOf, saved} from '../support/files.js';
import {largeCluster} from '../support/large-cluster.js';
import {budget, deployment, node} from '../support/manifests.js';
import {readObject} from '../support/records.js';
import {checkRefusal} from './refusal.js';

const read = (content, name) => readClusterFiles([saved(content, name)]);
const json = (value, indent = 4) => JSON.stringify(value, undefined, indent);
const yaml = (value, options) =>
	stringify(value, {indentSeq: false, aliasDuplicateObjects: false, version: '1.1', ...options});
const list = (items) => ({apiVersion: 'v1', items, kind: 'List', metadata: {resourceVersion: ''}});
const crlf = (text) => text.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(`\u{FEFF}${crlf(text)}`, 'utf16le');

function typedLists(objects) {
	const kinds = [...new Set(objects.map(({kind}) => kind))];
	return kinds.map((listKind) => {
		const items = objects.filter(({kind}) => kind === listKind);
		return {
			apiVersion: items[0].apiVersion,
			items: items.map(({kind, apiVersion, ...rest}) => rest),
			kind: `${listKind}List`,
		};
	});
}

const strangers = [
	{apiVersion: 'v1', kind: 'Endpoints', metadata: {name: 'x'}, data: {brackets: '"}]\\', more: '\n        }'}},
	{apiVersion: 'example.com/v1', kind: 'Node', metadata: {name: 'x'}, spec: 7},
];

const forms = {
	'kubectl’s JSON': (objects) => json(list(objects)),
	'JSON on one line': (objects) => json(list(objects), 0),
	'JSON from PowerShell': (objects) => utf16(json(list(objects))),
	'a JSON array': (objects) => json(objects, '\t'),
	'JSON objects one after another': (objects) => objects.map((object) => json(object, 0)).join('\n'),
	'typed JSON lists that name their kind last': (objects) =>
		typedLists(objects)
			.map((each) => json(each))
			.join(''),
	'typed JSON lists that name their kind first': (objects) =>
		typedLists(objects)
			.map((each) => json({kind: each.kind, ...each}))
			.join('\n---\n'),
	'JSON with unknown kinds': (objects) => json(list([...strangers, ...objects, ...strangers])),
	'kubectl’s YAML': (objects) => yaml(list(objects)),
	'YAML with a BOM and CRLF': (objects) => `\u{FEFF}${crlf(yaml(list(objects)))}`,
	'big-endian UTF-16': (objects) => utf16(yaml(list(objects))).swap16(),
	'YAML with indented items and comments': (objects) =>
		`# Dump\n---\n${yaml(list(objects), {indentSeq: true}).replaceAll('\n  - ', '\n\n# Next\n  - ')}`,
	'YAML documents, some empty': (objects) => objects.map((object) => yaml(object)).join('--- # Next\n\n---\n'),
	'typed YAML lists': (objects) =>
		typedLists(objects)
			.map((each) => yaml(each))
			.join('---\n'),
	'YAML lists that end with their items': (objects) =>
		typedLists(objects)
			.map(({items, ...rest}) => yaml({...rest, items}))
			.join('---\n'),
};

// The larger one spans several reads, and is parsed item by item.
for (const pods of [20, 500]) {
	const objects = [...largeCluster({nodes: 6, pods})].filter(({metadata}) => metadata.uid);
	const expected = new ClusterState();
	for (const object of objects) {
		expected.put(readObject(object));
	}

	for (const [name, write] of Object.entries(forms)) {
		test(`${name} gives the same cluster of ${pods} pods`, async (t) => {
			const {state, manifests} = await read(write(objects));
			t.deepEqual(contentsOf(state), contentsOf(expected));
			t.deepEqual(manifests, []);
		});
	}
}

const stored = (object, metadata) => ({...object, metadata: {...object.metadata, uid: 'u', ...metadata}});

test('the clock starts at the newest timestamp that is not a deadline', async (t) => {
	const old = stored(node('a'), {creationTimestamp: '2024-01-01T00:00:00Z', deletionTimestamp: '2030-01-01T00:00:00Z'});
	old.status.conditions = [{type: 'Ready', status: 'True', lastHeartbeatTime: '2024-06-01T00:00:00Z'}];
	const {capturedAt, version, basis} = await read(json(old), 'dump.json');
	t.is(capturedAt, Date.parse('2024-06-01T00:00:00Z'));
	t.is(version, 'v1.34.0');
	t.is(say(basis), '1 node, 0 pods and 0 budgets');
});

test('a folder is read in order, without what is not about Kubernetes', async (t) => {
	const folder = path.join(temporaryFolder(), 'deploy');
	saved(yaml(node('a')), 'nodes.YML', folder);
	saved(`${yaml(deployment('web'))}---\n${yaml(budget('web', {minAvailable: 1}))}`, 'apps/web.yaml', folder);
	saved('apiVersion: v2\nname: chart\n', 'Chart.yaml', folder);
	saved('{"name": "x", "items": [1, "two"]}', 'package.json', folder);
	saved('- op: add\n', 'patch.yaml', folder);
	saved('resources: []\nkind: Kustomization\n', 'kustomization.yaml', folder);
	saved('[', '.git/broken.yaml', folder);
	saved('[', 'readme.md', folder);
	const {manifests, basis} = await readClusterFiles([folder]);
	t.deepEqual(
		manifests.map(({kind}) => kind),
		['Deployment', 'PodDisruptionBudget', 'Node'],
	);
	t.is(say(basis), '1 node, 0 pods, 1 workload to start and 1 budget');
});

test('in a folder, a link is followed to a file alone, and a pipe is not opened', async (t) => {
	const folder = temporaryFolder();
	symlinkSync(saved(yaml(node('a'))), path.join(folder, 'nodes.yaml'));
	symlinkSync(folder, path.join(folder, 'loop.yaml'));
	execFileSync('mkfifo', [path.join(folder, 'pipe.json')]);
	symlinkSync('pipe.json', path.join(folder, 'link.json'));
	const {manifests} = await readClusterFiles([folder]);
	t.is(manifests.length, 1);
	symlinkSync('gone', path.join(folder, 'budgets.yaml'));
	await t.throwsAsync(readClusterFiles([folder]), {code: 'cannot-read-file'});
});

test('of two objects with one name the later counts', async (t) => {
	const {state} = await readClusterFiles([
		saved(json(stored(node('a')))),
		saved(json(stored(node('a', {unschedulable: true})))),
	]);
	t.deepEqual(
		state.nodes().map(({isCordoned}) => isCordoned),
		[true],
	);
});

test('a file without nodes gets the command that makes a good one', async (t) => {
	const error = await t.throwsAsync(read(yaml(deployment('web'))), {code: 'files-without-nodes'});
	t.true(adviceOf(error).includes(dumpCommand));
	t.regex(dumpCommand, /^kubectl get nodes,pods,.*poddisruptionbudgets.* -A -o json/);
});

test('control sequences are gone from names and labels', async (t) => {
	const {state} = await read(json(stored(node('a\u001B[2J\u0007', {labels: {'k\u001B]0;x\u0007': 'v\u202E'}}))));
	t.like(state.nodes()[0], {name: 'a', labels: {k: 'v'}});
});

const bomb = Array.from({length: 12}, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`);
const long = [...largeCluster({nodes: 6, pods: 500})];

const refusals = [
	['an empty file', '', 'files-without-nodes'],
	['the table that kubectl prints', 'NAME STATUS\nnode-a Ready\n', /file.yaml:1: this is not a Kubernetes object/],
	['a binary file', Buffer.from([0xfd, 0x37, 0x7a, 0x58, 0x5a, 0]), 'file-not-text'],
	['Latin-1', Buffer.from(yaml(node('a', {annotations: {a: 'équipe'}})), 'latin1'), 'file-not-text'],
	['JSON cut short', json(list([node('a'), node('b')])).slice(0, -200), 'json-cut-short'],
	['YAML cut short', yaml({apiVersion: 'v1', items: [node('a')]}), 'list-without-kind'],
	['a long YAML list cut short', yaml({apiVersion: 'v1', items: long}), 'list-without-kind'],
	['a trailing comma', '{\n"items": [\n{\n"kind": "Node",\n}]}', /file.yaml:5: /],
	['a tab', '# First\n---\nmetadata:\n\tname: a\n', /file.yaml:4:1: tab/],
	['two objects with no line between', yaml(node('a')) + yaml(node('b')), /duplicated mapping key/],
	['an item that is null', yaml(list([null])), /item 1: this is not a Kubernetes object/],
	['items with no kind anywhere', json(list([{metadata: {name: 'a'}}])), /:4: this is not a Kubernetes object/],
	[
		'a mistake in a later document',
		`${yaml(node('a')).split('\n', 4).join('\n')}\n---\n# Next\nkind: Pod`,
		/:7: this Pod has no apiVersion/,
	],
	[
		'a wrong type in a dump',
		json(list([{...stored(node('a')), spec: {taints: {}}}])),
		/:4: Node a: spec.taints should be a list, but is a map/,
	],
	['an alias bomb', `a0: &a0 x\n${bomb.join('\n')}`, 'aliases-too-large'],
	['an alias inside itself', 'a: &a [*a]', 'too-deep'],
	['deep YAML', '['.repeat(100_000), 'too-deep'],
	['deep JSON', '{"a":'.repeat(100_000), 'too-deep'],
	['an endless object', `{"a": "${'x'.repeat(2 ** 26)}`, 'object-too-large'],
	[
		'a newer snapshot',
		'{"format": "kubedrill-snapshot", "version": 2, "items": [7]}',
		/format 2, and this kubedrill reads up to format 1/,
	],
	['a recording', '{"format": "kubedrill-recording", "version": 1}\n', 'file-is-recording'],
];

for (const [name, content, expected] of refusals) {
	test(`${name} is refused`, async (t) => {
		checkRefusal(t, await t.throwsAsync(read(content)), expected);
	});
}

test('a missing file is named', async (t) => {
	const {text} = await t.throwsAsync(readClusterFiles(['nowhere.json']));
	t.is(say(text, 'en'), 'Cannot read nowhere.json: no such file or directory.');
	t.is(say(text, 'fr'), 'Impossible de lire nowhere.json : fichier ou dossier introuvable.');
});
