import test from 'ava';
import {readClusterFiles} from '../../source/files/cluster-files.ts';
import {forecast} from '../../source/forecast/forecast.ts';
import {simulateFile} from '../../source/simulator/from-objects.ts';
import {saved} from '../support/files.js';
import {deployment, namespace, statefulSet} from '../support/manifests.js';
import {apply, clusterOf, drain, nodes, withPods} from './_cluster.js';

const on = (resource, fields) => [
	{apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: [resource], ...fields},
];

function policy({name = 'teams', resource = 'pods', ...binding} = {}) {
	const common = {apiVersion: 'admissionregistration.k8s.io/v1', metadata: {name}};
	return [
		{...common, kind: 'ValidatingAdmissionPolicy', spec: {matchConstraints: {resourceRules: on(resource)}}},
		{
			...common,
			kind: 'ValidatingAdmissionPolicyBinding',
			spec: {policyName: name, validationActions: ['Deny'], ...binding},
		},
	];
}

const running = [...nodes('a1 b1'), namespace('default'), deployment('web', {replicas: 2})];

async function doubtsOf(cluster, action = drain('a1')) {
	const {unknown} = await forecast(cluster, [action]);
	return unknown.map(({facts}) => facts[0].code);
}

const evictions = {resource: 'pods/eviction'};

const cases = {
	'on pods': [{}, ['policy-untried']],
	'on evictions': [evictions, ['policy-on-evictions']],
	'on another resource': [{resource: 'services'}, []],
	'that only warns': [{validationActions: ['Warn']}, []],
	'that is not bound': [{policyName: 'other'}, []],
	'bound to other namespaces': [{matchResources: {namespaceSelector: {matchLabels: {a: 'b'}}}}, []],
	'bound to other pods': [{matchResources: {objectSelector: {matchLabels: {app: 'db'}}}}, []],
	'bound to other names': [{...evictions, matchResources: {resourceRules: on('*/*', {resourceNames: ['db-0']})}}, []],
	'whose binding leaves pods out': [{matchResources: {excludeResourceRules: on('pods')}}, []],
	'of Gatekeeper': [{name: 'gatekeeper-k8srequiredlabels', resource: '*/*'}, []],
	'of a platform': [{name: 'aks-managed-protect-system-namespaces', resource: '*/*'}, []],
};

for (const [title, [fields, expected]] of Object.entries(cases)) {
	test(`a new policy ${title} leaves a drain ${expected.length > 0 ? 'unknown' : 'definite'}`, async (t) => {
		t.deepEqual(await doubtsOf(await clusterOf(running, policy(fields))), expected);
	});
}

test('a policy that admitted a pod admits its replacement, even once that pod has gone', async (t) => {
	const cluster = await clusterOf([...nodes('a1'), statefulSet('db')], nodes('b1'), policy());
	t.deepEqual(await doubtsOf(cluster), ['policy-untried']);
	t.deepEqual(await doubtsOf(withPods(cluster, cluster.state.all('Pod'), {createdAt: cluster.now() + 1})), []);
	t.deepEqual(await doubtsOf(cluster, apply(deployment('new'))), []);
});

test('manifests describe pods that their policies admitted', async (t) => {
	const file = saved(JSON.stringify([...running, ...policy()]));
	t.deepEqual(await doubtsOf(simulateFile(await readClusterFiles([file]), {pace: 'instant'})), []);
});
