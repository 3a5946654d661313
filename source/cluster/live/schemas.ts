// Field numbers are those of generated.proto in k8s.io/api/core/v1 and k8s.io/apimachinery/pkg/apis/meta/v1.
import {flag, inline, list, map, message, number, one, setNumber, shared, uniqueText, wrapped} from './protobuf.ts';

const time = wrapped((reader) => new Date(reader.readVarint(true) * 1000).toISOString().replace('.000', ''));
const quantity = wrapped(uniqueText);

const owner = message({
	1: one('kind'),
	3: one('name'),
	4: one('uid'),
	5: one('apiVersion'),
	6: one('controller', flag),
});

const metadata = message({
	1: one('name', uniqueText),
	3: one('namespace'),
	5: one('uid', uniqueText),
	6: one('resourceVersion', uniqueText),
	7: one('generation', number),
	8: one('creationTimestamp', time),
	9: one('deletionTimestamp', time),
	11: map('labels'),
	12: map('annotations'),
	13: list('ownerReferences', shared(owner)),
	14: list('finalizers'),
});

const requirement = message({1: one('key'), 2: one('operator'), 3: list('values')});
const selector = message({1: map('matchLabels'), 2: list('matchExpressions', requirement)});
const nodeTerm = message({1: list('matchExpressions', requirement), 2: list('matchFields', requirement)});

const nodeAffinity = message({
	1: one('requiredDuringSchedulingIgnoredDuringExecution', message({1: list('nodeSelectorTerms', nodeTerm)})),
	2: list(
		'preferredDuringSchedulingIgnoredDuringExecution',
		message({1: one('weight', number), 2: one('preference', nodeTerm)}),
	),
});

const podTerm = message({
	1: one('labelSelector', selector),
	2: list('namespaces'),
	3: one('topologyKey'),
	4: one('namespaceSelector', selector),
	5: list('matchLabelKeys'),
	6: list('mismatchLabelKeys'),
});

const podAffinity = message({
	1: list('requiredDuringSchedulingIgnoredDuringExecution', podTerm),
	2: list(
		'preferredDuringSchedulingIgnoredDuringExecution',
		message({1: one('weight', number), 2: one('podAffinityTerm', podTerm)}),
	),
});

const affinity = message({
	1: one('nodeAffinity', nodeAffinity),
	2: one('podAffinity', podAffinity),
	3: one('podAntiAffinity', podAffinity),
});

const spreadConstraint = message({
	1: one('maxSkew', number),
	2: one('topologyKey'),
	3: one('whenUnsatisfiable'),
	4: one('labelSelector', selector),
	5: one('minDomains', setNumber),
	6: one('nodeAffinityPolicy'),
	7: one('nodeTaintsPolicy'),
	8: list('matchLabelKeys'),
});

const toleration = message({
	1: one('key'),
	2: one('operator'),
	3: one('value'),
	4: one('effect'),
	5: one('tolerationSeconds', setNumber),
});

const volumeSource = message({
	1: one('hostPath', message({})),
	2: one('emptyDir', message({1: one('medium')})),
	3: one('gcePersistentDisk', message({1: one('pdName'), 4: one('readOnly', flag)})),
	4: one('awsElasticBlockStore', message({1: one('volumeID')})),
	8: one('iscsi', message({2: one('iqn'), 6: one('readOnly', flag)})),
	10: one('persistentVolumeClaim', message({1: one('claimName')})),
	11: one('rbd', message({2: one('image'), 4: one('pool'), 8: one('readOnly', flag)})),
	29: one('ephemeral', message({})),
});

const resources = shared(message({1: map('limits', quantity), 2: map('requests', quantity)}));
const port = message({
	2: one('hostPort', number),
	3: one('containerPort', number),
	4: one('protocol'),
	5: one('hostIP'),
});
const named = message({1: one('name')});

const container = message({
	1: one('name'),
	2: one('image'),
	6: list('ports', shared(port)),
	8: one('resources', resources),
	24: one('restartPolicy'),
});

const spec = message({
	1: list('volumes', message({1: one('name', uniqueText), 2: inline(volumeSource)})),
	2: list('containers', container),
	3: one('restartPolicy'),
	4: one('terminationGracePeriodSeconds', setNumber),
	7: map('nodeSelector'),
	10: one('nodeName'),
	11: one('hostNetwork', flag),
	18: one('affinity', shared(affinity)),
	19: one('schedulerName'),
	20: list('initContainers', container),
	22: list('tolerations', shared(toleration)),
	24: one('priorityClassName'),
	25: one('priority', setNumber),
	29: one('runtimeClassName'),
	31: one('preemptionPolicy'),
	32: map('overhead', quantity),
	33: list('topologySpreadConstraints', shared(spreadConstraint)),
	38: list('schedulingGates', named),
	39: list('resourceClaims', named),
	40: one('resources', resources),
});

const condition = message({
	1: one('type'),
	2: one('status'),
	4: one('lastTransitionTime', time),
	5: one('reason'),
	6: one('message'),
});

const containerState = message({
	1: one('waiting', message({1: one('reason')})),
	3: one('terminated', message({3: one('reason')})),
});

const containerStatus = message({
	1: one('name'),
	2: one('state', containerState),
	3: one('lastState', containerState),
	5: one('restartCount', setNumber),
	10: map('allocatedResources', quantity),
	11: one('resources', resources),
});

const status = message({
	1: one('phase'),
	2: list('conditions', shared(condition)),
	7: one('startTime', time),
	8: list('containerStatuses', containerStatus),
	10: list('initContainerStatuses', containerStatus),
	11: one('nominatedNodeName'),
});

/** Every field that the model reads of a pod, and no other. A test holds the two together. */
export const podMessage = message({1: one('metadata', metadata), 2: one('spec', spec), 3: one('status', status)});

export const listMetadataMessage = message({
	2: one('resourceVersion'),
	3: one('continue'),
	4: one('remainingItemCount', number),
});

export const statusMessage = message({3: one('message')});
