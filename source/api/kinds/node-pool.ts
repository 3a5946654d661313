import {labels, quantities, requirement, taint} from '../fields/common.ts';
import {count, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'NodePool',
	apiVersion: 'karpenter.sh/v1',
	isNamespaced: false,
	fields: {
		spec: {
			template: {
				metadata: {labels},
				spec: {taints: [taint], requirements: [requirement('Gt', 'Lt', 'Gte', 'Lte')], terminationGracePeriod: text},
			},
			disruption: {budgets: [{nodes: text, reasons: [text], schedule: text}]},
			limits: quantities,
			weight: count,
			replicas: count,
		},
		status: {resources: quantities},
	},
	// A node that may come decides no verdict.
	mattersTo: () => false,
});
