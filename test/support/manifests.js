// Tiny builders of API objects. Options that a builder does not name go into the pod spec (or, for a budget, its spec).
import {randomUUID} from 'node:crypto';

export const zoneLabel = 'topology.kubernetes.io/zone';
export const hostLabel = 'kubernetes.io/hostname';

// Without the old label the node controller adds it, a moment after a test has looked.
const systemLabels = {'kubernetes.io/os': 'linux', 'beta.kubernetes.io/os': 'linux'};

// Through JSON, so that options left out leave no `undefined` behind.
const object = (apiVersion, kind, metadata, rest) => {
	const text = JSON.stringify({apiVersion, kind, metadata, ...rest});
	return JSON.parse(text);
};

/** From kubectl's `key=value:Effect` or `key:Effect`. */
export function taint(text) {
	const [pair, effect] = text.split(':');
	const [key, value] = pair.split('=');
	return {key, ...(value && {value}), effect};
}

export function readyConditions() {
	const now = new Date().toISOString();
	return ['MemoryPressure', 'DiskPressure', 'PIDPressure', 'Ready'].map((type) => ({
		type,
		status: type === 'Ready' ? 'True' : 'False',
		reason: type === 'Ready' ? 'KubeletReady' : `KubeletHasNo${type}`,
		message: '',
		lastHeartbeatTime: now,
		lastTransitionTime: now,
	}));
}

export function node(name, options = {}) {
	const {zone, labels, annotations, taints, unschedulable, version = 'v1.34.0'} = options;
	const {cpu = 4, memory = '8Gi', pods = 110, resources} = options;
	const capacity = {cpu: String(cpu), memory, pods: String(pods), ...resources};
	return object(
		'v1',
		'Node',
		{name, labels: {[hostLabel]: name, ...systemLabels, [zoneLabel]: zone, ...labels}, annotations},
		{
			spec: {unschedulable, taints: taints?.map((each) => (typeof each === 'string' ? taint(each) : each))},
			status: {
				capacity,
				allocatable: capacity,
				conditions: readyConditions(),
				nodeInfo: {bootID: randomUUID(), kubeletVersion: version, operatingSystem: 'linux', architecture: 'amd64'},
			},
		},
	);
}

function template(name, {labels = {app: name}, annotations, cpu, memory, requests, ...spec}) {
	const resources = {requests: {cpu: cpu?.toString(), memory, ...requests}};
	return {
		metadata: {labels, annotations},
		spec: {containers: [{name: 'main', image: 'registry.k8s.io/pause:3.10', resources}], ...spec},
	};
}

export function pod(name, {namespace = 'default', ...options} = {}) {
	const {metadata, spec} = template(name, options);
	return object('v1', 'Pod', {name, namespace, ...metadata}, {spec});
}

function workload(kind, name, {namespace = 'default', spec, ...options}, own) {
	const labels = {app: name};
	const podTemplate = template(name, {...options, labels: {...labels, ...options.labels}});
	const selector = {matchLabels: {app: podTemplate.metadata.labels.app}};
	return object('apps/v1', kind, {name, namespace, labels}, {spec: {selector, template: podTemplate, ...own, ...spec}});
}

export const deployment = (name, {replicas = 1, ...options} = {}) => workload('Deployment', name, options, {replicas});

export const statefulSet = (name, {replicas = 1, ...options} = {}) =>
	workload('StatefulSet', name, options, {replicas, serviceName: name});

export const daemonSet = (name, options = {}) => workload('DaemonSet', name, options);

export const job = (name, {namespace = 'default', spec, ...options} = {}) =>
	object(
		'batch/v1',
		'Job',
		{name, namespace},
		{spec: {template: template(name, {restartPolicy: 'Never', ...options}), ...spec}},
	);

/** Covers the pods labelled `app=NAME`, unless given another `app` or a `selector`. */
export const budget = (name, {namespace = 'default', app = name, ...spec} = {}) =>
	object('policy/v1', 'PodDisruptionBudget', {name, namespace}, {spec: {selector: {matchLabels: {app}}, ...spec}});

export const priorityClass = (name, value, fields) =>
	object('scheduling.k8s.io/v1', 'PriorityClass', {name}, {value, ...fields});

export const namespace = (name, {labels} = {}) => object('v1', 'Namespace', {name, labels});

/** Pod options that spread the pods of `app` over a topology. */
export const spread = (app, topologyKey = zoneLabel, whenUnsatisfiable = 'DoNotSchedule') => ({
	topologySpreadConstraints: [{maxSkew: 1, topologyKey, whenUnsatisfiable, labelSelector: {matchLabels: {app}}}],
});

/** Pod options that keep the pods of `app` apart. */
export const antiAffinity = (app, topologyKey = hostLabel) => ({
	affinity: {
		podAntiAffinity: {
			requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey, labelSelector: {matchLabels: {app}}}],
		},
	},
});
