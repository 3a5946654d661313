import type {ApiObject} from '../../api/objects.ts';
import {knownKind, workloadKinds} from '../../api/kinds.ts';
import {suggestionFor, type Flaw} from '../schema/mistakes.ts';
import {message} from '../../base/message.ts';
import {podSpecOf, podSpecPath} from './pod-template.ts';

// Any other kind could outlive the namespace, or make pods that escape the rules on priority.
const placementKinds = [
	...workloadKinds,
	'Pod',
	'PodDisruptionBudget',
	'PriorityClass',
	'LimitRange',
	'ResourceQuota',
	'Service',
	'PersistentVolumeClaim',
];
const inertKinds = ['ConfigMap', 'Secret', 'ServiceAccount', 'NetworkPolicy'];

function kindFlaws(object: ApiObject): Flaw[] {
	const {kind, apiVersion} = object;
	const isInert = inertKinds.includes(kind) && ['v1', 'networking.k8s.io/v1'].includes(apiVersion);
	return isInert || placementKinds.includes(knownKind(object) ?? '')
		? []
		: [{path: ['kind'], text: message('applied-kind', kind, apiVersion, [...placementKinds, ...inertKinds])}];
}

/** What keeps a scenario from applying an object. `classes` are the priority classes that it has defined. */
export function manifestFlaws(object: ApiObject, namespace: string, classes: readonly string[]): Flaw[] {
	const {metadata} = object;
	const className = podSpecOf(object)?.priorityClassName;
	const rules: Array<Flaw | false> = [
		!metadata.name && {path: ['metadata'], text: message('applied-nameless')},
		(metadata.namespace ?? namespace) !== namespace && {
			path: ['metadata', 'namespace'],
			text: message('applied-namespace', `${object.kind} ${metadata.name}`),
		},
		object.globalDefault === true && {path: ['globalDefault'], text: message('applied-global-default')},
		className !== undefined &&
			!classes.includes(className) && {
				path: [...podSpecPath(object), 'priorityClassName'],
				text: message('applied-class', className, suggestionFor(className, classes)),
			},
	];
	return [...kindFlaws(object), ...rules.filter((rule) => rule !== false)];
}
