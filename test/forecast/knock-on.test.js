import test from 'ava';
import {forecast} from '../../source/forecast/forecast.ts';
import {plan} from '../../source/plan/plan.ts';
import {countHealthy} from '../../source/state/workloads.ts';
import {say} from '../../source/words/say.ts';
import {antiAffinity, budget, daemonSet, deployment, namespace} from '../support/manifests.js';
import {service, webhook} from '../support/webhooks.js';
import {act, apply, clusterOf, drain, nodes} from './_cluster.js';

const outage = (...names) => ({type: 'outage', nodes: names});
const idOf = (name) => `default/Deployment/${name}`;
const readyIn = ({state}) => ['policy', 'web'].map((name) => countHealthy(state.podsOf(idOf(name))));
const causesOf = ({risks}) => risks.map(({cause}) => cause);
const codesOf = ({unknown}) => unknown.map(({facts}) => facts[0].code);
const sparesItself = {objectSelector: {matchExpressions: [{key: 'app', operator: 'NotIn', values: ['policy']}]}};

/** The only pod of `policy` is on a1, and `web` has one on each node. */
const guarded = async (fields) =>
	clusterOf(
		[...nodes('a1'), namespace('default'), deployment('policy'), service('policy')],
		[...nodes('b1 c1'), deployment('web', {replicas: 3})],
		[webhook('policy', fields)],
	);

const outcomes = [
	['it takes its own pods', {}, [0, 2]],
	['it takes every resource', {resources: ['*']}, [0, 2]],
	['it takes bindings', {resources: ['pods/binding']}, [0, 2]],
	['it takes statuses', {resources: ['pods/status'], operations: ['UPDATE']}, [0, 2]],
	['it takes deletions', {operations: ['DELETE']}, [0, 2]],
	[
		'it takes nodes',
		{resources: ['nodes'], operations: ['UPDATE'], namespaceSelector: {matchLabels: {a: 'b'}}},
		[0, 2],
	],
	['it spares its own pods', sparesItself, [1, 3]],
	['it fails open', {failurePolicy: 'Ignore'}, [1, 3]],
	['it takes other resources', {resources: ['services', 'pods/exec']}, [1, 3]],
	['it takes other namespaces', {namespaceSelector: {matchLabels: {mesh: 'on'}}}, [1, 3]],
	[
		'it takes labels that a binding lacks',
		{resources: ['pods/binding'], objectSelector: {matchLabels: {app: 'web'}}},
		[1, 3],
	],
	['it is called by URL', {clientConfig: {url: 'https://policy.example.com'}}, [1, 3]],
];

for (const [title, fields, ready] of outcomes) {
	test(`a webhook’s node is lost, and ${title}`, async (t) => {
		const cluster = await guarded(fields);
		await act(cluster, outage('a1'));
		t.deepEqual(readyIn(cluster), ready);
		t.is(cluster.hindranceOf(idOf('web'))?.cause, ready[0] ? undefined : 'webhook');
	});
}

test('a deadlock is told from its root, and ends when the webhook is removed', async (t) => {
	const cluster = await guarded();
	await act(cluster, drain('a1'));
	t.is(
		say(cluster.hindranceOf(idOf('policy')).text, 'en'),
		'a1 holds the only pod of default/Deployment/policy, whose webhook policy.example.com then refuses new pods, its own replacement included',
	);
	await act(cluster, {type: 'delete', target: {kind: 'ValidatingWebhookConfiguration', name: 'policy'}});
	t.deepEqual([readyIn(cluster), cluster.hindranceOf(idOf('policy'))], [[1, 3], undefined]);
});

test('what a webhook held up goes on when its pod is back', async (t) => {
	const cluster = await guarded({resources: ['pods/binding'], operations: ['*']});
	await act(cluster, outage('a1'));
	t.is(cluster.state.unscheduledPods().length, 2);
	await act(cluster, {type: 'delete', target: {kind: 'ValidatingWebhookConfiguration', name: 'policy'}});
	t.deepEqual(readyIn(cluster), [1, 3]);

	const other = await guarded({operations: ['DELETE']});
	await act(other, outage('a1'), {type: 'recover', nodes: ['a1']});
	t.deepEqual([readyIn(other), other.hindranceOf(idOf('web'))], [[1, 3], undefined]);

	const third = await guarded({resources: ['pods/status'], operations: ['UPDATE'], ...sparesItself});
	await act(third, drain('a1'));
	t.deepEqual([readyIn(third), third.hindranceOf(idOf('web'))], [[1, 3], undefined]);
});

