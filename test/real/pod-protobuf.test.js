import https from 'node:https';
import {once} from 'node:events';
import {buffer} from 'node:stream/consumers';
import {openEnvelope, protobufType} from '../../source/live/protobuf.ts';
import {podMessage} from '../../source/live/pod-protobuf.ts';
import {readAs} from '../../source/api/read/index.ts';
import {assertEqualsFreshList, openLive} from '../support/live.js';
import {pod, priorityClass} from '../support/manifests.js';
import {realTest} from '../support/real-test.js';

const time = '2024-02-29T12:00:00Z';
const requirement = {key: 'tier', operator: 'In', values: ['', 'gold']};
const selector = {matchLabels: {app: 'web', empty: ''}, matchExpressions: [requirement]};
const nodeTerm = {
	matchExpressions: [requirement],
	matchFields: [{key: 'metadata.name', operator: 'In', values: ['x']}],
};
const podTerm = {
	labelSelector: selector,
	namespaceSelector: {},
	namespaces: ['shop'],
	topologyKey: 'zone',
	matchLabelKeys: ['a'],
	mismatchLabelKeys: ['b'],
};
const podAffinity = {
	requiredDuringSchedulingIgnoredDuringExecution: [podTerm],
	preferredDuringSchedulingIgnoredDuringExecution: [
		{weight: 7, podAffinityTerm: {...podTerm, namespaceSelector: selector}},
	],
};
const resources = {requests: {cpu: '100m', memory: '64Mi'}, limits: {cpu: '1', memory: '1Gi'}};
const security = {
	runAsUser: 0,
	runAsNonRoot: false,
	seLinuxOptions: {type: 'spc_t'},
	seccompProfile: {type: 'Unconfined'},
	appArmorProfile: {type: 'Unconfined'},
};
const probe = (initialDelaySeconds) => ({initialDelaySeconds, tcpSocket: {port: 80}});
const claim = {accessModes: ['ReadWriteOnce'], resources: {requests: {storage: '1Gi'}}};
const keyOf = (name, optional) => ({name, key: 'k', optional});

/** Each gives a derived figure that no other does. */
const details = [
	...Object.entries({...security, privileged: true, capabilities: {add: ['NET_RAW']}}).flatMap(([field, value]) => [
		{main: {securityContext: {[field]: value}}},
		...(field in security ? [{securityContext: {[field]: value}}] : []),
	]),
	...[{user: 'u'}, {role: 'r'}].map((seLinuxOptions) => ({securityContext: {seLinuxOptions}})),
	{main: {securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: ['ALL']}}}},
	{main: {securityContext: {procMount: 'Unmasked'}}, hostUsers: false},
	{securityContext: {runAsNonRoot: true, sysctls: [{name: 'kernel.msgmax', value: '1'}]}},
	{securityContext: {windowsOptions: {hostProcess: true}}, hostNetwork: true, os: {name: 'windows'}},
	{hostPID: true, serviceAccountName: 'named', main: {startupProbe: probe(4)}},
	{hostIPC: true, main: {readinessProbe: probe(7), lifecycle: {preStop: {sleep: {seconds: 9}}}}},
	{main: {livenessProbe: {tcpSocket: {host: 'h', port: 80}}, lifecycle: {preStop: {exec: {command: ['sleep', '8']}}}}},
	{main: {lifecycle: {postStart: {httpGet: {host: 'h', port: 80}}}}},
	{
		main: {
			env: [true, false].flatMap((optional) => [
				{name: `A_${optional}`, valueFrom: {configMapKeyRef: keyOf(`a-${optional}`, optional)}},
				{name: `B_${optional}`, valueFrom: {secretKeyRef: keyOf(`b-${optional}`, optional)}},
			]),
			envFrom: [{configMapRef: {name: 'c'}}, {secretRef: {name: 'd'}}, {secretRef: {name: 'e', optional: true}}],
			volumeMounts: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((index) => ({
				name: `v${index}`,
				mountPath: `/${index}`,
				readOnly: index === 0,
			})),
		},
		volumes: [
			{hostPath: {path: '/read'}},
			{hostPath: {path: '/written'}},
			{hostPath: {path: '/socket', type: 'Socket'}},
			{secret: {secretName: 'f'}},
			{secret: {secretName: 'g', optional: true}},
			{configMap: {name: 'h'}},
			{configMap: {name: 'i', optional: true}},
			{projected: {sources: [{secret: {name: 'j'}}, {configMap: {name: 'k'}}, {secret: {name: 'l', optional: true}}]}},
			{csi: {driver: 'vault.example.com', nodePublishSecretRef: {name: 'm'}}},
			{azureFile: {secretName: 'n', shareName: 'share'}},
			{flexVolume: {driver: 'example.com/flex', secretRef: {name: 'o'}}},
		].map((source, index) => ({name: `v${index}`, ...source})),
	},
	...['', 'fast'].map((storageClassName) => ({
		volumes: [{name: 'scratch', ephemeral: {volumeClaimTemplate: {spec: {...claim, storageClassName}}}}],
	})),
	{volumes: [{name: 'share', nfs: {server: 's', path: '/x'}}]},
].map(({main, ...spec}, index) =>
	pod(`detail-${index}`, {schedulerName: 'none', containers: [{name: 'main', image: 'x', ...main}], ...spec}),
);

