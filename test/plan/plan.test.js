import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {antiAffinity, budget, deployment, hostLabel, node, spread, statefulSet} from '../support/manifests.js';
import {healthyWorkloads} from '../support/troubled-workloads.js';
import {act, clusterOf, drain, nodes, operated, volumeOn} from '../forecast/_cluster.js';

const web = (replicas, options) => deployment('web', {replicas, ...options});
const guarded = (replicas, options) => [web(replicas, options), budget('web', {maxUnavailable: 1})];
const shapeOf = ({waves}) => waves.map((wave) => wave.join(' ')).join(' | ');
const controlPlane = {labels: {'node-role.kubernetes.io/control-plane': ''}};

const shapes = [
	['a wave stays within a zone', [nodes('a1 a2 b1 b2'), guarded(4)], {}, /^a1 a2 \| b1 b2$/],
	['unless it may cross them', [nodes('a1 b1 c1')], {isAcrossZones: true}, /^a1 b1 c1$/],
	['--max-parallel caps a wave', [nodes('a1 a2 a3 a4 a5')], {maxParallel: 2}, /^a1 a2 \| a3 a4 \| a5$/],
	['only the chosen nodes are planned', [nodes('a1 a2 b1')], {nodes: ['a2']}, /^a2$/],
	[
		'control-plane nodes go first, one at a time',
		[nodes('a1 a2'), nodes('a3 a4', controlPlane)],
		{accept: ['api-downtime']},
		/^a3 \| a4 \| a1 a2$/,
	],
	[
		'a wave is narrowed if it would pile every replica on one node',
		[nodes('a1 a2 a3'), web(3)],
		{},
		/^\S+( \| \S+){2}$/,
	],
	[
		'replicas without a budget never all go',
		[nodes('a1 a2'), web(2, antiAffinity('web')), nodes('b1')],
		{},
		/^a1 \| a2 \| b1$/,
	],
	[
		'a hard spread keeps a node of its zone',
		[nodes('a1 a2 a3 a4 b1 b2'), guarded(4, spread('web'))],
		{},
		/^a. a. \| a. a. \| b. \| b.$/,
	],
	['spare room limits a wave', [nodes('a1 a2 a3 a4 a5 a6'), guarded(4, {cpu: 3})], {}, /^(\S+ \S+( \| |$)){3}$/],
];

for (const [title, stages, options, shape] of shapes) {
	test(`plan: ${title}`, async (t) => {
		const made = await plan(await clusterOf(...stages), options);
		t.regex(shapeOf(made), shape);
		t.deepEqual(made.blocked, []);
	});
}

test('every wave of a mixed cluster is safe where the earlier ones left the pods', async (t) => {
	const machines = Array.from({length: 18}, (_, index) => node(`n${index}`, {zone: 'abc'[index % 3], cpu: 8}));
	const cluster = await clusterOf(machines, healthyWorkloads(18));
	const {waves} = await plan(cluster);
	t.is(waves.flat().length, 18);
	t.is(waves.length, 6);
	for (const wave of waves) {
		const action = drain(wave, {ignoreDaemonsets: true, isParallel: true});
		t.like(await forecast(cluster, [action]), {verdict: 'safe'});
		await act(cluster, action, {type: 'uncordon', nodes: wave});
	}
});

test('a node that no order can drain is listed with its fix', async (t) => {
	const made = await plan(await clusterOf(nodes('a1'), [web(1), budget('web', {minAvailable: 1})], nodes('a2 a3')));
	t.is(shapeOf(made), 'a2 a3');
	t.like(made.blocked, [
		{
			name: 'a1',
			verdict: 'blocked',
			fixes: [{title: {code: 'fix-surge'}}, {title: {code: 'fix-scale', facts: ['default/Deployment/web', 2]}}],
		},
	]);
});

test('a risk is accepted by workload or by cause, and recorded', async (t) => {
	const cluster = await clusterOf(nodes('a'), web(1), nodes('b'));
	t.like(await plan(cluster), {blocked: [{name: 'a', verdict: 'degraded'}]});
	for (const word of ['default/Deployment/web', 'default/web', 'single-replica']) {
		const made = await plan(cluster, {accept: [word]});
		t.is(shapeOf(made), 'b | a');
		t.like(made.accepted, [{cause: 'single-replica', workload: 'default/Deployment/web'}]);
	}

	await t.throwsAsync(plan(cluster, {accept: ['single-replicas']}), {code: 'nothing-to-accept'});
});

test('accepting does not unblock a budget', async (t) => {
	const cluster = await clusterOf(nodes('a'), [web(1), budget('web', {minAvailable: 1})], nodes('b'));
	t.like(await plan(cluster, {accept: ['web', 'closed-budget']}), {blocked: [{name: 'a'}]});
});

const members = (hosts, options) => hosts.split(' ').map((host, index) => operated(`db-${index}`, host, options));

// Title, stages, what is accepted, and the verdict of a, if it is left out.
const operators = [
	['has room', [nodes('a b c'), members('a b')], 'custom-controller'],
	['has no room', [nodes('a b'), members('a b', {cpu: 3})], 'custom-controller', 'degraded'],
	['runs one pod a node', [nodes('a b c'), members('a b c', antiAffinity('db'))], 'custom-controller', 'degraded'],
	[
		'has a scheduler of its own',
		[nodes('a b c'), members('a b', {schedulerName: 'own'})],
		'custom-controller',
		'unknown',
	],
	...['custom-controller', 'db'].map((word) => [
		'would wait for ever on its budget',
		[
			nodes('a b', {cpu: 2}),
			[...members('a a', {cpu: 1}), operated('db-2', 'b', {cpu: 2})],
			budget('db', {minAvailable: 2}),
		],
		word,
		'blocked',
	]),
];

for (const [title, stages, word, verdict] of operators) {
	test(`accepting ${word}, an operator that ${title} is ${verdict ?? 'planned'}`, async (t) => {
		const {blocked} = await plan(await clusterOf(...stages), {nodes: ['a'], accept: [word]});
		t.is(blocked[0]?.verdict, verdict);
	});
}

test('an accepted pod that waits for its node is back for the next wave', async (t) => {
	const volumes = [...volumeOn('data-db-0', hostLabel, 'a'), ...volumeOn('data-db-1', hostLabel, 'b')];
	const db = statefulSet('db', {replicas: 2, spec: {volumeClaimTemplates: [{metadata: {name: 'data'}}]}});
	const cluster = await clusterOf(nodes('a b'), [...volumes, db, budget('db', {maxUnavailable: 1})]);
	t.is(shapeOf(await plan(cluster)), '');
	t.is(shapeOf(await plan(cluster, {accept: ['pinned-volume']})), 'a | b');
});

test('it warns of Jobs, long grace periods and do-not-evict annotations', async (t) => {
	const {template} = web(1, {labels: {app: 'job'}, restartPolicy: 'Never'}).spec;
	const job = {apiVersion: 'batch/v1', kind: 'Job', metadata: {name: 'job', namespace: 'default'}, spec: {template}};
	const slow = guarded(2, {terminationGracePeriodSeconds: 3600, annotations: {'karpenter.sh/do-not-disrupt': 'true'}});
	const {warnings, seconds} = await plan(await clusterOf(nodes('a b'), [job, ...slow]), {accept: ['job']});
	t.deepEqual(warnings.map(({facts: [concern]}) => concern.code).toSorted(), [
		'annotation-awaited',
		'job-restarts',
		'slow-to-stop',
	]);
	t.true(seconds > 0);
});
