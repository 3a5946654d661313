import {text} from '../fields/rules.ts';
import {matchResources} from '../fields/webhooks.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'ValidatingAdmissionPolicyBinding',
	apiVersion: 'admissionregistration.k8s.io/v1',
	isNamespaced: false,
	fields: {spec: {policyName: text, validationActions: [text], matchResources}},
	mattersTo: () => false,
});