const withoutBackend = async (fields) => {
	const cluster = await guarded(fields);
	await act(cluster, {type: 'delete', target: {kind: 'Service', namespace: 'default', name: 'policy'}});
	return cluster;
};

test('a webhook is down if its Service lacks its port, unless a snapshot kept no ports', async (t) => {
	const clientConfig = {service: {namespace: 'default', name: 'policy', port: 9443}};
	const wrong = await guarded({clientConfig});
	t.deepEqual(causesOf(await forecast(wrong, [drain('b1')])), ['webhook']);

	const verdictWith = async (cluster, ports) => {
		await act(cluster, apply(service('policy', {ports})));
		const {verdict} = await forecast(cluster, [drain('b1')]);
		return verdict;
	};

	t.is(await verdictWith(wrong, [{port: 9443}]), 'safe');
	t.is(await verdictWith(wrong, undefined), 'safe');
	t.is(await verdictWith(await guarded(), [{port: 9443}]), 'degraded');
	t.is(await verdictWith(await guarded({sideEffects: undefined}), [{port: 9443}]), 'safe');
});

test('a webhook that is down refuses kinds that the state does not hold', async (t) => {
	const ingress = {apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: {name: 'web', namespace: 'default'}};
	const rule = {apiGroups: ['networking.k8s.io'], apiVersions: ['v1'], resources: ['ingresses'], operations: ['*']};
	for (const [verdict, fields] of [
		['blocked', {}],
		['unknown', {rules: [{...rule, operations: ['CREATE']}]}],
		['safe', {rules: [{...rule, resources: ['networkpolicies']}]}],
		['safe', {failurePolicy: 'Ignore'}],
		['safe', {namespaceSelector: {matchLabels: {mesh: 'on'}}}],
	]) {
		t.like(await forecast(await withoutBackend({rules: [rule], ...fields}), [apply(ingress)]), {verdict});
	}

	t.like(await forecast(await guarded({rules: [rule]}), [apply(ingress)]), {verdict: 'safe'});
});

test('a taint is blocked where its deletions are refused', async (t) => {
	const taint = {type: 'taint', nodes: ['b1'], edit: {add: {key: 'a', effect: 'NoExecute'}}};
	const result = await forecast(await withoutBackend({operations: ['DELETE']}), [taint]);
	t.like(result, {verdict: 'blocked', pods: [{fate: 'blocked'}], risks: [{cause: 'webhook'}]});
	t.like(await forecast(await guarded({operations: ['DELETE']}), [taint]), {verdict: 'safe'});
});

test('a webhook that answers leaves the verdict definite, whatever its conditions', async (t) => {
	const matchConditions = [{name: 'some', expression: 'true'}];
	t.like(await forecast(await guarded({matchConditions}), [drain('b1')]), {verdict: 'safe'});
	const lost = await forecast(await guarded({matchConditions}), [drain('a1')]);
	t.true(codesOf(lost).includes('webhook-may-refuse'));
	t.true(causesOf(lost).includes('webhook'));
});

test('a webhook on evictions is unknown, unless it is a policy engine’s or an operator’s', async (t) => {
	const resources = ['pods/eviction'];
	for (const fields of [{resources}, {resources: ['pods/*'], failurePolicy: 'Ignore'}]) {
		const result = await forecast(await guarded(fields), [drain('b1')]);
		t.deepEqual([result.verdict, codesOf(result)], ['unknown', ['webhook-on-evictions']]);
	}

	for (const name of ['validation.gatekeeper.sh', 'strimzi-drain-cleaner.strimzi.io']) {
		t.like(await forecast(await guarded({resources, name}), [drain('b1')]), {verdict: 'safe'});
	}

	t.like(await forecast(await guarded({resources}), [outage('b1')]), {verdict: 'safe'});
});

test('a webhook with no pod blocks a drain by its cordon, its evictions or a budget', async (t) => {
	for (const fields of [{resources: ['nodes'], operations: ['UPDATE']}, {resources: ['pods/eviction']}, {}]) {
		const cluster = await withoutBackend(fields);
		await act(cluster, apply(budget('web', {minAvailable: 2})));
		t.like(await forecast(cluster, [drain(['b1', 'c1'])]), {verdict: 'blocked'});
	}
});

const system = {namespace: 'kube-system'};
const metrics = {
	apiVersion: 'apiregistration.k8s.io/v1',
	kind: 'APIService',
	metadata: {name: 'v1beta1.metrics.k8s.io'},
	spec: {service: {...system, name: 'core'}},
};

