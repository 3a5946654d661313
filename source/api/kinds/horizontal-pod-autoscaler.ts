import {defineKind} from './define.ts';

export default defineKind({
	kind: 'HorizontalPodAutoscaler',
	apiVersion: 'autoscaling/v2',
	fields: {},
	mattersTo: () => false,
});
