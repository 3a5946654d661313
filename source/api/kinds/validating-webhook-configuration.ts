import {webhooks} from '../fields/webhooks.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'ValidatingWebhookConfiguration',
	apiVersion: 'admissionregistration.k8s.io/v1',
	isNamespaced: false,
	fields: {webhooks},
	mattersTo: () => false,
});
