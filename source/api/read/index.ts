import type {ApiObject, Labels, Selector} from '../objects.ts';
import {isWorkloadKind, kinds, knownKind, type Kind} from '../kinds.ts';
import {intern} from '../../base/intern.ts';
import type {AnyRecord} from '../records.ts';
import {readMeta, writeMeta} from './meta.ts';
import {readNode, writeNode} from './node.ts';
import {readPod, writePod} from './pod.ts';
import {keep, prune, type Shape} from './prune.ts';
import {canonicalQuantities, nodeSelectorShape, selectorShape, sortedLabels} from './shapes.ts';
import {readTemplate} from './template.ts';

const conditions = keep('type', 'status', 'reason', 'message');
const strategy = {type: true, rollingUpdate: keep('maxSurge', 'maxUnavailable', 'partition')} as const;
const readSelector = (selector: Selector) => intern(prune<Selector>(selector, selectorShape));

const workloadShape = {
	spec: {
		...keep('replicas', 'minReadySeconds', 'paused', 'podManagementPolicy'),
		...keep('parallelism', 'completions', 'backoffLimit', 'suspend', 'podReplacementPolicy'),
		selector: readSelector,
		template: readTemplate,
		strategy,
		updateStrategy: strategy,
		ordinals: keep('start'),
		volumeClaimTemplates: {metadata: keep('name')},
		persistentVolumeClaimRetentionPolicy: keep('whenScaled', 'whenDeleted'),
		podFailurePolicy: {rules: {action: true, onPodConditions: keep('type')}},
	},
	status: {
		...keep('observedGeneration', 'desiredNumberScheduled', 'updateRevision', 'succeeded', 'failed'),
		conditions,
	},
} as const;

const quantityFields = (...fields: string[]) => Object.fromEntries(fields.map((field) => [field, canonicalQuantities]));

// Pods and nodes are flattened by their own readers. Every other kind keeps these fields in the API's shape.
const shapes = new Map<Kind, Record<string, Shape>>([
	['Namespace', {}],
	[
		'ReplicationController',
		{
			...workloadShape,
			spec: {
				...workloadShape.spec,
				// This one kind's selector is a bare map of labels.
				selector: (labels: Labels) =>
					readSelector(typeof labels.matchLabels === 'object' ? labels : {matchLabels: labels}),
			},
		},
	],
	[
		'PodDisruptionBudget',
		{
			spec: {selector: readSelector, ...keep('minAvailable', 'maxUnavailable', 'unhealthyPodEvictionPolicy')},
			status: {
				...keep('observedGeneration', 'disruptionsAllowed', 'currentHealthy', 'desiredHealthy', 'expectedPods'),
				disruptedPods: true,
				conditions,
			},
		},
	],
	['PriorityClass', keep('value', 'globalDefault', 'preemptionPolicy')],
	[
		'PersistentVolumeClaim',
		{spec: {...keep('accessModes', 'volumeName'), storageClassName: String}, status: keep('phase')},
	],
	['PersistentVolume', {spec: {nodeAffinity: {required: nodeSelectorShape}, csi: keep('driver')}, status: {}}],
	['CSINode', {spec: {drivers: {name: true, allocatable: keep('count')}}, status: {}}],
	[
		'LimitRange',
		{
			spec: {
				limits: {...keep('type', 'maxLimitRequestRatio'), ...quantityFields('min', 'max', 'default', 'defaultRequest')},
			},
			status: {},
		},
	],
	[
		'ResourceQuota',
		{spec: {...quantityFields('hard'), ...keep('scopes', 'scopeSelector')}, status: quantityFields('hard', 'used')},
	],
	['Service', {spec: {selector: sortedLabels}, status: {}}],
]);

const shapeOf = (kind: Kind): Record<string, Shape> => shapes.get(kind) ?? workloadShape;

/** The record for an object of a known kind. Items of a typed list do not carry their own. */
export function readAs(kind: Kind, object: ApiObject): AnyRecord {
	if (kind === 'Pod') {
		return readPod(object);
	}

	if (kind === 'Node') {
		return readNode(object);
	}

	// A ReplicationController may lack its template, and a manifest its status.
	const spec = {...(isWorkloadKind(kind) && {template: {}}), ...(object.spec as Record<string, unknown>)};
	const given = kind === 'PriorityClass' ? object : {spec, status: object.status ?? {}};
	const body = prune<Record<string, unknown>>(given, shapeOf(kind));
	const record: unknown = Object.assign(readMeta(kind, object.metadata), body);
	return record as AnyRecord;
}

/** The record for an API object, or undefined if its kind has no bearing on placement. */
export function readObject(object: ApiObject): AnyRecord | undefined {
	const kind = knownKind(object);
	return kind && readAs(kind, object);
}

function writeBody(record: AnyRecord): Record<string, unknown> {
	if (record.kind === 'Pod') {
		return writePod(record);
	}

	return record.kind === 'Node'
		? writeNode(record)
		: Object.fromEntries(Object.entries(record).filter(([field]) => field in shapeOf(record.kind)));
}

/** A record as an API object that holds placement data only, and reads back as the same record. */
export const toApiObject = (record: AnyRecord): ApiObject => ({
	apiVersion: kinds[record.kind].apiVersion,
	kind: record.kind,
	metadata: writeMeta(record),
	...writeBody(record),
});
