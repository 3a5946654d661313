import test from 'ava';
import {split} from 'shlex';
import {prepare} from '../../source/maintenance/prepare.ts';
import {planFileOf} from '../../source/maintenance/file.ts';
import {review} from '../../source/maintenance/review.ts';
import {runPlan} from '../../source/maintenance/runner.ts';
import {downByWave} from '../../source/plan/harm.ts';
import {plan} from '../../source/plan/plan.ts';
import {clusterOf, nodes, volumeOn} from '../forecast/_cluster.js';
import {budget, deployment, hostLabel, job, statefulSet} from '../support/manifests.js';

const shapeOf = ({waves}) => waves.map((wave) => wave.join(' ')).join(' | ');
const labelled = (key, value = '') => ({labels: {[key]: value}});
const downOf = (made) => downByWave(made).map(({workload, wave, seconds}) => [workload, wave, seconds !== undefined]);
const withDisk = (key, value) => [
	...volumeOn('data-metrics-0', key, value),
	statefulSet('metrics', {replicas: 1, spec: {volumeClaimTemplates: [{metadata: {name: 'data'}}]}}),
];
const inZoneA = withDisk('topology.kubernetes.io/zone', 'a');
const metrics = 'default/StatefulSet/metrics';

const shapes = [
	[
		'pools do not mix, and each is finished before the next',
		[nodes('a1 b1', labelled('pool', 'web')), nodes('a2 b2', labelled('pool', 'data'))],
		'a2 | b2 | a1 | b1',
	],
	[
		'nodes with other taints or roles are other pools',
		[
			nodes('a1 a2'),
			nodes('a3', {taints: ['gpu=yes:NoSchedule']}),
			nodes('a4', labelled('node-role.kubernetes.io/edge')),
		],
		'a1 a2 | a3 | a4',
	],
	['the node of a running Job goes last', [nodes('a1'), job('backfill'), nodes('a2 b1 b2')], 'a2 | b1 b2 | a1'],
	[
		'so does its pool',
		[
			nodes('a1', labelled('pool', 'batch')),
			job('backfill'),
			nodes('a2', labelled('pool', 'batch')),
			nodes('a3', labelled('pool', 'web')),
		],
		'a3 | a2 | a1',
	],
	[
		'and the node of a do-not-disrupt pod',
		[
			nodes('a1 a2'),
			deployment('web', {replicas: 2, annotations: {'karpenter.sh/do-not-disrupt': 'true'}}),
			nodes('b1 b2'),
		],
		'b1 b2 | a1 | a2',
	],
];

for (const [title, stages, shape] of shapes) {
	test(`order: ${title}`, async (t) => {
		t.is(shapeOf(await plan(await clusterOf(...stages))), shape);
	});
}

test('a plan warns if workers go and a control-plane node does not', async (t) => {
	const controlPlane = labelled('node-role.kubernetes.io/control-plane');
	const {warnings} = await plan(await clusterOf(nodes('a1', controlPlane), deployment('web'), nodes('a2')));
	t.like(warnings, [{code: 'workers-before-control-plane', facts: [['a1']]}]);
});

test('an accepted workload is down once, and not for a whole wave', async (t) => {
	const cluster = await clusterOf(nodes('a1'), inZoneA, nodes('a2 b1 b2'));
	const made = await plan(cluster, {accept: ['metrics']});
	t.is(shapeOf(made), 'b1 b2 | a2 | a1');
	t.deepEqual(downOf(made), [[metrics, 3, true]]);
	t.like(made.accepted, {length: 1, 0: {cause: 'single-replica'}});
	const reviewed = await review(cluster, {...made, down: []});
	t.deepEqual(downOf(reviewed.plan), downOf(made));
});

