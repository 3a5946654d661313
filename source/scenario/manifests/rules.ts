import {compact} from 'es-toolkit';
import type {ApiObject} from '../../api/objects.ts';
import {knownKind, workloadKinds} from '../../api/kinds.ts';
import {suggestionFor, type Flaw} from '../schema/mistakes.ts';
import {message} from '../../base/message.ts';
import {podSpecOf} from './pod-spec.ts';

// Any other kind could outlive the namespace, or make pods that escape the rules on priority.
const policyKinds = ['PodDisruptionBudget', 'PriorityClass', 'LimitRange', 'ResourceQuota'];
const placementKinds = [...workloadKinds, 'Pod', ...policyKinds, 'Service', 'PersistentVolumeClaim'];
const inertKinds = ['ConfigMap', 'Secret', 'ServiceAccount', 'NetworkPolicy'];

/** What keeps a scenario from applying an object. `classes` are the priority classes that it has defined. */
export function manifestFlaws(object: ApiObject, namespace: string, classes: readonly string[]): Flaw[] {
	const {kind, apiVersion, metadata} = object;
	const isInert = inertKinds.includes(kind) && ['v1', 'networking.k8s.io/v1'].includes(apiVersion);
	const isAllowed = isInert || placementKinds.includes(knownKind(object) ?? '');
	const isElsewhere = (metadata.namespace ?? namespace) !== namespace;
	const className = podSpecOf(object)?.priorityClassName;
	return compact([
		!isAllowed && {path: ['kind'], text: message('applied-kind', kind, apiVersion, [...placementKinds, ...inertKinds])},
		!metadata.name && {path: ['metadata'], text: message('applied-nameless')},
		isElsewhere && {path: ['metadata', 'namespace'], text: message('applied-namespace', `${kind} ${metadata.name}`)},
		object.globalDefault === true && {path: ['globalDefault'], text: message('applied-global-default')},
		className !== undefined &&
			!classes.includes(className) && {
				path: [...(kind === 'Pod' ? [] : ['spec', 'template']), 'spec', 'priorityClassName'],
				text: message('applied-class', className, suggestionFor(className, classes)),
			},
	]);
}
