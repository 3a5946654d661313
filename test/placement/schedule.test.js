import test from 'ava';
import {explain} from '../../source/placement/explain.ts';
import {schedule} from '../../source/placement/schedule.ts';
import {hostLabel, node, pod, statefulSet} from '../support/manifests.js';
import {ownedBy, running, stateWith} from '../support/placement.js';

const preferred = 'preferredDuringSchedulingIgnoredDuringExecution';
const many = (count, options, prefix = 'node') =>
	Array.from({length: count}, (_, index) => node(`${prefix}-${index}`, options));
const pinnedTo = (name) => ({
	affinity: {
		nodeAffinity: {
			requiredDuringSchedulingIgnoredDuringExecution: {
				nodeSelectorTerms: [{matchFields: [{key: 'metadata.name', operator: 'In', values: [name]}]}],
			},
		},
	},
});

function place(objects, subject, options) {
	const state = stateWith(objects, subject);
	return schedule(state, state.get('Pod', 'default/web'), options);
}

const tainted = [node('a', {taints: ['team=red:NoSchedule']})];
const oneSmall = [node('a', {cpu: 1}), node('b')];

for (const [title, objects, options, version, message] of [
	[
		'entries sort as text, and a node counts once for each shortage',
		[...many(10, {cpu: 1, memory: '1Gi'}), ...many(2, {unschedulable: true, cpu: 1}, 'off')],
		{cpu: 2, memory: '2Gi'},
		'',
		'0/12 nodes are available: 10 Insufficient cpu, 10 Insufficient memory, 2 node(s) were unschedulable.',
	],
	[
		'a recent scheduler hides the taint',
		tainted,
		{},
		'v1.34.2',
		'0/1 nodes are available: 1 node(s) had untolerated taint(s).',
	],
	[
		'an older one names it',
		tainted,
		{},
		'v1.33.5-eks-1',
		'0/1 nodes are available: 1 node(s) had untolerated taint {team: red}.',
	],
	[
		'nodes that a pod does not name are counted apart',
		oneSmall,
		{cpu: 2, ...pinnedTo('a')},
		'v1.32.0',
		"0/2 nodes are available: 1 Insufficient cpu, 1 node(s) didn't satisfy plugin(s) [NodeAffinity].",
	],
	[
		'and not at all before 1.32',
		oneSmall,
		{cpu: 2, ...pinnedTo('a')},
		'v1.31.4',
		'0/2 nodes are available: 1 Insufficient cpu.',
	],
	['an empty cluster has a message of its own', [], {}, '', 'no nodes available to schedule pods'],
]) {
	test(`message: ${title}`, (t) => {
		t.is(place(objects, pod('web', options), {version}).message, message);
	});
}

const withImage = (built) => ({
	...built,
	status: {...built.status, images: [{names: ['registry.k8s.io/pause:3.10'], sizeBytes: 9e8}]},
});
const owned = (built) => ({...built, metadata: {...built.metadata, ...ownedBy('StatefulSet', 'web')}});
const nearDatabase = {weight: 1, podAffinityTerm: {topologyKey: hostLabel, labelSelector: {matchLabels: {app: 'db'}}}};
const onB = {weight: 1, preference: {matchExpressions: [{key: hostLabel, operator: 'In', values: ['b']}]}};

