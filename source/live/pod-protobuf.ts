/* eslint-disable @typescript-eslint/naming-convention -- The names are those of Kubernetes. */
// Field numbers are those of generated.proto in k8s.io/api/core/v1 and k8s.io/apimachinery/pkg/apis/meta/v1.
import {flag, inline, list, map, message, number, one, setNumber, shared, uniqueText, wrapped} from './protobuf.ts';

const time = wrapped((reader) => new Date(reader.readVarint(true) * 1000).toISOString().replace('.000', ''));
const quantity = wrapped(uniqueText);

const owner = message({kind: 1, name: 3, uid: 4, apiVersion: 5, controller: one(6, flag)});

const metadata = message({
	name: one(1, uniqueText),
	namespace: 3,
	uid: one(5, uniqueText),
	resourceVersion: one(6, uniqueText),
	generation: one(7, number),
	creationTimestamp: one(8, time),
	deletionTimestamp: one(9, time),
	labels: map(11),
	annotations: map(12),
	ownerReferences: list(13, shared(owner)),
	finalizers: list(14),
});

const requirement = message({key: 1, operator: 2, values: list(3)});
const selector = message({matchLabels: map(1), matchExpressions: list(2, requirement)});
const nodeTerm = message({matchExpressions: list(1, requirement), matchFields: list(2, requirement)});
const weighted = (name: string, term: typeof selector) => message({weight: one(1, number), [name]: one(2, term)});

const nodeAffinity = message({
	requiredDuringSchedulingIgnoredDuringExecution: one(1, message({nodeSelectorTerms: list(1, nodeTerm)})),
	preferredDuringSchedulingIgnoredDuringExecution: list(2, weighted('preference', nodeTerm)),
});

const podTerm = message({
	labelSelector: one(1, selector),
	namespaces: list(2),
	topologyKey: 3,
	namespaceSelector: one(4, selector),
	matchLabelKeys: list(5),
	mismatchLabelKeys: list(6),
});

const podAffinity = message({
	requiredDuringSchedulingIgnoredDuringExecution: list(1, podTerm),
	preferredDuringSchedulingIgnoredDuringExecution: list(2, weighted('podAffinityTerm', podTerm)),
});

const affinity = message({
	nodeAffinity: one(1, nodeAffinity),
	podAffinity: one(2, podAffinity),
	podAntiAffinity: one(3, podAffinity),
});

const spreadConstraint = message({
	maxSkew: one(1, number),
	topologyKey: 2,
	whenUnsatisfiable: 3,
	labelSelector: one(4, selector),
	minDomains: one(5, setNumber),
	nodeAffinityPolicy: 6,
	nodeTaintsPolicy: 7,
	matchLabelKeys: list(8),
});

const toleration = message({key: 1, operator: 2, value: 3, effect: 4, tolerationSeconds: one(5, setNumber)});

const volumeSource = message({
	hostPath: one(1, message({})),
	emptyDir: one(2, message({medium: 1})),
	gcePersistentDisk: one(3, message({pdName: 1, readOnly: one(4, flag)})),
	awsElasticBlockStore: one(4, message({volumeID: 1})),
	iscsi: one(8, message({iqn: 2, readOnly: one(6, flag)})),
	persistentVolumeClaim: one(10, message({claimName: 1})),
	rbd: one(11, message({image: 2, pool: 4, readOnly: one(8, flag)})),
	ephemeral: one(29, message({})),
});

const resources = shared(message({limits: map(1, quantity), requests: map(2, quantity)}));
const port = shared(message({hostPort: one(2, number), containerPort: one(3, number), protocol: 4, hostIP: 5}));
const named = message({name: 1});

const container = message({name: 1, image: 2, ports: list(6, port), resources: one(8, resources), restartPolicy: 24});

const spec = message({
	volumes: list(1, message({name: one(1, uniqueText), [inline]: one(2, volumeSource)})),
	containers: list(2, container),
	restartPolicy: 3,
	terminationGracePeriodSeconds: one(4, setNumber),
	nodeSelector: map(7),
	nodeName: 10,
	hostNetwork: one(11, flag),
	affinity: one(18, shared(affinity)),
	schedulerName: 19,
	initContainers: list(20, container),
	tolerations: list(22, shared(toleration)),
	priorityClassName: 24,
	priority: one(25, setNumber),
	runtimeClassName: 29,
	preemptionPolicy: 31,
	overhead: map(32, quantity),
	topologySpreadConstraints: list(33, shared(spreadConstraint)),
	schedulingGates: list(38, named),
	resourceClaims: list(39, named),
	resources: one(40, resources),
});

const condition = message({type: 1, status: 2, lastTransitionTime: one(4, time), reason: 5, message: 6});

const containerState = message({waiting: one(1, message({reason: 1})), terminated: one(3, message({reason: 3}))});

const containerStatus = message({
	name: 1,
	state: one(2, containerState),
	lastState: one(3, containerState),
	restartCount: one(5, setNumber),
	allocatedResources: map(10, quantity),
	resources: one(11, resources),
});

const status = message({
	phase: 1,
	conditions: list(2, shared(condition)),
	startTime: one(7, time),
	containerStatuses: list(8, containerStatus),
	initContainerStatuses: list(10, containerStatus),
	nominatedNodeName: 11,
});

/** Every field that the model reads of a pod, and no other. A test holds the two together. */
export const podMessage = message({metadata: one(1, metadata), spec: one(2, spec), status: one(3, status)});

export const listMetadataMessage = message({resourceVersion: 2, continue: 3, remainingItemCount: one(4, number)});

export const statusMessage = message({message: 3});
