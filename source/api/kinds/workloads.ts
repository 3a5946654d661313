import {isFields} from '../../base/fields.ts';
import {conditions, labels, metadata, readSelector, selector, sharedSelector} from '../fields/common.ts';
import {converted, each, Field, fieldOf, needed, required, type Declarations, type ValueOf} from '../fields/declare.ts';
import {misplaced, podSpec} from '../fields/pod-spec.ts';
import {between, boolean, count, countOrPercent, integer, oneOf, text} from '../fields/rules.ts';
import {prune} from '../read/prune.ts';
import {readTemplate} from '../read/template.ts';
import {defineKind} from './define.ts';

/** No cluster holds more pods than this. */
const replicas = between(0, 150_000);

const template = converted({metadata, spec: required(podSpec), ...misplaced}, readTemplate);

/** What a controller that keeps its pods running has. */
const replicated = {minReadySeconds: count, selector: needed(sharedSelector), template: needed(template)};

const strategy = {
	type: oneOf('RollingUpdate', 'Recreate', 'OnDelete'),
	rollingUpdate: each(countOrPercent, 'maxSurge', 'maxUnavailable'),
};

const status = {observedGeneration: integer, conditions};

/** A workload's spec. It reads with an empty template if it has none, as a ReplicationController may. */
function workloadSpec<Of extends Declarations>(declarations: Of) {
	const spec = fieldOf<Declarations>({...declarations, ...misplaced});
	const read = (given: {template?: unknown}) =>
		prune<ValueOf<Of>>({...given, template: given.template ?? {}}, spec.shape);
	return new Field<ValueOf<Of>, 'if-written'>(spec.rule, read, 'if-written');
}

export const deployment = defineKind({
	kind: 'Deployment',
	apiVersion: 'apps/v1',
	fields: {spec: workloadSpec({replicas, ...replicated, paused: boolean, strategy}), status},
});

export const replicaSet = defineKind({
	kind: 'ReplicaSet',
	apiVersion: 'apps/v1',
	fields: {spec: workloadSpec({replicas, ...replicated}), status},
});

export const statefulSet = defineKind({
	kind: 'StatefulSet',
	apiVersion: 'apps/v1',
	fields: {
		spec: workloadSpec({
			...replicated,
			replicas,
			podManagementPolicy: text,
			updateStrategy: {...strategy, rollingUpdate: {maxUnavailable: countOrPercent, partition: count}},
			ordinals: {start: count},
			volumeClaimTemplates: [{metadata: required({name: required(text)})}],
			persistentVolumeClaimRetentionPolicy: each(oneOf('Retain', 'Delete'), 'whenScaled', 'whenDeleted'),
		}),
		status: {...status, updateRevision: text},
	},
});

export const daemonSet = defineKind({
	kind: 'DaemonSet',
	apiVersion: 'apps/v1',
	fields: {
		spec: workloadSpec({...replicated, updateStrategy: strategy}),
		status: {...status, desiredNumberScheduled: integer},
	},
});

export const job = defineKind({
	kind: 'Job',
	apiVersion: 'batch/v1',
	fields: {
		spec: workloadSpec({
			selector: sharedSelector,
			template: needed(template),
			parallelism: replicas,
			...each(count, 'completions', 'backoffLimit'),
			suspend: boolean,
			podReplacementPolicy: text,
			podFailurePolicy: {rules: [{action: text, onPodConditions: [{type: text}]}]},
		}),
		status: {conditions, ...each(integer, 'succeeded', 'failed')},
	},
});

/** This one kind's selector is a bare map of labels, but a snapshot writes it as other kinds have it. */
const isBare = (given: unknown) => !(isFields(given) && isFields(given.matchLabels));

const bareSelector = converted(
	(given, isWritten) => (isBare(given) ? labels : selector).rule(given, isWritten),
	(given) => readSelector(isBare(given) ? {matchLabels: given} : given),
);

export const replicationController = defineKind({
	kind: 'ReplicationController',
	apiVersion: 'v1',
	fields: {spec: workloadSpec({selector: bareSelector, template, replicas, minReadySeconds: count}), status},
});
