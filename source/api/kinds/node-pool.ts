import {defineKind} from './define.ts';

export default defineKind({
	kind: 'NodePool',
	apiVersion: 'karpenter.sh/v1',
	isNamespaced: false,
	fields: {},
	mattersTo: () => false,
});