test("a Job's node goes one wave sooner if that spares a second downtime", async (t) => {
	const cluster = await clusterOf(nodes('a1'), inZoneA, nodes('a2', labelled('jobs')), nodes('b1', labelled('jobs')), [
		job('backfill', {
			nodeName: undefined,
			affinity: {
				nodeAffinity: {
					preferredDuringSchedulingIgnoredDuringExecution: [
						{weight: 100, preference: {matchExpressions: [{key: hostLabel, operator: 'In', values: ['a2']}]}},
					],
				},
			},
		}),
	]);
	const made = await plan(cluster, {accept: ['metrics']});
	t.is(shapeOf(made), 'b1 | a2 | a1');
	t.deepEqual(downOf(made), [[metrics, 3, true]]);
});

test('a workload that no order can move is named as down until its node is back', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), withDisk(hostLabel, 'a1'));
	const made = await plan(cluster, {accept: ['metrics']});
	t.deepEqual(downOf(made), [[metrics, 1, false]]);
	t.false(made.down[0].staysDown);
	t.like(await runPlan(cluster, await prepare(cluster, {accept: ['metrics']})), {short: {length: 0}});
});

test('a workload whose replacement is refused is named as staying down, before and after', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), deployment('web', {replicas: 1}));
	const quota = {apiVersion: 'v1', kind: 'ResourceQuota', metadata: {name: 'none', namespace: 'default'}};
	await cluster.create({...quota, spec: {hard: {pods: '0'}}});
	const maintenance = await prepare(cluster, {accept: ['web']});
	t.like(maintenance.plan.down, [{workload: 'default/Deployment/web', staysDown: true}]);
	t.like(await runPlan(cluster, maintenance), {short: [{workload: 'default/Deployment/web', ready: 0, desired: 1}]});
});

test('a saved plan’s accepted risks can be told in any language again', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), deployment('web', {replicas: 1}));
	const made = await plan(cluster, {accept: ['web']});
	const reviewed = await review(cluster, {...made, accepted: [{...made.accepted[0], text: 'In English.'}]});
	t.is(reviewed.plan.accepted[0].text.code, made.accepted[0].text.code);
});

test('replicas whose loss is accepted still do not go together', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'), deployment('web', {replicas: 2}), nodes('b1'));
	t.like(await plan(cluster, {accept: ['web']}), {accepted: {length: 0}, down: {length: 0}, blocked: {length: 0}});
});

const command = ['kubedrill', 'plan'];

test('the command for nodes left out has the flags that are needed, and no other', async (t) => {
	const cache = deployment('cache', {replicas: 1, volumes: [{name: 'scratch', emptyDir: {}}]});
	const cluster = await clusterOf(nodes('a1'), [cache, ...inZoneA], nodes('a2 a3'));
	const {suggestion, blocked} = await plan(cluster, {command});
	t.is(blocked.length, 1);
	t.deepEqual(split(suggestion.command), [...command, '--surge', '--delete-emptydir-data', '--accept', metrics]);
	t.like(suggestion, {placed: 3, total: 3, accepted: {length: 1, 0: {cause: 'single-replica', workload: metrics}}});
	const followed = await plan(cluster, {command, drain: {surge: true, deleteEmptydirData: true}, accept: [metrics]});
	t.like(followed, {blocked: {length: 0}, suggestion: undefined});
});

test('no command is offered where none would help', async (t) => {
	const shut = [statefulSet('db', {replicas: 2}), budget('db', {maxUnavailable: 0})];
	t.like(await plan(await clusterOf(nodes('a1 a2'), shut), {command}), {blocked: {length: 2}, suggestion: undefined});
});

test('only a plan that an older release would misread is saved as version 2', async (t) => {
	const cluster = await clusterOf(nodes('a1 a2'));
	const versionOf = async (drain) => {
		const maintenance = await prepare(cluster, {drain});
		return planFileOf(maintenance.plan, 'test', 0).version;
	};

	t.deepEqual([await versionOf({}), await versionOf({surge: true})], [1, 2]);
});

test('a plan saved as version 1 has no drain flag that an older release would refuse', async (t) => {
	const maintenance = await prepare(await clusterOf(nodes('a1 a2')), {drain: {force: true, surge: false}});
	t.is(JSON.stringify(planFileOf(maintenance.plan, 'test', 0).drain), '{"force":true}');
});
