import {defineKind, everyPod} from './define.ts';

export default defineKind({
	kind: 'Namespace',
	apiVersion: 'v1',
	resource: 'namespaces',
	isNamespaced: false,
	fields: {},
	mattersTo: everyPod,
});
