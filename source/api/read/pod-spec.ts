import type {Container, Labels, PodSpec, Port, ResourceNeeds} from '../objects.ts';
import {convertOnce, inOrder, intern} from '../../base/intern.ts';
import {fieldOf, unread} from '../fields/declare.ts';
import {podSpec} from '../fields/pod-spec.ts';
import {derive} from './derived.ts';
import {ifAny, prune, type Shape} from './prune.ts';
import {canonicalQuantities} from './shapes.ts';

const templateSpecShape = fieldOf(podSpec).shape;
const podSpecShape = fieldOf({...podSpec, nodeName: unread(podSpec.nodeName)}).shape;
const canonicalNeeds = {requests: canonicalQuantities, limits: canonicalQuantities};

function readNeeds(needs: ResourceNeeds | undefined) {
	const read = prune<ResourceNeeds>(needs, canonicalNeeds);
	return Object.keys({...read.requests, ...read.limits}).length > 0 ? read : undefined;
}

function readContainer({name, image, restartPolicy, resources, ports = []}: Container, isHostNetwork = false) {
	const hostPorts = ports
		.map(({containerPort, hostPort = 0, protocol = 'TCP', ...address}: Port & {containerPort?: number}) => ({
			hostPort: hostPort === 0 && isHostNetwork ? containerPort : hostPort,
			...address,
			protocol,
		}))
		.filter((port) => port.hostPort);
	return {name, image, restartPolicy, resources: readNeeds(resources), ports: ifAny(hostPorts)};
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

const slim = (spec: unknown, shape: Shape | undefined, annotations: Labels | undefined) =>
	Object.assign(prune<Partial<PodSpec>>(spec, shape), derive(spec ?? {}, annotations));

const normalizeInOrder = inOrder(normalize);

/** The interned, placement-only form of a pod's spec. Pod Security reads annotations too. */
export const readPodSpec = (spec: unknown, annotations?: Labels): PodSpec =>
	normalizeInOrder(slim(spec, podSpecShape, annotations));

/** The same for a template's, which keeps `nodeName`. */
export const readTemplateSpec = (spec: unknown, annotations?: Labels): PodSpec =>
	normalize(slim(spec, templateSpecShape, annotations));
