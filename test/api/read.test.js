import test from 'ava';
import {toApiObject} from '../../source/api/read/index.ts';
import {limitsOf, qosOf, requestsOf} from '../../source/api/requests.ts';
import {largeCluster} from '../support/large-cluster.js';
import {deployment, pod} from '../support/manifests.js';
import {readObject} from '../support/records.js';

const container = (name, requests, rest) => ({name, image: 'app:1', resources: {requests}, ...rest});
const specOf = (fields) => readObject(pod('web', fields)).spec;
const templateOf = (fields) => readObject(deployment('web', fields)).spec.template;

test('a record that is written as JSON reads back the same', (t) => {
	const objects = [...largeCluster({nodes: 12, pods: 300})];
	t.true(objects.length > 300);
	for (const record of objects.map((object) => readObject(object))) {
		const text = JSON.stringify(toApiObject(record));
		t.deepEqual(readObject(JSON.parse(text)), record);
	}
});

test('nothing but placement data is kept', (t) => {
	const containers = [container('main', {}, {env: [{name: 'KEY', value: 'hunter2'}], command: ['hunter2']})];
	const annotations = {'kubectl.kubernetes.io/last-applied-configuration': 'hunter2'};
	const volumes = [{name: 'keys', secret: {secretName: 'hunter2'}}];
	for (const build of [pod, deployment]) {
		const record = readObject(build('web', {containers, annotations, volumes}));
		t.notRegex(JSON.stringify(toApiObject(record)), /hunter2/);
	}
});

test('replicas share one spec, whatever their node and token volume', (t) => {
	const replica = (id) => specOf({nodeName: id, volumes: [{name: `kube-api-access-${id}`, projected: {}}]});
	t.is(replica('a'), replica('b'));
});

test('a change to a pruned field is still a new template', (t) => {
	const withLevel = (value) => templateOf({containers: [container('main', {}, {env: [{name: 'LEVEL', value}]})]});
	t.is(withLevel('1'), withLevel('1'));
	t.not(withLevel('1'), withLevel('2'));
});

test('a manifest has the template of the object that the server defaulted', (t) => {
	const defaults = {imagePullPolicy: 'IfNotPresent', terminationMessagePolicy: 'File'};
	t.is(
		templateOf({containers: [container('main', {cpu: 0.5})]}),
		templateOf({
			containers: [container('main', {cpu: '500m'}, defaults)],
			dnsPolicy: 'ClusterFirst',
			securityContext: {},
		}),
	);
});

test("an operator's own StatefulSet kind is not the built-in one", (t) => {
	t.is(readObject({apiVersion: 'apps.kruise.io/v1beta1', kind: 'StatefulSet', metadata: {name: 'db'}}), undefined);
});

const main = [container('main', {cpu: '100m'})];
const sidecar = container('proxy', {cpu: '50m'}, {restartPolicy: 'Always'});

for (const [title, fields, cpu] of [
	['an init container reserves its request', {initContainers: [container('setup', {cpu: '1'})]}, 1000],
	['a sidecar adds to the containers', {initContainers: [sidecar]}, 150],
	['a sidecar adds to later init containers', {initContainers: [sidecar, container('setup', {cpu: '1'})]}, 1050],
	['a sidecar does not add to earlier ones', {initContainers: [container('setup', {cpu: '1'}), sidecar]}, 1000],
	['overhead adds to a pod-level request', {resources: {requests: {cpu: '2'}}, overhead: {cpu: '10m'}}, 2010],
]) {
	test(title, (t) => {
		t.is(requestsOf(specOf({containers: main, ...fields})).cpu, cpu);
	});
}

test('a pod that is being resized down still holds its old request', (t) => {
	const status = {containerStatuses: [{name: 'main', resources: {requests: {cpu: '2'}}}]};
	t.is(requestsOf(readObject({...pod('web', {containers: main}), status}).spec).cpu, 2000);
});

test('the QoS class follows requests and limits', (t) => {
	const both = {cpu: '1', memory: '1Gi'};
	const guaranteed = specOf({containers: [{name: 'main', resources: {requests: both, limits: both}}]});
	t.deepEqual(limitsOf(guaranteed), {cpu: 1000, memory: 2 ** 30});
	t.deepEqual(
		[guaranteed, specOf({cpu: 1}), specOf({})].map((spec) => qosOf(spec)),
		['Guaranteed', 'Burstable', 'BestEffort'],
	);
});
