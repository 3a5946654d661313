import {defineKind} from './define.ts';

export default defineKind({
	kind: 'RuntimeClass',
	apiVersion: 'node.k8s.io/v1',
	isNamespaced: false,
	fields: {},
	mattersTo: () => false,
});