const container = (name, hostPort) => ({
	name,
	image: `${name}:1`,
	resources,
	ports: [{containerPort: hostPort, hostPort, hostIP: '10.0.0.1', protocol: 'UDP'}],
});

const containerStatus = (name) => ({
	name,
	image: 'x',
	imageID: 'x',
	ready: false,
	restartCount: 3,
	state: {waiting: {reason: 'CrashLoopBackOff'}},
	lastState: {
		terminated: {
			reason: 'OOMKilled',
			exitCode: 137,
			startedAt: '2026-01-01T00:00:00Z',
			finishedAt: '2026-01-01T00:00:09Z',
		},
	},
	allocatedResources: {cpu: '300m'},
	resources: {requests: {cpu: '200m'}},
});

const status = {
	phase: 'Pending',
	startTime: time,
	nominatedNodeName: 'node-b',
	conditions: [
		{type: 'Ready', status: 'True', lastTransitionTime: time},
		{type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'Aucun nœud 節點'},
		{type: 'DisruptionTarget', status: 'True', reason: 'PreemptionByScheduler', message: 'x'.repeat(300)},
	],
	containerStatuses: [containerStatus('main')],
	initContainerStatuses: [containerStatus('sidecar')],
};

const everything = (ownerReference) => ({
	apiVersion: 'v1',
	kind: 'Pod',
	metadata: {
		name: 'everything',
		labels: {app: 'web', empty: ''},
		annotations: {'karpenter.sh/do-not-disrupt': 'true', other: 'x'},
		ownerReferences: [ownerReference],
	},
	spec: {
		containers: [container('main', 80)],
		initContainers: [{...container('sidecar', 81), restartPolicy: 'Always'}],
		resources: {requests: {cpu: '2'}, limits: {cpu: '4'}},
		runtimeClassName: 'heavy',
		nodeSelector: {disk: 'ssd'},
		affinity: {
			nodeAffinity: {
				requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [nodeTerm, {}]},
				preferredDuringSchedulingIgnoredDuringExecution: [{weight: 3, preference: nodeTerm}],
			},
			podAffinity,
			podAntiAffinity: podAffinity,
		},
		topologySpreadConstraints: [
			{
				maxSkew: 2,
				topologyKey: 'zone',
				whenUnsatisfiable: 'DoNotSchedule',
				labelSelector: selector,
				minDomains: 3,
				nodeAffinityPolicy: 'Ignore',
				nodeTaintsPolicy: 'Honor',
				matchLabelKeys: ['a'],
			},
		],
		tolerations: [
			{key: 'k', operator: 'Equal', value: 'v', effect: 'NoExecute', tolerationSeconds: 0},
			{operator: 'Exists'},
		],
		volumes: [
			{hostPath: {path: '/x'}},
			{emptyDir: {}},
			{emptyDir: {medium: 'Memory'}},
			{gcePersistentDisk: {pdName: 'pd', readOnly: true}},
			{awsElasticBlockStore: {volumeID: 'vol'}},
			{iscsi: {targetPortal: 'p', iqn: 'iqn.2001-04.com.example:x', lun: 0, readOnly: true}},
			{persistentVolumeClaim: {claimName: 'data'}},
			{rbd: {monitors: ['m'], image: 'i', pool: 'p', readOnly: true}},
			{ephemeral: {volumeClaimTemplate: {spec: claim}}},
			{configMap: {name: 'ignored'}},
		].map((source, index) => ({name: `v${index}`, ...source})),
		hostNetwork: true,
		priorityClassName: 'lowest',
		schedulingGates: [{name: 'example.com/gate'}],
		resourceClaims: [{name: 'gpu', resourceClaimName: 'gpu'}],
		schedulerName: 'none',
		restartPolicy: 'OnFailure',
		terminationGracePeriodSeconds: 0,
	},
});

