import {each, needed, required} from '../fields/declare.ts';
import {count, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'HorizontalPodAutoscaler',
	apiVersion: 'autoscaling/v2',
	fields: {
		spec: {
			scaleTargetRef: needed({apiVersion: text, ...each(required(text), 'kind', 'name')}),
			minReplicas: count,
			maxReplicas: needed(count),
		},
	},
	// It bears on what a fix may do, and no disruption moves a workload out of its bounds.
	mattersTo: () => false,
});
