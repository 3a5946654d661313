import test from 'ava';
import {say} from '../../source/words/say.ts';
import {fingerprint, play, simulated, tampered} from '../scenario/support.js';

const flags = 'ignoreDaemonsets: true, deleteEmptydirData: true';

// The scenario, a passage, what replaces it, and the checkpoint that must then fail or words in the reason.
const mutations = [
	['default-spread', 'replicas: 6}', 'replicas: 6, on: $N1}', 'Six are ready on several nodes'],
	['node-selector', 'nodeSelector: {disque: ssd}', 'nodeSelector: {}', 'Both pods run on node-a'],
	['node-selector', '{disque: nvme}', '{disque: null}', 'The old two still run on node-a'],
	['node-selector', 'with: disque=nvme', 'with: disque=hdd', 'The rollout ends on node-b'],
	['node-affinity', 'In, values: [a, b]', 'NotIn, values: [a, b]', 'None is on node-a'],
	[
		'node-affinity',
		'weight: 100\n                preference:\n                  matchExpressions: [{key: lab-zone, operator: In',
		'weight: 100\n                preference:\n                  matchExpressions: [{key: lab-zone, operator: NotIn',
		'Most are on node-b',
	],
	['node-affinity', 'weight: 80', 'weight: 5', 'node-c wins'],
	['node-affinity', 'label: {node: $N2, with: lab-zone-}', 'taint: {node: $N2, with: "x:NoExecute"}', 'No pod moves'],
	[
		'node-affinity',
		'    - {key: lab-cores, operator: Gt, values: ["8"]}',
		'- matchExpressions: [{key: lab-cores, operator: Gt, values: ["8"]}]',
		'The pod stays Pending',
	],
	['node-affinity', '[a]}]\n                - matchExpressions: [', '[a]}, ', 'node-b and node-c both match'],
	['node-affinity', 'operator: NotIn', 'operator: In', 'NotIn [a] → node-a, node-c'],
	['node-affinity', 'operator: DoesNotExist', 'operator: Exists', 'DoesNotExist → node-a'],
	['node-affinity', 'values: ["4"]', 'values: ["3"]', 'Gt 4 → node-c'],
	['node-affinity', 'values: ["16"]', 'values: ["17"]', 'Lt 16 → node-b'],
	['anti-affinity', '{app: web-ha}', '{app: other}', 'The fourth stays Pending'],
	[
		'anti-affinity',
		'podAntiAffinity:\n            preferred',
		'podAffinity:\n            preferred',
		'All four run on three nodes',
	],
	['anti-affinity', 'name: web-spread', 'name: web-spread\n      on: $N1', 'All four run, with a skew of at most 1'],
	['dedicated-node', 'with: "dedie=batch:NoSchedule"', 'with: "dedie=batch:NoExecute"', 'The resident stays'],
	['dedicated-node', 'replicas: 6}', 'replicas: 6, spec: {tolerations: [{operator: Exists}]}}', 'None is on node-a'],
	['dedicated-node', 'name: batch-tol', 'name: batch-tol\n      on: $N3', 'Not all are on node-a'],
	['dedicated-node', '{nodeSelector: {dedie: batch}}', '{hostname: batch}', 'All six are on node-a'],
	['dedicated-node', 'value: batches', 'value: batch', 'It stays Pending'],
	['dedicated-node', '[{operator: Exists}]', '[{key: dedie, operator: Exists}]', 'It lands on the closed node'],
	['dedicated-node', '"dedie=batch:PreferNoSchedule", ', '', 'They avoid node-a'],
	['drain-refusals', 'kind: DaemonSet', 'kind: Deployment', 'refused with "--ignore-daemonsets"'],
	['drain-refusals', '[{name: scratch, emptyDir: {}}]', '[]', 'refused with "--delete-emptydir-data"'],
	['drain-refusals', 'kind: Pod', 'kind: Deployment', 'refused with "--force"'],
	['drain-refusals', `${flags}, force: true`, flags, 'was refused'],
	['pod-affinity', 'topologyKey: kubernetes.io/hostname', 'topologyKey: lab-zone', 'front-node shares its node'],
	['pod-affinity', 'topologyKey: lab-zone', 'topologyKey: kubernetes.io/hostname', 'Three run in zone a'],
	['zone-spread', 'maxSkew: 1', 'maxSkew: 3', '2/2/2'],
	['zone-spread', 'whenUnsatisfiable: DoNotSchedule', 'whenUnsatisfiable: ScheduleAnyway', '2/2/2'],
	[
		'zone-outage',
		'whenUnsatisfiable: DoNotSchedule',
		'whenUnsatisfiable: ScheduleAnyway',
		'strict has two pods Pending',
	],
	['zone-outage', '  nodeTaintsPolicy: Honor', '  nodeTaintsPolicy: Ignore', 'honor is back to six'],
	['node-failure', 'kind: StatefulSet', 'kind: Deployment', 'db-0 is stuck terminating'],
	[
		'node-failure',
		'&preferTarget',
		'&preferTarget\n          tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 30}]',
		'web is replaced after 300 s',
	],
	['node-failure', 'node.kubernetes.io/out-of-service=', 'example.com/off=', 'db-0 starts elsewhere'],
	[
		'gpu-tenant',
		'[{key: dedicated, operator: Equal, value: gpu, effect: NoSchedule}]',
		'[]',
		'Both pods run on node-a',
	],
	['gpu-tenant', 'nodeSelector: {gpu: "true"}', 'nodeSelector: {}', 'Both pods run on node-a'],
	['gpu-tenant', 'defaultRequest: {cpu: 20m, memory: 32Mi}', 'min: {cpu: 1m}', 'They were given the defaults'],
	['gpu-tenant', 'max: {cpu: 500m', 'max: {cpu: "4"', 'refused with "maximum cpu usage"'],
	['gpu-tenant', 'pods: "8", ', '', 'Four run, and the quota refuses the rest'],
	['requests-and-qos', 'limits: {cpu: 20m', 'limits: {cpu: 30m', 'Guaranteed'],
	['requests-and-qos', 'requests: {}', 'requests: {cpu: 1m}', 'BestEffort'],
	['requests-and-qos', 'percent: 60', 'percent: 40', 'One runs, and one lacks CPU'],
	['requests-and-qos', 'requests: {cpu: 10m}, limits', 'requests: {}, limits', 'Both run'],
	['oom-kill', 'limits: {memory: 100Mi}', 'limits: {memory: 160Mi}', 'It is OOMKilled'],
	['oom-kill', 'limits: {memory: 200Mi}', 'limits: {memory: 120Mi}', 'It runs with no restart'],
];

for (const [name, passage, replacement, failure] of mutations) {
	test(`${name} fails with ${JSON.stringify(replacement)} for ${JSON.stringify(passage)}`, async (t) => {
		const cluster = await simulated();
		const before = fingerprint(cluster);
		const report = await play(tampered(name, passage, replacement), {cluster});
		t.is(report.result, 'failed');
		t.regex(say(report.reason), new RegExp(failure.replaceAll(/\W/g, '.')));
		t.deepEqual(fingerprint(cluster), before);
	});
}