for (const [cause, labels, objects] of [
	['cluster-dns', {'k8s-app': 'kube-dns'}, []],
	['api-service', {}, [metrics, service('core', system)]],
]) {
	test(`${cause} is at risk only with its last pod`, async (t) => {
		const core = (replicas) => deployment('core', {...system, labels, replicas});
		const cluster = await clusterOf([...nodes('a1'), namespace('kube-system'), core(1), ...objects], nodes('b1'));
		t.deepEqual(causesOf(await forecast(cluster, [drain('a1')])).toSorted(), [cause, 'single-replica']);
		await act(cluster, {type: 'apply', objects: [core(2)]});
		t.deepEqual(causesOf(await forecast(cluster, [drain('a1')])), []);
		const removal = {type: 'delete', target: {kind: 'Deployment', ...system, name: 'core'}};
		t.deepEqual(causesOf(await forecast(cluster, [removal])), [cause]);
	});
}

const evictFrom = ({state}, node, app) => ({
	type: 'evict',
	pod: state.podsOn(node).find(({labels}) => labels.app === app).key,
});

test('local traffic is dropped only where clients stay behind', async (t) => {
	const cluster = await clusterOf(
		[...nodes('a1 b1'), daemonSet('agent'), service('agent', {internalTrafficPolicy: 'Local'})],
		[deployment('web', {replicas: 2})],
	);
	t.deepEqual(causesOf(await forecast(cluster, [evictFrom(cluster, 'a1', 'agent')])), ['local-traffic']);
	for (const action of [drain('a1', {ignoreDaemonsets: true}), outage('a1')]) {
		t.deepEqual(causesOf(await forecast(cluster, [action])), []);
	}
});

test('a load balancer turns away from a node, where a node port goes on dropping', async (t) => {
	for (const [type, causes] of Object.entries({LoadBalancer: [], NodePort: ['local-traffic']})) {
		const edge = [deployment('edge', {replicas: 2}), service('edge', {type, externalTrafficPolicy: 'Local'})];
		const cluster = await clusterOf([...nodes('a1 b1'), ...edge]);
		t.deepEqual(causesOf(await forecast(cluster, [evictFrom(cluster, 'a1', 'edge')])), causes);
		t.deepEqual(causesOf(await forecast(cluster, [drain('a1')])), []);
	}
});

test('an agent goes with its node, unless it is the only way in', async (t) => {
	const only = {nodeSelector: {'kubernetes.io/hostname': 'a1'}};
	for (const [options, fields, causes] of [
		[only, {type: 'LoadBalancer'}, ['one-node']],
		[only, {type: 'NodePort'}, ['one-node']],
		[only, {type: 'NodePort', ports: [{name: 'metrics', port: 9100}]}, []],
		[only, {}, []],
		[{}, {type: 'LoadBalancer'}, []],
	]) {
		const cluster = await clusterOf([...nodes('a1 b1'), daemonSet('edge', options), service('edge', fields)]);
		t.deepEqual(causesOf(await forecast(cluster, [outage('a1')])), causes);
		t.deepEqual(causesOf(await forecast(cluster, [drain('a1', {ignoreDaemonsets: true})])), []);
	}
});

test('a plan never stops all the agents behind a load balancer at once', async (t) => {
	const clusterOn = async (names) =>
		clusterOf([...nodes(names), daemonSet('edge'), service('edge', {type: 'LoadBalancer'})]);
	t.like(await plan(await clusterOn('a1 a2')), {waves: {length: 2}, blocked: {length: 0}});
	t.like(await plan(await clusterOn('a1')), {waves: {length: 0}, blocked: [{verdict: 'degraded'}]});
});

test('a pod that leaves the reach of a local Service is a doubt in its namespace, and a note elsewhere', async (t) => {
	const only = {nodeSelector: {'topology.kubernetes.io/zone': 'a'}};
	for (const [home, options, verdict, notes] of [
		['default', only, 'unknown', []],
		['tools', only, 'safe', ['local-traffic-left']],
		['default', {}, 'safe', []],
	]) {
		const cache = [
			daemonSet('cache', {namespace: home, ...options}),
			service('cache', {namespace: home, internalTrafficPolicy: 'Local'}),
		];
		const web = deployment('web', {replicas: 2, ...antiAffinity('web')});
		const cluster = await clusterOf([...nodes('a1 a2'), ...cache, web], nodes('b1'));
		const result = await forecast(cluster, [drain('a1', {ignoreDaemonsets: true})]);
		t.deepEqual([result.verdict, result.notes.map(({code}) => code)], [verdict, notes]);
	}
});
