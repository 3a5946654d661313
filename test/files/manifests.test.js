import test from 'ava';
import fc from 'fast-check';
import {checkManifest, readManifests} from '../../source/files/manifests.ts';
import {readText} from '../../source/files/text.ts';
import {loadYaml} from '../../source/files/yaml.ts';
import {parseYaml} from '../../source/files/yaml-positions.ts';
import {plainCopy} from '../../source/operations/differences.ts';
import {InputError} from '../../source/base/errors.ts';
import {toApiObject} from '../../source/api/read/index.ts';
import {ClusterState} from '../../source/state/state.ts';
import {say} from '../../source/words/say.ts';
import {saved} from '../support/files.js';
import {largeCluster} from '../support/large-cluster.js';
import {budget, deployment, node, pod} from '../support/manifests.js';
import {readObject} from '../support/records.js';
import {checkRefusal} from './refusal.js';

const written = `
apiVersion: v1
kind: Pod
metadata:
  name: 123
  creationTimestamp: null
  labels: &labels {a: yes, b: 1, c: 1.10, d: 010, e: True, f: 1e3, g: , h: 2024-01-01, on: 12345678901234567890}
spec:
  hostNetwork: yes
  nodeSelector: {<<: *labels, a: no}
  volumes: [{name: v, secret: {secretName: s, defaultMode: 0644}}]
  containers:
    - {name: c, resources: {requests: {cpu: 0.5, memory: 1e9}}, env: [{name: A, value: 1}], ports: [{containerPort: 80}]}
`;

const labels = {
	a: 'yes',
	b: '1',
	c: '1.10',
	d: '010',
	e: 'True',
	f: '1e3',
	g: '',
	h: '2024-01-01',
	on: '12345678901234567890',
};

const meant = {
	apiVersion: 'v1',
	kind: 'Pod',
	metadata: {name: '123', labels},
	spec: {
		hostNetwork: true,
		nodeSelector: {...labels, a: 'no'},
		volumes: [{name: 'v', secret: {secretName: 's', defaultMode: 420}}],
		containers: [
			{
				name: 'c',
				resources: {requests: {cpu: '0.5', memory: '1e9'}},
				env: [{name: 'A', value: '1'}],
				ports: [{containerPort: 80}],
			},
		],
	},
};

test('unquoted values keep their spelling, and take the type of their field', async (t) => {
	t.deepEqual(plainCopy(await readManifests([saved(written)])), [meant]);
});

test('a document read with its positions means the same', (t) => {
	const [{value, document, positionAt}, ...others] = parseYaml(`---\n---${written}`, 'file');
	t.deepEqual(plainCopy(checkManifest(value, 'file')), meant);
	t.deepEqual(positionAt(document.getIn(['metadata', 'name'], true).range[0]), {line: 6, column: 9});
	t.deepEqual(others, []);
});

test('lines may end in a bare CR', async (t) => {
	const withReturns = (text) => saved(text.replaceAll('\n', '\r'));
	t.deepEqual(plainCopy(await readManifests([withReturns(written)])), [meant]);
	const [{value}] = parseYaml(await readText(withReturns(written)), 'file');
	t.deepEqual(plainCopy(checkManifest(value, 'file')), meant);
	const mistake = await t.throwsAsync(readManifests([withReturns(`${written}---\nkind: Pod\n`)]));
	t.is(mistake.line, 15);
});

const bomb = Array.from({length: 12}, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`);

for (const [name, text, expected] of [
	['a repeated key', 'a: 1\na: 2', /^file:2:1: /],
	['an unknown alias', 'a: *b', /^file:1:1: Unresolved alias/],
	['an alias bomb', `a0: &a0 x\n${bomb.join('\n')}`, 'aliases-too-large'],
	['deep nesting', `${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'too-deep'],
]) {
	test(`${name} is refused in a document with positions`, (t) => {
		checkRefusal(
			t,
			t.throws(() => parseYaml(text, 'file')),
			expected,
		);
	});
}

test('a repeated key takes its later value, as it does for kubectl', async (t) => {
	const [{metadata}] = await readManifests([
		saved('apiVersion: v1\nkind: Node\nkind: Namespace\nmetadata: {name: a, name: b}'),
	]);
	t.is(metadata.name, 'b');
	t.deepEqual(loadYaml('kind: Config\nusers: [a]\nkind: Config\nusers: [b]\n---\n', 'file'), [
		{kind: 'Config', users: ['b']},
	]);
});

test('a parse error has its place as fields', (t) => {
	for (const parse of [loadYaml, parseYaml]) {
		const error = t.throws(() => parse('a:\n\tb: 1', 'file'));
		t.like(error, {file: 'file', line: 2, column: 1});
	}
});

