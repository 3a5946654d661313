import {message} from '../../base/message.ts';
import {prune} from '../read/prune.ts';
import {labels, nodeSelector, nodeTerm, preemptionPolicy, selector, taintEffects} from './common.ts';
import {
	allUnread,
	converted,
	each,
	fieldOf,
	needed,
	required,
	unread,
	type Declaration,
	type ValueOf,
} from './declare.ts';
import {
	claimWishes,
	containerDetails,
	ephemeralDetails,
	hostPathDetails,
	podDetails,
	volumeDetails,
} from './pod-details.ts';
import {between, boolean, count, FieldError, integer, map, oneOf, quantity, text, verbatim} from './rules.ts';

export const affinityTerm = {
	...each(selector, 'labelSelector', 'namespaceSelector'),
	topologyKey: required(text),
	...each([text], 'namespaces', 'matchLabelKeys', 'mismatchLabelKeys'),
};

const weight = required(between(1, 100));

export const podAffinity = {
	requiredDuringSchedulingIgnoredDuringExecution: [affinityTerm],
	preferredDuringSchedulingIgnoredDuringExecution: [{weight, podAffinityTerm: required(affinityTerm)}],
};

export const nodeAffinity = {
	requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
	preferredDuringSchedulingIgnoredDuringExecution: [{weight, preference: required(nodeTerm)}],
};

/** Indented one level too far or too little, these would be left out without a word. */
export const misplaced = each(
	unread(() => {
		throw new FieldError(message('field-misplaced'));
	}),
	'affinity',
	'nodeSelector',
	'tolerations',
	'topologySpreadConstraints',
	'priorityClassName',
);

/** Kept as they are written: `readPodSpec` works them out once for all replicas. */
export const resources = each(map(quantity), 'requests', 'limits');

/** Never read here, but a manifest may go on to a server, which wants each field in its own type. */
function passedOn(declaration: Declaration) {
	const {rule} = fieldOf(declaration);
	return unread((value, isWritten) => (isWritten ? rule(value, isWritten) : value));
}

export const container = {
	name: required(text),
	...each(text, 'image', 'restartPolicy'),
	resources,
	ports: [{...each(count, 'containerPort', 'hostPort'), ...each(text, 'hostIP', 'protocol')}],
	...each(passedOn([verbatim]), 'command', 'args'),
	...allUnread(containerDetails),
	...misplaced,
};

/** Those that hold data or tie a pod to a node. */
const volumeSources = {
	persistentVolumeClaim: {claimName: required(text), readOnly: unread(boolean)},
	emptyDir: {medium: text},
	ephemeral: allUnread(ephemeralDetails),
	hostPath: allUnread(hostPathDetails),
	gcePersistentDisk: {pdName: required(text), readOnly: boolean},
	awsElasticBlockStore: {...each(required(text), 'volumeID'), readOnly: unread(boolean)},
	iscsi: {iqn: required(text), readOnly: boolean},
	rbd: {image: required(text), pool: text, readOnly: boolean},
};

export const volume = fieldOf({
	name: required(text),
	...volumeSources,
	...allUnread(volumeDetails),
});

// Each pod has a token volume of its own name, which would keep replicas from sharing a spec.
const volumes = converted([volume], (all: ReadonlyArray<ValueOf<typeof volume>>) => {
	const kept = all.filter((given) => Object.keys(given).some((source) => source in volumeSources));
	return prune<typeof all | undefined>(kept, volume.shape);
});

export const spreadConstraint = {
	maxSkew: required(between(1, 2 ** 31 - 1)),
	topologyKey: required(text),
	whenUnsatisfiable: required(oneOf('DoNotSchedule', 'ScheduleAnyway')),
	minDomains: between(1, 2 ** 31 - 1),
	...each(oneOf('Honor', 'Ignore'), 'nodeAffinityPolicy', 'nodeTaintsPolicy'),
	matchLabelKeys: [text],
	labelSelector: selector,
};

export const toleration = {
	key: text,
	operator: oneOf('Equal', 'Exists', 'Gt', 'Lt'),
	value: text,
	effect: oneOf(...taintEffects),
	tolerationSeconds: integer,
};

/** What `read/derived.ts` works out, and snapshots hold in place of the details. */
export const derived = {
	/** The longest that a preStop hook says it sleeps. */
	preStopSeconds: count,
	hasPreStop: boolean,
	/** The soonest after its start that the probes' initial delays let it be ready. */
	readinessDelaySeconds: integer,
	/** Those that it cannot start without. */
	configReferences: [{kind: required(oneOf<'ConfigMap' | 'Secret'>('ConfigMap', 'Secret')), name: required(text)}],
	/** The paths on its node where it may keep data. */
	hostData: [text],
	/** Those of its inline volumes. */
	csiDrivers: [text],
	/** What each of its ephemeral volumes claims. */
	ephemeralClaims: [{name: required(text), ...claimWishes}],
	/** The only one that it runs on, if it says. */
	operatingSystem: text,
	/** The Pod Security checks that it fails. */
	securityViolations: [text],
	/** The Workload or PodGroup with whose other pods it is scheduled. */
	podGroup: text,
	/** Unless it is `default`, which the control plane restores. */
	serviceAccountName: text,
};

/** `live/pod-protobuf.ts` has to decode each field that is read. */
export const podSpec = {
	containers: needed([container]),
	initContainers: [container],
	resources,
	nodeSelector: labels,
	affinity: {nodeAffinity, ...each(podAffinity, 'podAffinity', 'podAntiAffinity')},
	topologySpreadConstraints: [spreadConstraint],
	tolerations: [toleration],
	volumes,
	...each([{name: required(text)}], 'schedulingGates', 'resourceClaims'),
	overhead: map(quantity),
	...each(boolean, 'hostNetwork', 'hostUsers'),
	preemptionPolicy,
	...each(text, 'runtimeClassName', 'priorityClassName', 'schedulerName', 'restartPolicy'),
	...each(integer, 'priority', 'terminationGracePeriodSeconds'),
	// Kept only in a template: a pod's own is `Pod.node`, so that replicas share one spec.
	nodeName: text,
	...allUnread({...podDetails, ...derived}),
};
