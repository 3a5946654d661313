import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {deployment, namespace} from '../support/manifests.js';
import {service, webhook} from '../support/webhooks.js';
import {apply, clusterOf, nodes, withPods} from './_cluster.js';

const system = {namespace: 'kube-system'};
const web = (labels) => {
	const made = deployment('web', {replicas: 2});
	made.spec.template.metadata.labels = {app: 'web', ...labels};
	return made;
};

const cluster = await clusterOf(
	[...nodes('a1 b1'), namespace('default'), namespace('kube-system'), web({tier: 'front'}), deployment('green')],
	[deployment('policy'), deployment('kube-dns', system), service('policy'), service('kube-dns', system)],
	[
		service('web', {selector: {tier: 'front'}}),
		service('idle'),
		webhook('policy'),
		webhook('dead', {resources: ['a']}),
	],
);

const typo = {selector: {app: 'typo'}};
const metrics = {
	apiVersion: 'apiregistration.k8s.io/v1',
	kind: 'APIService',
	metadata: {name: 'v1beta1.metrics.k8s.io'},
	spec: {service: {...system, name: 'metrics'}},
};
const cutOff = ['all-replicas service-cut-off'];

const cases = {
	'a selector that matches nothing': [[service('web', typo)], cutOff],
	'a template that drops the selected label': [[web({tier: 'back'})], cutOff],
	'a switch to pods that have yet to start': [[deployment('blue'), service('web', {selector: {app: 'blue'}})], cutOff],
	'a switch to pods that are ready': [[service('web', {selector: {app: 'green'}})], []],
	'a rollout that keeps the label': [[web({tier: 'front', release: 'two'})], []],
	'a switch to an external name': [[service('web', {type: 'ExternalName', selector: undefined})], []],
	'a Service that had no pods': [[service('idle', typo), service('new')], []],
	'a selector of DNS that matches nothing': [[service('kube-dns', {...system, ...typo})], ['cluster-dns calls-fail']],
	'a selector of a webhook that matches nothing': [[service('policy', typo)], ['webhook calls-fail']],
	'another port for a webhook’s Service': [[service('policy', {ports: [{port: 8443}]})], ['webhook calls-fail']],
	'a webhook with no backend': [[webhook('new')], ['webhook calls-fail']],
	'an API with no backend': [[metrics], ['api-service calls-fail']],
	'a webhook with its backend': [[deployment('new'), service('new'), webhook('new')], []],
	'a webhook that fails open': [[webhook('new', {failurePolicy: 'Ignore'})], []],
	'a webhook for no namespace': [[webhook('new', {namespaceSelector: {matchLabels: {mesh: 'on'}}})], []],
};

for (const [title, [objects, expected]] of Object.entries(cases)) {
	test(`applying ${title} is ${expected.length > 0 ? 'degraded' : 'safe'}`, async (t) => {
		const {risks} = await forecast(cluster, [apply(objects)]);
		t.deepEqual(
			risks.map(({cause, text}) => `${cause} ${text.code}`),
			expected,
		);
	});
}

test('a label that pods get at run time is taken to come back', async (t) => {
	const plain = await clusterOf([...nodes('a1 b1'), web(), service('web', {selector: {role: 'leader'}})]);
	const [first] = plain.state.all('Pod');
	const elected = withPods(plain, [first], {labels: {...first.labels, role: 'leader'}});
	t.like(await forecast(elected, [apply(web({release: 'two'}))]), {verdict: 'safe'});
});

test('an edit to a webhook that is already there counts', async (t) => {
	const calling = (name) => webhook('policy', {clientConfig: {service: {namespace: 'default', name}}});
	t.like(await forecast(cluster, [apply([calling('typo')])]), {verdict: 'degraded', risks: [{cause: 'webhook'}]});
	t.like(await forecast(cluster, [apply([calling('policy')])]), {verdict: 'safe'});
});

test('a webhook whose backends label themselves outlasts their rollout', async (t) => {
	const plain = await clusterOf(
		[...nodes('a1 b1'), namespace('default'), web(), service('web', {selector: {role: 'hook'}})],
		webhook('web', {resources: ['a']}),
	);
	const pods = plain.state.all('Pod');
	const serving = withPods(plain, pods, {labels: {...pods[0].labels, role: 'hook'}});
	t.like(await forecast(serving, [apply(web({release: 'two'}))]), {verdict: 'safe'});
});
