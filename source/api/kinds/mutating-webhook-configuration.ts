import {defineKind} from './define.ts';

export default defineKind({
	kind: 'MutatingWebhookConfiguration',
	apiVersion: 'admissionregistration.k8s.io/v1',
	isNamespaced: false,
	fields: {},
	mattersTo: () => false,
});
