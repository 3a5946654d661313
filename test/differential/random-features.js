// What a production cluster has beside its workloads. Each feature has dice of its own, so that leaving one out
// changes no other.
import {antiAffinity, budget, deployment, hostLabel, job} from '../support/manifests.js';
import {hardened} from './admission.js';
import {dice} from './random.js';
import {backend} from './webhook.js';

const templated = (objects) => objects.filter(({spec}) => spec?.template);

function annotate({spec: {template}}, name, value) {
	template.metadata.annotations = {...template.metadata.annotations, [`kubelet.test/${name}`]: String(value)};
}

function webhook(random, {objects}) {
	const replicas = random.pick([1, 1, 2, 2, 3]);
	objects.unshift(
		deployment(backend, {replicas, cpu: '50m', ...random.maybe(0.4, () => antiAffinity(backend))}),
		...(replicas > 1 && random.chance(0.5) ? [budget(backend, {maxUnavailable: 1})] : []),
	);
	const resources = random.pick([['pods'], ['pods'], ['pods'], ['pods'], ['pods', 'pods/eviction']]);
	const spared = random.pick([[backend], [backend], [backend, 'app-0'], ['app-0'], undefined]);
	return {
		hook: {
			kind: random.pick(['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration']),
			failurePolicy: random.pick(['Fail', 'Fail', 'Fail', 'Ignore']),
			rules: [{apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources}],
			namespaceSelector: {matchLabels: {'kubernetes.io/metadata.name': 'default'}},
			objectSelector: spared && {matchExpressions: [{key: 'app', operator: 'NotIn', values: spared}]},
		},
	};
}

function singleAttach(random, {objects}) {
	const name = 'files';
	const storage = {storage: '1Gi'};
	const accessModes = [random.pick(['ReadWriteOnce', 'ReadWriteOnce', 'ReadWriteOnce', 'ReadWriteMany'])];
	// If it were required, the scheduler would not retry a replacement for five minutes after the last old pod went.
	const together = {weight: 100, podAffinityTerm: {topologyKey: hostLabel, labelSelector: {matchLabels: {app: name}}}};
	const user = deployment(name, {
		replicas: random.pick([1, 2, 2, 3]),
		cpu: '50m',
		volumes: [{name, persistentVolumeClaim: {claimName: name}}],
		affinity: random.maybe(0.5, () => ({podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [together]}})),
	});
	if (accessModes.includes('ReadWriteOnce')) {
		annotate(user, 'single-attach', name);
	}

	const volume = {accessModes, capacity: storage, csi: {driver: 'disk.example.com', volumeHandle: name}};
	const claim = {accessModes, storageClassName: '', volumeName: name, resources: {requests: storage}};
	objects.push(
		{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name}, spec: volume},
		{apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: {name}, spec: claim},
		user,
		...(random.chance(0.4) ? [budget(name, {maxUnavailable: 1})] : []),
	);
}

function batch(random, {objects}) {
	const parallelism = random.pick([1, 2, 3, 3, 4]);
	const action = random.pick(['Ignore', 'Ignore', 'FailJob', 'Count', undefined, undefined]);
	const limits = random.pick([
		{backoffLimit: 0},
		{backoffLimit: 1},
		{backoffLimit: 6},
		{completionMode: 'Indexed', backoffLimitPerIndex: random.pick([0, 1])},
	]);
	const podFailurePolicy = action && {rules: [{action, onPodConditions: [{type: 'DisruptionTarget', status: 'True'}]}]};
	const built = job('batch', {cpu: '50m', spec: {parallelism, completions: parallelism, podFailurePolicy, ...limits}});
	annotate(built, 'exit-code', 143);
	objects.push(built);
}

function autoscaler(random, {objects}) {
	const target = random.pick(
		objects.filter(({kind, metadata}) => kind === 'Deployment' && metadata.name.startsWith('app-')),
	);
	if (!target) {
		return false;
	}

	const {apiVersion, kind, metadata, spec} = target;
	const {name} = metadata;
	const bounds = {
		minReplicas: Math.max(1, spec.replicas - random.between(0, 1)),
		maxReplicas: spec.replicas + random.between(0, 1),
	};
	objects.push({
		apiVersion: 'autoscaling/v2',
		kind: 'HorizontalPodAutoscaler',
		metadata: {name},
		spec: {scaleTargetRef: {apiVersion, kind, name}, ...bounds},
	});
	return {scaled: {name, ...bounds}};
}

function podSecurity(random, {objects}) {
	const level = random.pick(['baseline', 'baseline', 'restricted']);
	for (const {spec} of templated(objects).map((workload) => workload.spec.template)) {
		const lax = [{privileged: true}, {capabilities: {add: ['NET_ADMIN']}}, {...hardened, runAsNonRoot: false}, {}];
		spec.containers[0].securityContext = random.chance(0.6) ? hardened : random.pick(lax);
	}

	return {level};
}

function serviceAccount(random, {objects}) {
	const [kept, deleted] = ['kept', 'deleted'];
	for (const name of [kept, deleted]) {
		random.pick(templated(objects)).spec.template.spec.serviceAccountName = name;
		objects.unshift({apiVersion: 'v1', kind: 'ServiceAccount', metadata: {name}});
	}

	return {deletedAccount: deleted};
}

function unevenStarts(random, {objects}) {
	for (const workload of templated(objects)) {
		annotate(workload, 'start-delay', random.pick([20, 20, 500, 1100, 2100]));
	}
}

// With the share of clusters that have it. Those that add workloads come before those that alter them.
const features = {
	webhook: [0.3, webhook],
	'single-attach': [0.2, singleAttach],
	job: [0.2, batch],
	hpa: [0.3, autoscaler],
	'pod-security': [0.2, podSecurity],
	'service-account': [0.15, serviceAccount],
	'uneven-starts': [0.2, unevenStarts],
	outage: [0.5, () => ({})],
};

export const featureNames = Object.keys(features);

/** Adds to a cluster's objects. Returns the names `drawn`, and what is to be done once the pods have started. */
export function addFeatures(seed, allowed, cluster) {
	const extras = {drawn: []};
	for (const [name, [share, add]] of Object.entries(features)) {
		const random = dice(`${name} ${seed}`);
		const added = allowed.includes(name) && random.chance(share) && add(random, cluster);
		if (added !== false) {
			Object.assign(extras, added).drawn.push(name);
		}
	}

	return extras;
}

/** Now and then, an outage or a change of replicas that the autoscaler may overrule. */
export function featureDisruption(random, {drawn, scaled}, busy) {
	if (drawn.includes('outage') && random.chance(0.35)) {
		const nodes = new Set([random.pick(busy), ...(random.chance(0.15) ? [random.pick(busy)] : [])]);
		return {kind: 'outage', action: {type: 'outage', nodes: [...nodes]}};
	}

	if (scaled && random.chance(0.35)) {
		const replicas = random.pick([Math.max(1, scaled.minReplicas - 2), scaled.maxReplicas, scaled.maxReplicas + 2]);
		return {kind: 'scale', action: {type: 'scale', workload: `default/Deployment/${scaled.name}`, replicas}};
	}
}
