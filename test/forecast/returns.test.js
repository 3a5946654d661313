import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {antiAffinity, budget, deployment, statefulSet} from '../support/manifests.js';
import {act, clusterOf, drain, nodes, operated} from './_cluster.js';

const tolerant = {tolerations: [{operator: 'Exists'}]};
const web = (options) => deployment('web', {replicas: 2, ...antiAffinity('web'), ...tolerant, ...options});
const elsewhere = {
	nodeAffinity: {
		preferredDuringSchedulingIgnoredDuringExecution: [
			{weight: 100, preference: {matchExpressions: [{key: 'spare', operator: 'Exists'}]}},
		],
	},
	...antiAffinity('web').affinity,
};

// Title, stages, then the verdict and the code of the one risk.
const cases = [
	['has nowhere else to go', [nodes('a b'), web()], 'degraded', 'returns'],
	[
		'keeps its name',
		[nodes('a b'), statefulSet('web', {replicas: 2, ...antiAffinity('web'), ...tolerant})],
		'degraded',
		'returns',
	],
	['has a choice', [nodes('a b'), web(), nodes('c')], 'unknown', 'may-return'],
	[
		'prefers another node',
		[nodes('a b'), web({affinity: elsewhere}), nodes('c', {labels: {spare: ''}})],
		'unknown',
		'may-return',
	],
	[
		'is pinned by name',
		[nodes('a b'), [deployment('web', {replicas: 2, nodeName: 'a'}), budget('web', {maxUnavailable: 1})]],
		'degraded',
		'returns-by-name',
	],
	[
		'was waiting for the room',
		[
			nodes('a b'),
			web({tolerations: [], cpu: 3}),
			deployment('late', {cpu: 3.5, ...tolerant}),
			nodes('c', {cpu: 3, labels: {spare: ''}}),
		],
		'degraded',
		'returns',
	],
];

for (const [title, stages, verdict, code] of cases) {
	test(`a pod that ignores the cordon and ${title} is ${verdict}, and its node is never planned`, async (t) => {
		const cluster = await clusterOf(...stages);
		const {risks, pods} = await forecast(cluster, [drain('a')]);
		t.deepEqual(
			risks.map((risk) => [risk.verdict, risk.cause, risk.text.code]),
			[[verdict, 'returns-to-node', code]],
		);
		t.false(pods.some(({fate}) => fate === 'blocked'));
		t.like(await plan(cluster, {nodes: ['a'], accept: [risks[0].workload]}), {blocked: [{name: 'a', verdict}]});
		await t.throwsAsync(plan(cluster, {accept: ['returns-to-node']}), {code: 'never-accepted'});
	});
}

test('a pod that no longer fits its node does not come back', async (t) => {
	const ssd = {labels: {disk: 'ssd'}};
	const cluster = await clusterOf(nodes('a b', ssd), web({nodeSelector: ssd.labels}), nodes('c', ssd));
	await act(cluster, {type: 'label', nodes: ['a'], edit: {key: 'disk', value: 'hdd'}});
	t.like(await forecast(cluster, [drain('a')]), {verdict: 'safe'});
});

test('accepting an operator does not let its pods come back', async (t) => {
	const cluster = await clusterOf(nodes('a b'), [operated('db-0', 'a', tolerant), operated('db-1', 'b', tolerant)]);
	t.like(await plan(cluster, {nodes: ['a'], accept: ['custom-controller', 'db']}), {blocked: [{name: 'a'}]});
});
