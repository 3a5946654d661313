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

/** A flag that is only sent when it is set, so that false means false. */
const setFlag: typeof flag = (reader) => reader.readVarint() > 0;

const named = message({name: 1});
const opaque = message({});
const reference = (optionalTag: number) => message({[inline]: one(1, named), optional: one(optionalTag, flag)});
const projection = message({secret: one(1, reference(4)), configMap: one(3, reference(4))});

/** Of these it only matters that Pod Security's restricted level forbids them. */
const otherSources = Object.entries({
	gitRepo: 5,
	nfs: 7,
	glusterfs: 9,
	cinder: 13,
	cephfs: 14,
	flocker: 15,
	fc: 17,
	vsphereVolume: 20,
	quobyte: 21,
	azureDisk: 22,
	photonPersistentDisk: 23,
	portworxVolume: 24,
	scaleIO: 25,
	storageos: 27,
}).map(([name, tag]) => [name, one(tag, opaque)] as const);

/** An empty name asks for no class, and none for the default one. */
const setText: typeof flag = (reader) => uniqueText(reader) ?? '';
const claimTemplate = message({spec: one(2, message({accessModes: list(1), storageClassName: one(5, setText)}))});

const volumeSource = message({
	...Object.fromEntries(otherSources),
	secret: one(6, message({secretName: 1, optional: one(4, flag)})),
	configMap: one(19, reference(4)),
	projected: one(26, shared(message({sources: list(1, projection)}))),
	hostPath: one(1, message({path: 1, type: 2})),
	emptyDir: one(2, message({medium: 1})),
	gcePersistentDisk: one(3, message({pdName: 1, readOnly: one(4, flag)})),
	awsElasticBlockStore: one(4, message({volumeID: 1})),
	iscsi: one(8, message({iqn: 2, readOnly: one(6, flag)})),
	persistentVolumeClaim: one(10, message({claimName: 1})),
	rbd: one(11, message({image: 2, pool: 4, readOnly: one(8, flag)})),
	flexVolume: one(12, message({secretRef: one(3, named)})),
	azureFile: one(18, message({secretName: 1})),
	csi: one(28, message({driver: 1, nodePublishSecretRef: one(5, named)})),
	ephemeral: one(29, message({volumeClaimTemplate: one(1, claimTemplate)})),
});

const resources = shared(message({limits: map(1, quantity), requests: map(2, quantity)}));
const port = shared(message({hostPort: one(2, number), containerPort: one(3, number), protocol: 4, hostIP: 5}));

const handler = {httpGet: one(2, message({host: 3})), tcpSocket: one(3, message({host: 2}))};
const probe = shared(message({[inline]: one(1, message(handler)), initialDelaySeconds: one(2, number)}));
const hook = message({
	...handler,
	exec: one(1, message({command: list(1)})),
	sleep: one(4, message({seconds: one(1, number)})),
});

const seLinuxOptions = message({user: 1, role: 2, type: 3});
const windowsOptions = message({hostProcess: one(4, flag)});
const profile = message({type: 1});

const containerSecurity = message({
	capabilities: one(1, message({add: list(1), drop: list(2)})),
	privileged: one(2, flag),
	seLinuxOptions: one(3, seLinuxOptions),
	runAsUser: one(4, setNumber),
	runAsNonRoot: one(5, setFlag),
	allowPrivilegeEscalation: one(7, setFlag),
	procMount: 9,
	windowsOptions: one(10, windowsOptions),
	seccompProfile: one(11, profile),
	appArmorProfile: one(12, profile),
});

const podSecurity = message({
	seLinuxOptions: one(1, seLinuxOptions),
	runAsUser: one(2, setNumber),
	runAsNonRoot: one(3, setFlag),
	sysctls: list(7, named),
	windowsOptions: one(8, windowsOptions),
	seccompProfile: one(10, profile),
	appArmorProfile: one(11, profile),
});

const valueFrom = shared(message({configMapKeyRef: one(3, reference(3)), secretKeyRef: one(4, reference(3))}));

const container = message({
	name: 1,
	image: 2,
	ports: list(6, port),
	env: list(7, message({valueFrom: one(3, valueFrom)})),
	resources: one(8, resources),
	volumeMounts: list(9, shared(message({name: one(1, uniqueText), readOnly: one(2, flag)}))),
	livenessProbe: one(10, probe),
	readinessProbe: one(11, probe),
	lifecycle: one(12, shared(message({postStart: one(1, hook), preStop: one(2, hook)}))),
	securityContext: one(15, shared(containerSecurity)),
	envFrom: list(19, shared(message({configMapRef: one(2, reference(2)), secretRef: one(3, reference(2))}))),
	startupProbe: one(22, probe),
	restartPolicy: 24,
});

const spec = message({
	volumes: list(1, message({name: one(1, uniqueText), [inline]: one(2, volumeSource)})),
	containers: list(2, container),
	restartPolicy: 3,
	terminationGracePeriodSeconds: one(4, setNumber),
	nodeSelector: map(7),
	serviceAccountName: 8,
	nodeName: 10,
	hostNetwork: one(11, flag),
	hostPID: one(12, flag),
	hostIPC: one(13, flag),
	securityContext: one(14, shared(podSecurity)),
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
	os: one(36, named),
	hostUsers: one(37, setFlag),
	schedulingGates: list(38, named),
	resourceClaims: list(39, named),
	resources: one(40, resources),
	workloadRef: one(42, named),
	schedulingGroup: one(43, message({podGroupName: 1})),
});

const condition = message({type: 1, status: 2, lastTransitionTime: one(4, time), reason: 5, message: 6});

const containerState = message({
	waiting: one(1, message({reason: 1, message: 2})),
	terminated: one(
		3,
		message({exitCode: one(1, setNumber), reason: 3, startedAt: one(5, time), finishedAt: one(6, time)}),
	),
});

const containerStatus = message({
	name: 1,
	state: one(2, containerState),
	lastState: one(3, containerState),
	ready: one(4, setFlag),
	restartCount: one(5, setNumber),
	allocatedResources: map(10, quantity),
	resources: one(11, resources),
});

const status = message({
	phase: 1,
	conditions: list(2, shared(condition)),
	message: 3,
	reason: 4,
	startTime: one(7, time),
	containerStatuses: list(8, containerStatus),
	initContainerStatuses: list(10, containerStatus),
	nominatedNodeName: 11,
});

/** Every field that the model reads of a pod, and no other. A test holds the two together. */
export const podMessage = message({metadata: one(1, metadata), spec: one(2, spec), status: one(3, status)});

export const listMetadataMessage = message({resourceVersion: 2, continue: 3, remainingItemCount: one(4, number)});

export const statusMessage = message({message: 3});
