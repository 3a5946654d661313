// A small random cluster, written to a control plane whose scheduler and controllers are stopped.
import pMap from 'p-map';
import {budget, node, priorityClass, zoneLabel} from '../support/manifests.js';
import {apps, gpu, images, priorities, randomPod} from './random-pods.js';

const driver = 'disk.example.com';
const storage = {storage: '1Gi'};
const taints = [
	'dedicated=batch:NoSchedule',
	'dedicated=ml:NoSchedule',
	'dedicated=batch:NoExecute',
	'spot:PreferNoSchedule',
	'old:PreferNoSchedule',
];

function randomNode(random, name) {
	const unschedulable = random.maybe(0.1, () => true);
	const own = random.maybe(
		0.3,
		() => new Map(random.several(1, 2, () => random.pick(taints)).map((text) => [text.replace(/=\w+/v, ''), text])),
	);
	const built = node(name, {
		zone: random.maybe(0.9, () => random.pick('abc')),
		labels: {
			rack: random.maybe(0.7, () => random.pick(['r1', 'r2'])),
			disk: random.maybe(0.7, () => random.pick(['ssd', 'ssd', 'hdd'])),
			generation: random.maybe(0.8, () => String(random.between(1, 5))),
		},
		unschedulable,
		taints: [...(own?.values() ?? []), ...(unschedulable ? ['node.kubernetes.io/unschedulable:NoSchedule'] : [])],
		cpu: random.pick([2, 4, 4, 8, 16]),
		memory: random.pick(['4Gi', '8Gi', '16Gi']),
		pods: random.pick([4, 8, 110, 110]),
		resources: {'ephemeral-storage': '10Gi', [gpu]: random.maybe(0.4, () => '2')},
	});
	const held = [
		{names: [images[0]], sizeBytes: 90_000_000},
		{names: [images[1]], sizeBytes: 1_800_000_000},
		{names: [`${images[2]}:latest`], sizeBytes: 600_000_000},
	];
	return {...built, status: {...built.status, images: random.subset(held, 0.3)}};
}

function claim(name, {accessModes = ['ReadWriteOnce'], volumeName, phase = 'Bound', ...metadata}) {
	const annotations = volumeName && {'pv.kubernetes.io/bind-completed': 'yes'};
	const spec = {accessModes, volumeName, storageClassName: '', resources: {requests: storage}};
	return {
		apiVersion: 'v1',
		kind: 'PersistentVolumeClaim',
		metadata: {name, namespace: 'default', annotations, ...metadata},
		spec,
		status: {phase},
	};
}

function boundVolume(random, name, nodeNames) {
	const accessModes = [random.pick(['ReadWriteOnce', 'ReadWriteOnce', 'ReadWriteMany', 'ReadWriteOncePod'])];
	const demand = random.pick([
		{key: zoneLabel, operator: 'In', values: [random.pick('abc')]},
		{key: 'kubernetes.io/hostname', operator: 'In', values: [random.pick(nodeNames)]},
	]);
	const zoneKey = random.pick([zoneLabel, 'failure-domain.beta.kubernetes.io/zone']);
	const labels = random.maybe(0.25, () => ({[zoneKey]: random.pick(['a', 'b', 'a__c'])}));
	const spec = {
		accessModes,
		capacity: storage,
		csi: {driver, volumeHandle: name},
		nodeAffinity: random.maybe(0.35, () => ({required: {nodeSelectorTerms: [{matchExpressions: [demand]}]}})),
	};
	return [
		{apiVersion: 'v1', kind: 'PersistentVolume', metadata: {name, labels}, spec},
		claim(name, {accessModes, volumeName: name}),
	];
}

const csiNode = (name, count) => ({
	apiVersion: 'storage.k8s.io/v1',
	kind: 'CSINode',
	metadata: {name},
	spec: {drivers: [{name: driver, ...Object.fromEntries([['nodeID', name]]), allocatable: {count}}]},
});

const service = (app) => ({
	apiVersion: 'v1',
	kind: 'Service',
	metadata: {name: app, namespace: 'default'},
	spec: {selector: {app}, ports: [{port: 80}]},
});

/** A different second for each pod, so that no choice of victims hangs on the order of a map. */
export const runningSince = (index) => ({
	phase: 'Running',
	startTime: new Date(Date.UTC(2025, 0, 1) + ((index * 7919) % 10_007) * 1000).toISOString(),
});

