import {defineKind} from './define.ts';

export default defineKind({
	kind: 'CSIDriver',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {},
	mattersTo: () => false,
});
