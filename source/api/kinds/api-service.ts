import {serviceReference} from '../fields/webhooks.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'APIService',
	apiVersion: 'apiregistration.k8s.io/v1',
	isNamespaced: false,
	fields: {spec: {service: serviceReference}},
	mattersTo: () => false,
});
