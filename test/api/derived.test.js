import test from 'ava';
import {readAs, toApiObject} from '../../source/api/read/index.ts';
import {readPodSpec} from '../../source/api/read/pod-spec.ts';
import {tolerates} from '../../source/api/taints.ts';
import {deployment, pod} from '../support/manifests.js';

const specOf = (container, spec) => readPodSpec({containers: [{name: 'main', ...container}], ...spec});
const running = (...command) => ({lifecycle: {preStop: {exec: {command}}}});

test('a preStop hook takes as long as it says it sleeps', (t) => {
	for (const [container, seconds] of [
		[{lifecycle: {preStop: {sleep: {seconds: 20}}}}, 20],
		[running('/bin/sleep', '15'), 15],
		[running('sh', '-c', 'sleep 5; nginx -s quit && sleep 1m'), 65],
		[running('sh', '-c', 'while pgrep nginx; do sleep 1; done'), undefined],
		[running('sh', '-c', 'sleep $DELAY'), undefined],
		[running('/nosleep', '9'), undefined],
	]) {
		const {preStopSeconds, hasPreStop} = specOf(container);
		t.deepEqual([preStopSeconds, hasPreStop], [seconds, true]);
	}
});

test('probes delay readiness side by side, but after the startup probes of sidecars', (t) => {
	const probes = {startupProbe: {initialDelaySeconds: 10}, readinessProbe: {initialDelaySeconds: 30}};
	t.is(specOf(probes).readinessDelaySeconds, 30);
	const initContainers = [{name: 'proxy', restartPolicy: 'Always', ...probes}];
	t.is(specOf(probes, {initContainers}).readinessDelaySeconds, 40);
	t.is(specOf({livenessProbe: {initialDelaySeconds: 9}}).readinessDelaySeconds, undefined);
});

const needy = {
	containers: [
		{
			name: 'main',
			...running('sh', '-c', 'flush --password=hunter2; sleep 3'),
			env: [
				{name: 'A', value: 'hunter2'},
				{name: 'B', valueFrom: {secretKeyRef: {name: 'keys', key: 'b'}}},
				{name: 'C', valueFrom: {configMapKeyRef: {name: 'spare', key: 'c', optional: true}}},
			],
			envFrom: [{configMapRef: {name: 'settings'}}, {secretRef: {name: 'keys'}}],
			volumeMounts: [{name: 'tls'}, {name: 'all'}],
		},
	],
	volumes: [
		{name: 'tls', secret: {secretName: 'tls'}},
		{name: 'all', projected: {sources: [{configMap: {name: 'kube-root-ca.crt'}}, {configMap: {name: 'rules'}}]}},
		{name: 'unmounted', configMap: {name: 'idle'}},
	],
};

test('a pod needs the ConfigMaps and Secrets that it uses and are not optional', (t) => {
	t.deepEqual(
		readPodSpec(needy).configReferences.map(({kind, name}) => `${kind} ${name}`),
		['Secret tls', 'ConfigMap rules', 'Secret keys', 'ConfigMap settings'],
	);
});

test('derived figures survive being written, and what they come from does not', (t) => {
	const conditions = [{type: 'PodScheduled', status: 'True', lastTransitionTime: '2025-01-01T00:00:00Z'}];
	const placed = {...pod('web', needy), status: {conditions}};
	t.is(readAs('Pod', placed).scheduledAt, Date.UTC(2025, 0));
	for (const object of [placed, deployment('web', needy)]) {
		const record = readAs(object.kind, object);
		const text = JSON.stringify(toApiObject(record));
		t.notRegex(text, /hunter2|flush/);
		t.deepEqual(readAs(object.kind, JSON.parse(text)), record);
	}
});

test('a spec from an older snapshot is not taken to lack the security contexts that were pruned', (t) => {
	const {securityViolations, ...older} = specOf({});
	t.true(securityViolations.includes('runAsNonRoot'));
	t.is(readPodSpec(older).securityViolations, undefined);
});

test('only a writable hostPath that is not the node’s own holds data', (t) => {
	const dataOf = (hostPath, readOnly) =>
		specOf({volumeMounts: [{name: 'v', readOnly}]}, {volumes: [{name: 'v', hostPath}]}).hostData;
	for (const path of [
		'/var/lib/db',
		'/tmp/data',
		'/devices',
		'/srv/catalog',
		'/var/lib/docker/volumes/pg',
		'/etc/app/data',
	]) {
		t.deepEqual(dataOf({path}), [path]);
		t.is(dataOf({path}, true), undefined);
	}

	for (const path of ['/', '/var/log/pods', '/var/lib/docker', '/dev/fuse', '/var/run/docker.sock', '/etc/localtime']) {
		t.is(dataOf({path}), undefined);
	}

	t.is(dataOf({path: '/srv/agent', type: 'Socket'}), undefined);
});

test('Gt and Lt tolerate a taint whose number is strictly beyond theirs', (t) => {
	const tolerated = (operator) =>
		['-5', '900', '1000', '0950', 'high', undefined].filter((value) =>
			tolerates({key: 'sla', operator, value: '900'}, {key: 'sla', value, effect: 'NoSchedule'}),
		);
	t.deepEqual(tolerated('Gt'), ['1000']);
	t.deepEqual(tolerated('Lt'), ['-5']);
});