// Node a would win a tie, and in all but the first it is no fuller than b.
for (const [title, objects, subject] of [
	['the emptier node', [node('a'), node('b'), running('old', 'a', {cpu: 2, memory: '4Gi'})], pod('web')],
	['a node without a soft taint', [node('a', {taints: ['spot:PreferNoSchedule']}), node('b')], pod('web')],
	['a preferred node', [node('a'), node('b')], pod('web', {affinity: {nodeAffinity: {[preferred]: [onB]}}})],
	[
		'a preferred neighbour',
		[node('a'), node('b'), running('db', 'b')],
		pod('web', {affinity: {podAffinity: {[preferred]: [nearDatabase]}}}),
	],
	[
		'a node away from its siblings',
		[node('a'), node('b'), statefulSet('web'), running('web-0', 'a', {labels: {app: 'web'}}), running('db', 'b')],
		owned(pod('web')),
	],
	[
		'the node that it leaves balanced',
		[node('a'), node('b'), running('one', 'a', {cpu: 2, memory: '0'}), running('two', 'b', {cpu: 0, memory: '4Gi'})],
		pod('web', {cpu: 1, memory: '0'}),
	],
	['a node that has its image', [node('a'), withImage(node('b'))], pod('web')],
	['the node that it was promised', [node('a'), node('b')], {...pod('web'), status: {nominatedNodeName: 'b'}}],
]) {
	test(`a pod prefers ${title}`, (t) => {
		t.like(place(objects, subject), {node: 'b', feasible: 2, ties: 1});
	});
}

test('the caller breaks ties', (t) => {
	const chosen = [0, 0.5, 0.99].map((draw) => place(many(3), pod('web'), {tieBreak: () => draw}));
	t.deepEqual(
		chosen,
		['node-0', 'node-1', 'node-2'].map((name) => ({node: name, feasible: 3, ties: 3})),
	);
});

test('the one place in a large cluster is found from any start', (t) => {
	for (const size of [101, 250, 1000]) {
		const state = stateWith(many(size - 1, {cpu: 1}), node('node-5x'), pod('web', {cpu: 2}));
		for (const draw of [0, 0.3, 0.999]) {
			t.like(schedule(state, state.get('Pod', 'default/web'), {tieBreak: () => draw}), {node: 'node-5x', feasible: 1});
		}
	}
});

const inPool = {nodeSelector: {pool: 'batch'}};
const withPool = (options) =>
	stateWith(many(960), many(40, {labels: {pool: 'batch'}, ...options}, 'pool'), pod('web', {cpu: 2, ...inPool}));

test('a small pool in a large cluster is sampled all over, and counted as it is', (t) => {
	const state = withPool();
	const draws = Array.from({length: 40}, (_, index) => index / 40);
	const placements = draws.map((draw) => schedule(state, state.get('Pod', 'default/web'), {tieBreak: () => draw}));
	t.true(placements.every(({node, feasible}) => node.startsWith('pool-') && feasible === 40));
	t.true(new Set(placements.map(({node}) => node)).size > 20);
});

test('when its pool is full, the message still counts every node', (t) => {
	const state = withPool({cpu: 1});
	t.is(
		schedule(state, state.get('Pod', 'default/web')).message,
		"0/1000 nodes are available: 40 Insufficient cpu, 960 node(s) didn't match Pod's node affinity/selector.",
	);
});

test('a pool follows the labels of its nodes', (t) => {
	const state = stateWith(many(2), pod('web', inPool));
	const nodeNow = () => schedule(state, state.get('Pod', 'default/web')).node;
	t.is(nodeNow(), undefined);
	state.put({...state.get('Node', 'node-1'), labels: {pool: 'batch'}});
	t.is(nodeNow(), 'node-1');
});

test('scheduling samples a large cluster, and an explanation does not', (t) => {
	const state = stateWith(many(1000), pod('web'));
	const subject = state.get('Pod', 'default/web');
	const {feasible, ties} = schedule(state, subject);
	t.is(feasible, 1000);
	t.true(ties < 100);
	t.is(explain(state, subject).fits.length, 1000);
});

test("a sidecar's host port counts only in recent versions", (t) => {
	const proxied = {initContainers: [{name: 'proxy', restartPolicy: 'Always', ports: [{hostPort: 80}]}]};
	const nodeIn = (version) => place([node('a'), running('old', 'a', proxied)], pod('web', proxied), {version}).node;
	t.deepEqual([nodeIn('v1.31.4'), nodeIn('v1.34.3')], ['a', undefined]);
});
