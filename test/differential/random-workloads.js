// Small clusters of ordinary workloads, and disruptions to try on them.
import {
	antiAffinity,
	budget,
	daemonSet,
	deployment,
	hostLabel,
	pod,
	priorityClass,
	spread,
	statefulSet,
	taint,
	zoneLabel,
} from '../support/manifests.js';

export const drillTaint = taint('drill=now:NoExecute');
export const priorityClasses = [priorityClass('low', -10), priorityClass('middle', 100), priorityClass('urgent', 1000)];

const tolerant = {tolerations: [{key: drillTaint.key, operator: 'Exists'}]};

function placementRule(random, name) {
	const [constraint] = spread(name, random.pick([zoneLabel, hostLabel])).topologySpreadConstraints;
	const companion = {topologyKey: zoneLabel, labelSelector: {matchLabels: {app: 'app-0'}}};
	return random.pick([
		{topologySpreadConstraints: [constraint]},
		{topologySpreadConstraints: [{...constraint, maxSkew: 2}]},
		{topologySpreadConstraints: [{...constraint, nodeTaintsPolicy: 'Honor'}]},
		spread(name, zoneLabel, 'ScheduleAnyway'),
		antiAffinity(name),
		antiAffinity(name),
		antiAffinity(name, zoneLabel),
		{affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [companion]}}},
		{nodeSelector: {[zoneLabel]: random.pick('ab')}},
		tolerant,
	]);
}

function budgetsFor(random, name, replicas) {
	const limit = random.pick([
		{maxUnavailable: 1},
		{maxUnavailable: 1},
		{maxUnavailable: 1},
		{maxUnavailable: '34%'},
		{minAvailable: 1},
		{minAvailable: '50%'},
		{minAvailable: replicas - 1},
		random.pick([{minAvailable: replicas}, {maxUnavailable: 0}, {minAvailable: '80%'}]),
	]);
	const unhealthyPodEvictionPolicy = random.maybe(0.25, () => 'AlwaysAllow');
	const overlapping = random.chance(0.04) ? [budget(`${name}-too`, {app: name, minAvailable: 1})] : [];
	return random.chance(0.65) ? [budget(name, {...limit, unhealthyPodEvictionPolicy}), ...overlapping] : [];
}

const claimSpec = {accessModes: ['ReadWriteOnce'], storageClassName: '', resources: {requests: {storage: '1Gi'}}};

function pinnedVolume(random, name, nodes) {
	const home = random.pick(nodes);
	const [key, value] = random.chance(0.7) ? [zoneLabel, home.zone] : [hostLabel, home.name];
	const spec = {
		accessModes: claimSpec.accessModes,
		capacity: claimSpec.resources.requests,
		csi: {driver: 'disk.example.com', volumeHandle: name},
		nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key, operator: 'In', values: [value]}]}]}},
	};
	return [
		{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name}, spec},
		{apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: {name}, spec: {...claimSpec, volumeName: name}},
	];
}

export function stateful(random, name, options, nodes) {
	const podManagementPolicy = random.pick(['OrderedReady', 'Parallel']);
	if (random.chance(0.5)) {
		return [statefulSet(name, {...options, spec: {podManagementPolicy}})];
	}

	const volumeClaimTemplates = [{metadata: {name: 'data'}, spec: claimSpec}];
	return [
		...Array.from({length: options.replicas}, (_, index) =>
			pinnedVolume(random, `data-${name}-${index}`, nodes),
		).flat(),
		statefulSet(name, {...options, spec: {podManagementPolicy, volumeClaimTemplates}}),
	];
}

function app(random, name, {nodes, cpu}) {
	const replicas = random.pick([1, 2, 2, 3, 3, 3, 4, 4, 5, 6]);
	const options = {
		replicas,
		cpu: `${random.pick(cpu)}m`,
		priorityClassName: random.maybe(0.3, () => random.pick(['low', 'middle'])),
		// Without restarts, a pod that is unready a second after it began could not be told from one that is starting.
		labels: random.maybe(0.08, () => ({'kubelet.test/state': 'unready', 'kubelet.test/restarts': '3'})),
		...random.maybe(0.5, () => placementRule(random, name)),
	};
	const workload = random.chance(0.25) ? stateful(random, name, options, nodes) : [deployment(name, options)];
	return [...workload, ...budgetsFor(random, name, replicas)];
}

/** Nodes, and the objects to put on them. About two clusters in five are short of room. */
export function randomWorkloads(random) {
	const nodes = random.several(3, 6, (index) => ({
		name: `node-${index}`,
		zone: 'abc'[index % 3],
		cpu: random.pick([2, 2, 3, 4]),
	}));
	const cpu = random.chance(0.4) ? [500, 700, 1000] : [100, 200, 300];
	const agent = daemonSet('agent', {cpu: '100m', ...random.maybe(0.6, () => tolerant)});
	const objects = [
		...(random.chance(0.4) ? [agent] : []),
		...random.several(2, 4, (index) => app(random, `app-${index}`, {nodes, cpu})).flat(),
		...(random.chance(0.2) ? [pod('bare', {cpu: '200m'})] : []),
	];
	return {nodes, objects};
}

/** A drain, a NoExecute taint, or pods urgent and large enough to preempt. `busy` names the nodes that have pods. */
export function randomDisruption(random, nodes, busy) {
	const target = random.pick(busy);
	const kind = random.pick(['drain', 'drain', 'drain', 'taint', 'preemption']);
	if (kind === 'drain') {
		const names = new Set([target, ...(random.chance(0.15) ? [random.pick(busy)] : [])]);
		const options = {ignoreDaemonsets: true, force: random.chance(0.8)};
		return {kind, action: {type: 'drain', nodes: [...names], options}};
	}

	if (kind === 'taint') {
		return {kind, action: {type: 'taint', nodes: [target], edit: {add: drillTaint}}};
	}

	const intruder = deployment('intruder', {
		replicas: random.pick([1, 1, 2]),
		cpu: `${nodes.find(({name}) => name === target).cpu * 1000 - random.pick([100, 100, 400])}m`,
		priorityClassName: 'urgent',
		nodeSelector: random.maybe(0.7, () => ({[hostLabel]: target})),
	});
	return {kind, action: {type: 'apply', objects: [intruder]}};
}
