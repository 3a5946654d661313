import {matchResources} from '../fields/webhooks.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'ValidatingAdmissionPolicy',
	apiVersion: 'admissionregistration.k8s.io/v1',
	isNamespaced: false,
	// Its expressions may hold anything, and are not kept.
	fields: {spec: {matchConstraints: matchResources}},
	mattersTo: () => false,
});
