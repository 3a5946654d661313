import type {Container, PodSpec, Port, ResourceNeeds, Volume} from '../objects.ts';
import {convertOnce, inOrder, intern} from '../../base/intern.ts';
import {keep, prune, type Shape} from './prune.ts';
import {affinityShape, canonicalQuantities, selectorShape, sortedLabels} from './shapes.ts';

const volumeSources = {
	persistentVolumeClaim: keep('claimName'),
	emptyDir: keep('medium'),
	ephemeral: {},
	hostPath: {},
	gcePersistentDisk: keep('pdName', 'readOnly'),
	awsElasticBlockStore: keep('volumeID'),
	iscsi: keep('iqn', 'readOnly'),
	rbd: keep('image', 'pool', 'readOnly'),
};
const volumeShape = {name: true, ...volumeSources} as const;

// Each pod has a token volume of its own name, which would keep replicas from sharing a spec.
function placementVolumes(volumes: readonly Volume[]) {
	const kept = volumes.filter((volume) => Object.keys(volume).some((source) => source in volumeSources));
	return kept.length > 0 ? kept.map((volume) => prune<Volume>(volume, volumeShape)) : undefined;
}

type RawPort = Port & {readonly containerPort?: number};

const needs = keep('requests', 'limits');
const container = {
	...keep('name', 'image', 'restartPolicy'),
	resources: needs,
	ports: keep('containerPort', 'hostPort', 'hostIP', 'protocol'),
};

const podSpecShape = {
	containers: container,
	initContainers: container,
	resources: needs,
	nodeSelector: sortedLabels,
	affinity: affinityShape,
	topologySpreadConstraints: {
		...keep('maxSkew', 'topologyKey', 'whenUnsatisfiable', 'minDomains'),
		...keep('nodeAffinityPolicy', 'nodeTaintsPolicy', 'matchLabelKeys'),
		labelSelector: selectorShape,
	},
	tolerations: keep('key', 'operator', 'value', 'effect', 'tolerationSeconds'),
	volumes: placementVolumes,
	schedulingGates: keep('name'),
	resourceClaims: keep('name'),
	...keep('overhead', 'runtimeClassName', 'hostNetwork', 'priority', 'priorityClassName', 'preemptionPolicy'),
	...keep('schedulerName', 'restartPolicy', 'terminationGracePeriodSeconds'),
} satisfies Shape;

const templateSpecShape = {...podSpecShape, nodeName: true} as const;
const canonicalNeeds = {requests: canonicalQuantities, limits: canonicalQuantities};

function readNeeds(needs: ResourceNeeds | undefined) {
	const read = prune<ResourceNeeds>(needs, canonicalNeeds);
	return Object.keys({...read.requests, ...read.limits}).length > 0 ? read : undefined;
}

function readContainer(
	{name, image, restartPolicy, resources, ports = []}: Container,
	isHostNetwork = false,
): Container {
	const hostPorts = ports
		.map(({containerPort, hostPort = 0, protocol = 'TCP', ...address}: RawPort) => ({
			hostPort: hostPort === 0 && isHostNetwork ? containerPort : hostPort,
			...address,
			protocol,
		}))
		.filter((port) => port.hostPort);
	return {
		name,
		image,
		restartPolicy,
		resources: readNeeds(resources),
		ports: hostPorts.length > 0 ? hostPorts : undefined,
	};
}

const specDefaults = {schedulerName: 'default-scheduler', restartPolicy: 'Always', terminationGracePeriodSeconds: 30};

const normalize = convertOnce((pruned: Partial<PodSpec>): PodSpec => {
	const {containers = [], initContainers, resources, overhead, ...rest} = pruned;
	const spec = JSON.stringify({
		...specDefaults,
		...rest,
		containers: containers.map((container) => readContainer(container, pruned.hostNetwork)),
		initContainers: initContainers?.map((container) => readContainer(container, pruned.hostNetwork)),
		resources: readNeeds(resources),
		overhead: overhead && canonicalQuantities(overhead),
	});
	return intern(JSON.parse(spec) as PodSpec);
}, 'spec');

const normalizeInOrder = inOrder(normalize);

/** The interned, placement-only form of a pod's spec. */
export const readPodSpec = (spec: unknown): PodSpec => normalizeInOrder(prune(spec, podSpecShape));

/** The same for a template's, which keeps `nodeName`. */
export const readTemplateSpec = (spec: unknown): PodSpec => normalize(prune(spec, templateSpecShape));
