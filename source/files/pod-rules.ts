import {
	between,
	boolean,
	count,
	each,
	FieldError,
	fields,
	integer,
	list,
	map,
	needing,
	oneOf,
	quantity,
	text,
	time,
	verbatim,
	type Rule,
} from './rules.ts';

export const texts = list(text);
export const labels = map(text);
export const quantities = map(quantity);
export const effects = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
export const preemptionPolicy = oneOf('PreemptLowerPriority', 'Never');

export const metadata = fields({
	...each(text, 'name', 'generateName', 'namespace', 'uid', 'resourceVersion'),
	...each(time, 'creationTimestamp', 'deletionTimestamp'),
	...each(integer, 'generation', 'deletionGracePeriodSeconds'),
	finalizers: texts,
	labels,
	annotations: map(verbatim),
	ownerReferences: list(
		fields({...each(text, 'apiVersion', 'kind', 'name', 'uid'), controller: boolean}, 'apiVersion', 'kind', 'name'),
	),
});

/** Any name will do, but a slip in this one would make a node or pod unready without a word. */
const conditionType: Rule = (value) => {
	const type = text(value);
	if (type !== 'Ready' && /^\W*ready\W*$/i.test(type)) {
		throw new FieldError(`should be Ready, but is "${type}"`);
	}

	return type;
};

/** The API server stores any text that a controller reports, so only a person's is held to the rule. */
const reported =
	(rule: Rule): Rule =>
	(value, isWritten) =>
		isWritten || typeof value !== 'string' ? rule(value, isWritten) : text(value);

export const conditions = list(
	needing(
		fields({
			type: reported(conditionType),
			status: reported(oneOf('True', 'False', 'Unknown')),
			...each(text, 'reason', 'message'),
			...each(time, 'lastTransitionTime', 'lastHeartbeatTime'),
		}),
		'type',
	),
);

const requirements = (...operators: string[]) =>
	list(
		fields(
			{key: text, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist', ...operators), values: texts},
			'key',
			'operator',
		),
	);

const selectorFields = fields({matchLabels: labels, matchExpressions: requirements()});

/** Bare labels would read as an empty selector, which matches every pod. */
export const selector: Rule = (value, isWritten) => {
	const checked = selectorFields(value, isWritten) as Record<string, unknown>;
	const stray = Object.keys(checked).find((key) => key !== 'matchLabels' && key !== 'matchExpressions');
	if (stray !== undefined) {
		throw new FieldError(`has "${stray}" where matchLabels or matchExpressions should be`);
	}

	return checked;
};

const nodeTerm = fields(each(requirements('Gt', 'Lt'), 'matchExpressions', 'matchFields'));
export const nodeSelector = needing(fields({nodeSelectorTerms: list(nodeTerm)}), 'nodeSelectorTerms');

const podTerm = fields(
	{
		...each(selector, 'labelSelector', 'namespaceSelector'),
		...each(texts, 'namespaces', 'matchLabelKeys', 'mismatchLabelKeys'),
		topologyKey: text,
	},
	'topologyKey',
);

const affinity = (required: Rule, termField: string, term: Rule) =>
	fields({
		requiredDuringSchedulingIgnoredDuringExecution: required,
		preferredDuringSchedulingIgnoredDuringExecution: list(
			fields({weight: between(1, 100), [termField]: term}, 'weight', termField),
		),
	});

/** Indented one level too far or too little, these would be left out without a word. */
export const misplaced = each(
	() => {
		throw new FieldError("belongs in the pod's spec, beside containers");
	},
	'affinity',
	'nodeSelector',
	'tolerations',
	'topologySpreadConstraints',
	'priorityClassName',
);

const resources = fields(each(quantities, 'requests', 'limits'));
const flags = (...keys: string[]) => fields(each(boolean, ...keys));

/** These fields are never read here, but a manifest may go on to a server, which wants them in their own types. */
const ifWritten =
	(rule: Rule): Rule =>
	(value, isWritten) =>
		isWritten ? rule(value, isWritten) : value;

const containers = list(
	fields(
		{
			...each(text, 'name', 'image', 'restartPolicy'),
			resources,
			ports: list(fields({...each(count, 'containerPort', 'hostPort'), ...each(text, 'hostIP', 'protocol')})),
			...each(ifWritten(list(verbatim)), 'command', 'args'),
			env: ifWritten(list(fields(each(verbatim, 'name', 'value')))),
			securityContext: ifWritten(
				flags('privileged', 'runAsNonRoot', 'allowPrivilegeEscalation', 'readOnlyRootFilesystem'),
			),
			...misplaced,
		},
		'name',
	),
);

const disk = (name: string) => fields({[name]: text, readOnly: boolean}, name);

const volume = fields(
	{
		name: text,
		persistentVolumeClaim: disk('claimName'),
		emptyDir: fields({medium: text}),
		...each(fields({}), 'ephemeral', 'hostPath'),
		gcePersistentDisk: disk('pdName'),
		awsElasticBlockStore: disk('volumeID'),
		iscsi: disk('iqn'),
		rbd: fields({...each(text, 'image', 'pool'), readOnly: boolean}, 'image'),
		...each(ifWritten(fields({defaultMode: integer})), 'secret', 'configMap', 'projected'),
	},
	'name',
);

const spreadConstraint = fields(
	{
		...each(between(1, 2 ** 31 - 1), 'maxSkew', 'minDomains'),
		...each(oneOf('Honor', 'Ignore'), 'nodeAffinityPolicy', 'nodeTaintsPolicy'),
		topologyKey: text,
		whenUnsatisfiable: oneOf('DoNotSchedule', 'ScheduleAnyway'),
		labelSelector: selector,
		matchLabelKeys: texts,
	},
	'maxSkew',
	'topologyKey',
	'whenUnsatisfiable',
);

const toleration = fields({
	...each(text, 'key', 'value'),
	operator: oneOf('Equal', 'Exists', 'Gt', 'Lt'),
	effect: oneOf(...effects),
	tolerationSeconds: integer,
});

export const podSpec = needing(
	fields({
		...each(containers, 'containers', 'initContainers'),
		...each(text, 'nodeName', 'runtimeClassName', 'priorityClassName', 'schedulerName', 'restartPolicy'),
		...each(integer, 'priority', 'terminationGracePeriodSeconds'),
		...each(list(fields({name: text}, 'name')), 'schedulingGates', 'resourceClaims'),
		resources,
		overhead: quantities,
		nodeSelector: labels,
		affinity: fields({
			nodeAffinity: affinity(nodeSelector, 'preference', nodeTerm),
			...each(affinity(list(podTerm), 'podAffinityTerm', podTerm), 'podAffinity', 'podAntiAffinity'),
		}),
		topologySpreadConstraints: list(spreadConstraint),
		tolerations: list(toleration),
		volumes: list(volume),
		hostNetwork: boolean,
		preemptionPolicy,
	}),
	'containers',
);

const containerState = fields(each(fields({reason: text}), 'waiting', 'terminated'));

const containerStatus = fields({
	name: text,
	restartCount: count,
	...each(containerState, 'state', 'lastState'),
	resources,
	allocatedResources: quantities,
});

export const podStatus = fields({
	phase: reported(oneOf('Pending', 'Running', 'Succeeded', 'Failed', 'Unknown')),
	nominatedNodeName: text,
	startTime: time,
	conditions,
	...each(list(containerStatus), 'containerStatuses', 'initContainerStatuses'),
});
