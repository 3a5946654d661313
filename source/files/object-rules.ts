import {isFields} from '../base/fields.ts';
import type {Kind} from '../api/kinds.ts';
import {
	conditions,
	effects,
	labels,
	metadata,
	misplaced,
	nodeSelector,
	podSpec,
	podStatus,
	preemptionPolicy,
	quantities,
	selector,
	texts,
} from './pod-rules.ts';
import {
	between,
	boolean,
	count,
	countOrPercent,
	each,
	fields,
	integer,
	list,
	map,
	needing,
	oneOf,
	text,
	time,
	verbatim,
	type Rule,
} from './rules.ts';

/** No cluster holds more pods than this. */
const podCount = between(0, 150_000);

const object = (rules: Record<string, Rule>, ...needed: string[]) =>
	needing(fields({apiVersion: text, metadata, ...rules}, 'metadata'), ...needed);

const strategy = fields({
	type: oneOf('RollingUpdate', 'Recreate', 'OnDelete'),
	rollingUpdate: fields({...each(countOrPercent, 'maxSurge', 'maxUnavailable'), partition: count}),
});

const workloadSpec = {
	...each(podCount, 'replicas', 'parallelism'),
	...each(count, 'minReadySeconds', 'completions', 'backoffLimit'),
	...each(boolean, 'paused', 'suspend'),
	...each(text, 'podManagementPolicy', 'podReplacementPolicy'),
	...each(strategy, 'strategy', 'updateStrategy'),
	selector,
	template: fields({metadata, spec: podSpec, ...misplaced}, 'spec'),
	ordinals: fields({start: count}),
	volumeClaimTemplates: list(fields({metadata: fields({name: text}, 'name')}, 'metadata')),
	persistentVolumeClaimRetentionPolicy: fields(each(oneOf('Retain', 'Delete'), 'whenScaled', 'whenDeleted')),
	podFailurePolicy: fields({rules: list(fields({action: text, onPodConditions: list(fields({type: text}))}))}),
	...misplaced,
};

const workloadStatus = fields({
	...each(integer, 'observedGeneration', 'desiredNumberScheduled', 'succeeded', 'failed'),
	updateRevision: text,
	conditions,
});

const workload = (spec: Rule) => object({spec, status: workloadStatus}, 'spec');
const selectingWorkload = workload(needing(fields(workloadSpec), 'selector', 'template'));

// A snapshot writes a ReplicationController's selector as other kinds have it.
const bareSelector: Rule = (value, isWritten) =>
	(isFields(value) && isFields(value.matchLabels) ? selector : labels)(value, isWritten);

const taint = fields({...each(text, 'key', 'value'), effect: oneOf(...effects), timeAdded: time}, 'key', 'effect');

const budgetStatus = fields({
	...each(integer, 'observedGeneration', 'disruptionsAllowed', 'currentHealthy', 'desiredHealthy', 'expectedPods'),
	disruptedPods: map(time),
	conditions,
});

const limit = fields(
	{type: text, ...each(quantities, 'min', 'max', 'default', 'defaultRequest', 'maxLimitRequestRatio')},
	'type',
);

const scopeRequirement = fields({...each(text, 'scopeName', 'operator'), values: texts}, 'scopeName', 'operator');

/** The type of every field that the model reads, by kind. */
export const objectRules = new Map<Kind | undefined, Rule>([
	['Pod', object({spec: podSpec, status: podStatus}, 'spec')],
	[
		'Node',
		object({
			spec: fields({unschedulable: boolean, taints: list(taint)}),
			status: fields({
				...each(quantities, 'capacity', 'allocatable'),
				conditions,
				nodeInfo: fields(each(text, 'kubeletVersion', 'bootID')),
				images: list(fields({names: texts, sizeBytes: integer})),
			}),
		}),
	],
	['Deployment', selectingWorkload],
	['ReplicaSet', selectingWorkload],
	['StatefulSet', selectingWorkload],
	['DaemonSet', selectingWorkload],
	['Job', workload(needing(fields(workloadSpec), 'template'))],
	['ReplicationController', workload(fields({...workloadSpec, selector: bareSelector}))],
	[
		'PodDisruptionBudget',
		object({
			spec: fields({
				selector,
				...each(countOrPercent, 'minAvailable', 'maxUnavailable'),
				unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
			}),
			status: budgetStatus,
		}),
	],
	['PriorityClass', fields({metadata, value: integer, globalDefault: boolean, preemptionPolicy}, 'metadata', 'value')],
	[
		'PersistentVolumeClaim',
		object({
			spec: fields({accessModes: texts, volumeName: text, storageClassName: verbatim}),
			status: fields({phase: text}),
		}),
	],
	[
		'PersistentVolume',
		object({spec: fields({nodeAffinity: fields({required: nodeSelector}), csi: fields({driver: text}, 'driver')})}),
	],
	['CSINode', object({spec: fields({drivers: list(fields({name: text, allocatable: fields({count})}, 'name'))})})],
	['LimitRange', object({spec: fields({limits: list(limit)})})],
	[
		'ResourceQuota',
		object({
			spec: fields({
				hard: quantities,
				scopes: texts,
				scopeSelector: fields({matchExpressions: list(scopeRequirement)}),
			}),
			status: fields(each(quantities, 'hard', 'used')),
		}),
	],
	['Service', object({spec: fields({selector: labels})})],
]);

export const anyObject = object({});
