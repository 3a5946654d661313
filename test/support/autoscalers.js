export const autoscaler = (name, minReplicas, maxReplicas) => ({
	apiVersion: 'autoscaling/v2',
	kind: 'HorizontalPodAutoscaler',
	metadata: {name, namespace: 'default'},
	spec: {scaleTargetRef: {apiVersion: 'apps/v1', kind: 'Deployment', name}, minReplicas, maxReplicas},
});
