import {conditions, sharedSelector} from '../fields/common.ts';
import {each} from '../fields/declare.ts';
import {countOrPercent, integer, map, oneOf, time} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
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
