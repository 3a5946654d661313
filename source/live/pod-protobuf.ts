// Field numbers are those of generated.proto in k8s.io/api/core/v1 and k8s.io/apimachinery/pkg/apis/meta/v1.
import {flag, inline, list, map, message, number, one, setNumber, shared, uniqueText, wrapped} from './protobuf.ts';

const time = wrapped((reader) => new Date(reader.readVarint(true) * 1000).toISOString().replace('.000', ''));
const quantity = wrapped(uniqueText);

const owner = message([
	one(1, 'kind'),
	one(3, 'name'),
	one(4, 'uid'),
	one(5, 'apiVersion'),
	one(6, 'controller', flag),
]);

const metadata = message([
	one(1, 'name', uniqueText),
	one(3, 'namespace'),
	one(5, 'uid', uniqueText),
	one(6, 'resourceVersion', uniqueText),
	one(7, 'generation', number),
	one(8, 'creationTimestamp', time),
	one(9, 'deletionTimestamp', time),
	map(11, 'labels'),
	map(12, 'annotations'),
	list(13, 'ownerReferences', shared(owner)),
	list(14, 'finalizers'),
]);

const requirement = message([one(1, 'key'), one(2, 'operator'), list(3, 'values')]);
const selector = message([map(1, 'matchLabels'), list(2, 'matchExpressions', requirement)]);
const nodeTerm = message([list(1, 'matchExpressions', requirement), list(2, 'matchFields', requirement)]);

const nodeAffinity = message([
	one(1, 'requiredDuringSchedulingIgnoredDuringExecution', message([list(1, 'nodeSelectorTerms', nodeTerm)])),
	list(
		2,
		'preferredDuringSchedulingIgnoredDuringExecution',
		message([one(1, 'weight', number), one(2, 'preference', nodeTerm)]),
	),
]);

const podTerm = message([
	one(1, 'labelSelector', selector),
	list(2, 'namespaces'),
	one(3, 'topologyKey'),
	one(4, 'namespaceSelector', selector),
	list(5, 'matchLabelKeys'),
	list(6, 'mismatchLabelKeys'),
]);

const podAffinity = message([
	list(1, 'requiredDuringSchedulingIgnoredDuringExecution', podTerm),
	list(
		2,
		'preferredDuringSchedulingIgnoredDuringExecution',
		message([one(1, 'weight', number), one(2, 'podAffinityTerm', podTerm)]),
	),
]);

const affinity = message([
	one(1, 'nodeAffinity', nodeAffinity),
	one(2, 'podAffinity', podAffinity),
	one(3, 'podAntiAffinity', podAffinity),
]);

const spreadConstraint = message([
	one(1, 'maxSkew', number),
	one(2, 'topologyKey'),
	one(3, 'whenUnsatisfiable'),
	one(4, 'labelSelector', selector),
	one(5, 'minDomains', setNumber),
	one(6, 'nodeAffinityPolicy'),
	one(7, 'nodeTaintsPolicy'),
	list(8, 'matchLabelKeys'),
]);

const toleration = message([
	one(1, 'key'),
	one(2, 'operator'),
	one(3, 'value'),
	one(4, 'effect'),
	one(5, 'tolerationSeconds', setNumber),
]);

const volumeSource = message([
	one(1, 'hostPath', message([])),
	one(2, 'emptyDir', message([one(1, 'medium')])),
	one(3, 'gcePersistentDisk', message([one(1, 'pdName'), one(4, 'readOnly', flag)])),
	one(4, 'awsElasticBlockStore', message([one(1, 'volumeID')])),
	one(8, 'iscsi', message([one(2, 'iqn'), one(6, 'readOnly', flag)])),
	one(10, 'persistentVolumeClaim', message([one(1, 'claimName')])),
	one(11, 'rbd', message([one(2, 'image'), one(4, 'pool'), one(8, 'readOnly', flag)])),
	one(29, 'ephemeral', message([])),
]);

const resources = shared(message([map(1, 'limits', quantity), map(2, 'requests', quantity)]));
const port = message([
	one(2, 'hostPort', number),
	one(3, 'containerPort', number),
	one(4, 'protocol'),
	one(5, 'hostIP'),
]);
const named = message([one(1, 'name')]);

const container = message([
	one(1, 'name'),
	one(2, 'image'),
	list(6, 'ports', shared(port)),
	one(8, 'resources', resources),
	one(24, 'restartPolicy'),
]);

const spec = message([
	list(1, 'volumes', message([one(1, 'name', uniqueText), inline(2, volumeSource)])),
	list(2, 'containers', container),
	one(3, 'restartPolicy'),
	one(4, 'terminationGracePeriodSeconds', setNumber),
	map(7, 'nodeSelector'),
	one(10, 'nodeName'),
	one(11, 'hostNetwork', flag),
	one(18, 'affinity', shared(affinity)),
	one(19, 'schedulerName'),
	list(20, 'initContainers', container),
	list(22, 'tolerations', shared(toleration)),
	one(24, 'priorityClassName'),
	one(25, 'priority', setNumber),
	one(29, 'runtimeClassName'),
	one(31, 'preemptionPolicy'),
	map(32, 'overhead', quantity),
	list(33, 'topologySpreadConstraints', shared(spreadConstraint)),
	list(38, 'schedulingGates', named),
	list(39, 'resourceClaims', named),
	one(40, 'resources', resources),
]);

const condition = message([
	one(1, 'type'),
	one(2, 'status'),
	one(4, 'lastTransitionTime', time),
	one(5, 'reason'),
	one(6, 'message'),
]);

const containerState = message([
	one(1, 'waiting', message([one(1, 'reason')])),
	one(3, 'terminated', message([one(3, 'reason')])),
]);

const containerStatus = message([
	one(1, 'name'),
	one(2, 'state', containerState),
	one(3, 'lastState', containerState),
	one(5, 'restartCount', setNumber),
	map(10, 'allocatedResources', quantity),
	one(11, 'resources', resources),
]);

const status = message([
	one(1, 'phase'),
	list(2, 'conditions', shared(condition)),
	one(7, 'startTime', time),
	list(8, 'containerStatuses', containerStatus),
	list(10, 'initContainerStatuses', containerStatus),
	one(11, 'nominatedNodeName'),
]);

/** Every field that the model reads of a pod, and no other. A test holds the two together. */
export const podMessage = message([one(1, 'metadata', metadata), one(2, 'spec', spec), one(3, 'status', status)]);

export const listMetadataMessage = message([
	one(2, 'resourceVersion'),
	one(3, 'continue'),
	one(4, 'remainingItemCount', number),
]);

export const statusMessage = message([one(3, 'message')]);
