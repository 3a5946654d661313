import type {ApiObject} from '../../api/objects.ts';
import {knownKind, workloadKinds} from '../../api/kinds.ts';
import {didYouMean, type Flaw} from '../schema/mistakes.ts';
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
	const allowed = [...placementKinds, ...inertKinds].join(', ');
	return isInert || placementKinds.includes(knownKind(object) ?? '')
		? []
		: [{path: ['kind'], message: `A scenario cannot create a ${kind} of ${apiVersion}. It can create: ${allowed}.`}];
}

/** What keeps a scenario from applying an object. `classes` are the priority classes that it has defined. */
export function manifestFlaws(object: ApiObject, namespace: string, classes: readonly string[]): Flaw[] {
	const {metadata} = object;
	const className = podSpecOf(object)?.priorityClassName;
	const rules: Array<Flaw | false> = [
		!metadata.name && {path: ['metadata'], message: 'Give the object a name: generateName is not supported.'},
		(metadata.namespace ?? namespace) !== namespace && {
			path: ['metadata', 'namespace'],
			message: `A scenario works in a namespace of its own: remove the namespace of ${object.kind} ${metadata.name}.`,
		},
		object.globalDefault === true && {
			path: ['globalDefault'],
			message: 'A global default would change the priority of other people’s pods. Remove it.',
		},
		className !== undefined &&
			!classes.includes(className) && {
				path: [...podSpecPath(object), 'priorityClassName'],
				message: `A scenario may use only the priority classes that it has applied, not "${className}". ${didYouMean(className, classes)}`,
			},
	];
	return [...kindFlaws(object), ...rules.filter((rule) => rule !== false)];
}
