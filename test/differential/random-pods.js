// Pod specs drawn from a small vocabulary, so that their rules often meet each other and the nodes.
import {hostLabel, pod, zoneLabel} from '../support/manifests.js';

export const namespaces = ['default', 'default', 'default', 'kube-public', 'kube-system'];
export const apps = ['web', 'db', 'cache'];
export const images = ['example.com/small:1', 'example.com/large:1', 'example.com/untagged'];
export const priorities = {low: -10, middle: 100, high: 1000};
export const gpu = 'example.com/gpu';

const topologyKeys = [hostLabel, hostLabel, zoneLabel, zoneLabel, 'rack'];
const required = 'requiredDuringSchedulingIgnoredDuringExecution';
const preferred = 'preferredDuringSchedulingIgnoredDuringExecution';

function requests(random, size) {
	return {
		cpu: random.maybe(0.75, () => `${random.pick([0, 50, 100, 250, 500, 1000]) * size}m`),
		memory: random.maybe(0.6, () => `${random.pick([64, 128, 512, 1024]) * size}Mi`),
		'ephemeral-storage': random.maybe(0.05, () => `${random.between(1, 8)}Gi`),
	};
}

function container(random, name, {size, oddness}) {
	const port = () => ({
		containerPort: 80,
		hostPort: random.pick([8080, 8080, 9090]),
		protocol: random.pick(['TCP', 'TCP', 'UDP']),
		hostIP: random.pick([undefined, '0.0.0.0', '10.0.0.1', '10.0.0.2']),
	});
	const amounts = requests(random, size);
	const devices = random.maybe(oddness / 4, () => ({[gpu]: String(random.between(1, 2))}));
	return {
		name,
		image: random.pick(images),
		resources: random.chance(0.1) ? {limits: {...amounts, ...devices}} : {requests: amounts, limits: devices},
		// Two containers of one pod may not take the same port.
		ports: ['main', 'init-0'].includes(name) ? random.maybe(oddness, () => [port()]) : undefined,
	};
}

function sizing(random, style) {
	const init = (index) => ({
		...container(random, `init-${index}`, style),
		restartPolicy: random.maybe(0.5, () => 'Always'),
	});
	if (random.chance(0.05)) {
		const resources = {requests: {cpu: `${400 * style.size}m`, memory: random.maybe(0.5, () => '700Mi')}};
		return {resources, containers: [{name: 'main', image: images[0]}]};
	}

	const initContainers = random.maybe(0.2, () => random.several(1, 3, init));
	const containers = random.several(1, 2, (index) => container(random, index === 0 ? 'main' : 'second', style));
	if (initContainers?.[0].ports) {
		delete containers[0].ports;
	}

	return {containers, initContainers, runtimeClassName: random.maybe(0.06, () => 'sandbox')};
}

const toleration = (random) =>
	random.pick([
		{operator: 'Exists'},
		{operator: 'Exists', effect: 'NoSchedule'},
		{key: 'dedicated', operator: 'Exists'},
		{key: 'dedicated', value: 'batch'},
		{key: 'dedicated', value: 'ml', effect: 'NoSchedule'},
		{key: 'dedicated', value: 'batch', effect: 'NoExecute', tolerationSeconds: 60},
		{key: 'spot'},
		{key: 'spot', effect: 'PreferNoSchedule', operator: 'Exists'},
		{key: 'node.kubernetes.io/unschedulable', operator: 'Exists', effect: 'NoSchedule'},
	]);

function nodeTerm(random, nodeNames) {
	const expression = () =>
		random.pick([
			{key: zoneLabel, operator: 'In', values: [random.pick('abc'), random.pick('abc')]},
			{key: random.pick([zoneLabel, 'disk']), operator: 'NotIn', values: [random.pick(['a', 'ssd'])]},
			{key: random.pick(['disk', 'rack']), operator: random.pick(['Exists', 'DoesNotExist'])},
			{key: random.pick(['generation', 'generation', 'disk']), operator: random.pick(['Gt', 'Lt']), values: ['3']},
		]);
	const field = () => ({
		key: 'metadata.name',
		operator: random.pick(['In', 'In', 'NotIn']),
		values: [random.pick([...nodeNames, 'absent'])],
	});
	return {
		matchExpressions: random.maybe(0.75, () => random.several(1, 2, expression)),
		matchFields: random.maybe(0.35, () => random.several(1, 2, field)),
	};
}

