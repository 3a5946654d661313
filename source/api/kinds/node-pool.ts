import {labels, quantities, requirement, taint} from '../fields/common.ts';
import {count} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'NodePool',
	apiVersion: 'karpenter.sh/v1',
	isNamespaced: false,
	fields: {
		spec: {
			template: {metadata: {labels}, spec: {taints: [taint], requirements: [requirement('Gt', 'Lt', 'Gte', 'Lte')]}},
			limits: quantities,
			weight: count,
			replicas: count,
		},
		status: {resources: quantities},
	},
	// A node that may come decides no verdict.
	mattersTo: () => false,
});