function resident(random, index, style) {
	const built = randomPod(random, `resident-${index}`, {...style, size: 1, oddness: 0.1});
	const node = random.pick(style.nodeNames);
	if (random.chance(0.06)) {
		// A gate keeps the nominee from ever taking the place that it was promised.
		return {...built, spec: {...built.spec, schedulingGates: [{name: 'held'}]}, nomination: node};
	}

	const status = {...runningSince(index), ...random.maybe(0.06, () => ({phase: random.pick(['Succeeded', 'Failed'])}))};
	return {...built, spec: {...built.spec, nodeName: node}, status};
}

/** Residents bypass the scheduler, which would never have let two of them share a ReadWriteOncePod claim. */
function keepClaimsExclusive(residents, surroundings) {
	for (const {kind, metadata, spec} of surroundings) {
		if (kind === 'PersistentVolumeClaim' && spec.accessModes.includes('ReadWriteOncePod')) {
			const isMount = (volume) => volume.persistentVolumeClaim?.claimName === metadata.name;
			for (const other of residents.filter((each) => each.spec.volumes?.some((volume) => isMount(volume))).slice(1)) {
				other.spec.volumes = other.spec.volumes.filter((volume) => !isMount(volume));
			}
		}
	}
}

async function store(cluster, {nomination, ...object}) {
	await cluster.create(object);
	if (object.status && object.kind !== 'Node') {
		const {namespace, name} = object.metadata;
		await cluster.patch(object.kind, `${namespace}/${name}`, {status: object.status}, 'status');
	}
}

/** Fills an empty cluster. Resolves to the nominations still to be written, and a way to draw further pods. */
export async function fillRandomly(cluster, random) {
	const nodeNames = random.several(2, random.pick([3, 5, 8, 14]), (index) => `node-${index}`);
	const claims = random.several(4, 8, (index) => `data-${index}`);
	const classes = [...Object.keys(priorities), 'patient'];
	const style = {nodeNames, claims, classes};
	const surroundings = [
		...Object.entries(priorities).map(([name, value]) => priorityClass(name, value)),
		priorityClass('patient', 500, {preemptionPolicy: 'Never'}),
		...nodeNames.map((name) => randomNode(random, name)),
		...random.subset(nodeNames, 0.6).map((name) => csiNode(name, random.between(1, 2))),
		...claims.flatMap((name) => boundVolume(random, name, nodeNames)),
		claim('unbound', {phase: 'Pending'}),
		claim('lost', {volumeName: 'gone', phase: 'Lost'}),
		claim('leaving', {volumeName: claims[0], finalizers: ['example.com/hold']}),
		...random.subset(apps, 0.5).map((app) => service(app)),
		...random
			.subset(apps, 0.6)
			.map((app) => ({...budget(app, {minAvailable: 1}), status: {disruptionsAllowed: random.between(0, 1)}})),
	];
	const residents = random.several(nodeNames.length, nodeNames.length * 4, (index) => resident(random, index, style));
	keepClaimsExclusive(residents, surroundings);
	const leaving = random.subset(residents, 0.1).filter(({spec}) => spec.nodeName);

	await pMap(surroundings, (object) => store(cluster, object), {concurrency: 8});
	await cluster.remove('PersistentVolumeClaim', 'leaving');
	// The API server learns of a priority class a moment after storing it.
	for (const priorityClassName of classes) {
		const trial = {
			metadata: {name: 'trial'},
			spec: {priorityClassName, containers: [{name: 'main', image: images[0]}]},
		};
		await cluster.waitFor(() => cluster.request('POST', '/api/v1/namespaces/default/pods?dryRun=All', trial));
	}

	await pMap(residents, (object) => store(cluster, object), {concurrency: 8});
	await pMap(leaving, ({metadata}) => cluster.remove('Pod', `${metadata.namespace}/${metadata.name}`));

	const draw = (name) => {
		const broken = random.maybe(0.12, () => [random.pick(['unbound', 'lost', 'leaving', 'absent'])]);
		const own = {claims: broken ?? claims, size: random.pick([1, 1, 2, 4]), oddness: random.pick([0.1, 0.2, 0.35])};
		const built = randomPod(random, name, {...style, ...own});
		return {...built, spec: {...built.spec, schedulingGates: random.maybe(0.01, () => [{name: 'held'}])}};
	};

	return {draw, nominees: residents.filter(({nomination}) => nomination)};
}