async function createPods(cluster) {
	const runtime = {
		apiVersion: 'node.k8s.io/v1',
		kind: 'RuntimeClass',
		handler: 'heavy',
		overhead: {podFixed: {cpu: '5m'}},
	};
	const [{metadata}] = await cluster.apply(priorityClass('lowest', -2_147_483_648, {preemptionPolicy: 'Never'}), {
		...runtime,
		metadata: {name: 'heavy'},
	});
	const owner = {apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', name: 'lowest', uid: metadata.uid};
	await cluster.waitFor(() => cluster.create(everything({...owner, controller: true})));
	await cluster.patch('Pod', 'everything', {status}, 'status');

	await cluster.apply({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name: 'named'}});
	await cluster.waitFor(() => cluster.apply(details));

	const leaving = pod('leaving', {nodeName: 'node-a', labels: {'kubelet.test/state': 'pending'}});
	await cluster.create({...leaving, metadata: {...leaving.metadata, finalizers: ['example.com/wait']}});
	await cluster.remove('Pod', 'leaving');
}

/** Notes the fields that reading asks for, and those that it finds. */
function traced(value, trace) {
	if (typeof value !== 'object' || value === null) {
		return value;
	}

	return new Proxy(value, {
		get(target, field) {
			const isField = typeof field === 'string' && !Array.isArray(target);
			if (isField) {
				trace.asked.add(field);
				if (field in target) {
					trace.found.add(field);
				}
			}

			return traced(target[field], trace);
		},
	});
}

async function fetchProtobuf(cluster, name) {
	const headers = {authorization: `Bearer ${cluster.token}`, accept: protobufType};
	const request = https.get(`${cluster.server}/api/v1/namespaces/default/pods/${name}`, {ca: cluster.ca, headers});
	const [response] = await once(request, 'response');
	return podMessage(openEnvelope(await buffer(response)));
}

realTest('pods listed as Protocol Buffers give the same records as JSON, in every field', async (t, cluster) => {
	await createPods(cluster);
	await assertEqualsFreshList(t, await openLive(t, cluster), cluster);

	// If the model starts to read another field, this fails until the pods above and the schema both have it.
	const trace = {asked: new Set(), found: new Set()};
	for (const name of ['everything', 'leaving', ...details.map(({metadata}) => metadata.name)]) {
		readAs('Pod', traced(await fetchProtobuf(cluster, name), trace));
	}

	// These are asked by JSON.stringify and of maps of labels and annotations.
	const notFields = ['toJSON', 'pod-template-hash', 'batch.kubernetes.io/job-index-failure-count'];
	// These are behind feature gates that are off.
	const gated = ['workloadRef', 'schedulingGroup'];
	const tooNew =
		Number(cluster.version.split('.')[1]) < 34 ? ['generation', 'allocatedResources', 'resourceClaims'] : [];
	const excused = new Set([...notFields, ...gated, ...tooNew]);
	const neverFound = [...trace.asked].filter((field) => !trace.found.has(field) && !excused.has(field));
	t.deepEqual(neverFound, []);
	await cluster.patch('Pod', 'leaving', {metadata: {finalizers: null}});
});
