import {conditions, preemptionPolicy, quantities, sharedSelector} from '../fields/common.ts';
import {each, required} from '../fields/declare.ts';
import {boolean, countOrPercent, integer, map, oneOf, quantity, text, time} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export const podDisruptionBudget = defineKind({
	kind: 'PodDisruptionBudget',
	apiVersion: 'policy/v1',
	fields: {
		spec: {
			selector: sharedSelector,
			...each(countOrPercent, 'minAvailable', 'maxUnavailable'),
			unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
		},
		status: {
			...each(integer, 'observedGeneration', 'disruptionsAllowed', 'currentHealthy', 'desiredHealthy', 'expectedPods'),
			disruptedPods: map(time),
			conditions,
		},
	},
});

export const priorityClass = defineKind({
	kind: 'PriorityClass',
	apiVersion: 'scheduling.k8s.io/v1',
	isNamespaced: false,
	fields: {value: required(integer), globalDefault: boolean, preemptionPolicy},
});

const amounts = each(quantities, 'min', 'max', 'default', 'defaultRequest');

export const limitRange = defineKind({
	kind: 'LimitRange',
	apiVersion: 'v1',
	fields: {spec: {limits: [{type: required(text), ...amounts, maxLimitRequestRatio: map(quantity)}]}},
});

export const resourceQuota = defineKind({
	kind: 'ResourceQuota',
	apiVersion: 'v1',
	fields: {
		spec: {
			hard: quantities,
			scopes: [text],
			scopeSelector: {matchExpressions: [{...each(required(text), 'scopeName', 'operator'), values: [text]}]},
		},
		status: each(quantities, 'hard', 'used'),
	},
});