function podSelector(random) {
	const byApp = {matchLabels: {app: random.pick(apps)}};
	const expression = random.pick([
		{key: 'app', operator: random.pick(['In', 'NotIn']), values: [random.pick(apps), random.pick(apps)]},
		{key: 'tier', operator: random.pick(['Exists', 'DoesNotExist'])},
	]);
	return random.chance(0.07)
		? random.pick([{}, undefined])
		: random.pick([byApp, byApp, {matchExpressions: [expression]}]);
}

function affinityTerm(random) {
	const labelSelector = podSelector(random);
	return {
		labelSelector,
		topologyKey: random.pick(topologyKeys),
		namespaces: random.maybe(0.15, () => random.several(1, 2, () => random.pick(namespaces))),
		namespaceSelector: random.maybe(0.15, () => random.pick([{}, {matchLabels: {team: random.pick(['red', 'blue'])}}])),
		[random.pick(['matchLabelKeys', 'mismatchLabelKeys'])]: labelSelector && random.maybe(0.15, () => ['version']),
	};
}

const podAffinity = (random, probability) => ({
	[required]: random.maybe(probability, () => random.several(1, random.pick([1, 2]), () => affinityTerm(random))),
	[preferred]: random.maybe(0.1, () => [{weight: random.between(1, 100), podAffinityTerm: affinityTerm(random)}]),
});

function spreadConstraints(random) {
	const keys = new Set(random.several(1, 2, () => random.pick(topologyKeys)));
	return [...keys].map((topologyKey) => {
		const isHard = random.chance(0.75);
		const labelSelector = podSelector(random);
		return {
			topologyKey,
			labelSelector,
			maxSkew: random.pick([1, 1, 1, 2]),
			whenUnsatisfiable: isHard ? 'DoNotSchedule' : 'ScheduleAnyway',
			minDomains: isHard ? random.maybe(0.25, () => random.between(2, 6)) : undefined,
			nodeAffinityPolicy: random.pick([undefined, 'Honor', 'Ignore']),
			nodeTaintsPolicy: random.pick([undefined, 'Honor', 'Ignore']),
			matchLabelKeys: labelSelector && random.maybe(0.2, () => ['version']),
		};
	});
}

function volume(random, claims) {
	const readOnly = random.chance(0.4);
	const claim = {persistentVolumeClaim: {claimName: random.pick(claims)}};
	const disk = random.pick([
		{iscsi: {targetPortal: '10.0.0.9:3260', iqn: 'iqn.2001-04.com.example:disk', lun: 0, readOnly}},
		{rbd: {monitors: ['10.0.0.9:6789'], image: 'disk', readOnly}},
		{gcePersistentDisk: {pdName: 'disk', readOnly}},
		{awsElasticBlockStore: {volumeID: 'vol-1'}},
	]);
	return random.chance(0.7) ? claim : disk;
}

function rules(random, {nodeNames, claims, oddness}) {
	const terms = () => random.several(1, 2, () => nodeTerm(random, nodeNames));
	return {
		tolerations: random.maybe(0.5, () => random.several(1, 3, () => toleration(random))),
		nodeSelector: random.maybe(oddness, () => random.pick([{disk: 'ssd'}, {[zoneLabel]: random.pick('abc')}])),
		affinity: {
			nodeAffinity: {
				[required]: random.maybe(oddness, () => ({nodeSelectorTerms: terms()})),
				[preferred]: random.maybe(0.2, () =>
					terms().map((preference) => ({preference, weight: random.between(1, 100)})),
				),
			},
			podAffinity: podAffinity(random, oddness * 0.7),
			podAntiAffinity: podAffinity(random, oddness * 0.7),
		},
		topologySpreadConstraints: random.maybe(oddness * 1.5, () => spreadConstraints(random)),
		volumes: random.maybe(0.3, () => random.several(1, 2, (index) => ({name: `v${index}`, ...volume(random, claims)}))),
	};
}

/** `oddness` is about how likely each kind of rule is; `size` multiplies the requests. */
export function randomPod(random, name, style) {
	const ruled = rules(random, style);
	const hasClaim = ruled.volumes?.some((each) => each.persistentVolumeClaim);
	return pod(name, {
		// All the claims are in one namespace.
		namespace: hasClaim ? 'default' : random.pick(namespaces),
		labels: {
			app: random.pick(apps),
			tier: random.maybe(0.4, () => 'front'),
			version: random.maybe(0.7, () => random.pick(['v1', 'v2'])),
		},
		// The test writes each status itself, and a deleted pod stays terminating.
		annotations: {'kubelet.test/state': 'pending', 'kubelet.test/stop-delay': '3600000'},
		terminationGracePeriodSeconds: 3600,
		automountServiceAccountToken: false,
		priorityClassName: random.maybe(0.6, () => random.pick(style.classes)),
		...sizing(random, style),
		...ruled,
	});
}