test('text past the limit is refused', async (t) => {
	await t.throwsAsync(readText(saved('#'.repeat(5 * 2 ** 20))), {code: 'file-too-large'});
});

const mistakes = [
	[
		{...deployment('a'), kind: 'Deploymnet'},
		'there is no Deploymnet in apps/v1: write kind: Deployment and apiVersion: apps/v1.',
	],
	[
		{...node('a'), status: {conditions: [{type: 'ready'}]}},
		'Node a: status.conditions[0].type should be Ready, but is "ready".',
	],
	...['Node.', 'Ｎｏｄｅ'].map((kind) => [
		{...node('a'), kind},
		`there is no ${kind} in v1: write kind: Node and apiVersion: v1.`,
	]),
	[{...pod('a'), kind: 'pod'}, 'there is no pod in v1: write kind: Pod and apiVersion: v1.'],
	[
		{...deployment('a'), apiVersion: 'v1'},
		'there is no Deployment in v1: write kind: Deployment and apiVersion: apps/v1.',
	],
	[pod(undefined), 'Pod default: metadata.name is missing.'],
	[pod('a', {containers: null}), 'Pod default/a: spec.containers is missing.'],
	[pod('a', {containers: [null]}), 'Pod default/a: spec.containers[0] should be a map, but is empty.'],
	[
		pod('a', {memory: '1GB'}),
		'Pod default/a: spec.containers[0].resources.requests.memory should be a quantity like 250m, 0.5 or 128Mi, but is "1GB".',
	],
	[pod('a', {nodeSelecter: {a: 'b'}}), 'Pod default/a: spec.nodeSelecter is not a field: did you mean nodeSelector?'],
	[
		deployment('a', {replicas: 'three'}),
		'Deployment default/a: spec.replicas should be a whole number, but is "three".',
	],
	[
		deployment('a', {replicas: 1e9}),
		'Deployment default/a: spec.replicas should be from 0 to 150000, but is 1000000000.',
	],
	[
		deployment('a', {spec: {tolerations: []}}),
		"Deployment default/a: spec.tolerations belongs in the pod's spec, beside containers.",
	],
	[
		budget('a', {selector: {app: 'a'}}),
		'PodDisruptionBudget default/a: spec.selector has "app" where matchLabels or matchExpressions should be.',
	],
	[
		node('a', {taints: ['k:noSchedule']}),
		'Node a: spec.taints[0].effect should be one of NoSchedule, PreferNoSchedule, NoExecute, but is "noSchedule".',
	],
];

for (const [object, problem] of mistakes) {
	test(`it says: ${problem}`, (t) => {
		const {text} = t.throws(() => checkManifest(object, {file: 'file', line: 1}), {instanceOf: InputError});
		t.is(say(text), `file:1: ${problem}`);
	});
}

const samples = [
	...new Map([...largeCluster({nodes: 6, pods: 200, variables: 1})].map((each) => [each.kind, each])).values(),
];

const pathsIn = (value) =>
	typeof value === 'object' && value
		? Object.entries(value).flatMap(([key, member]) => [[key], ...pathsIn(member).map((rest) => [key, ...rest])])
		: [];

test('whole objects pass as manifests, with none of their fields taken for a misspelling', (t) => {
	for (const {
		metadata: {uid, ...metadata},
		...rest
	} of samples) {
		t.like(checkManifest({...rest, metadata}, 'file'), {kind: rest.kind, metadata: {name: metadata.name}});
	}
});

test('any one wrong value is refused, or gives a record that can be indexed and saved', (t) => {
	const places = samples.flatMap((object) => pathsIn(object).map((path) => ({object, path})));
	const wrong = fc.constantFrom(null, 7, -1.5, 'x', '', true, [], [null], [[]], {}, {a: {}});
	const outcomes = new Set();
	fc.assert(
		fc.property(fc.constantFrom(...places), wrong, ({object, path}, value) => {
			const broken = structuredClone(object);
			let parent = broken;
			for (const key of path.slice(0, -1)) {
				parent = parent[key];
			}

			parent[path.at(-1)] = value;
			let checked;
			try {
				checked = checkManifest(broken, 'file');
			} catch (error) {
				outcomes.add('refused');
				return error instanceof InputError;
			}

			const state = new ClusterState();
			for (const record of [readObject(checked)].filter(Boolean)) {
				state.put(record);
				checkManifest(toApiObject({...record, uid: 'u'}), 'snapshot');
			}

			state.fork();
			outcomes.add('read');
			return true;
		}),
		{seed: 1, numRuns: 6000},
	);
	t.is(outcomes.size, 2);
});
