import {required} from '../fields/declare.ts';
import {count, text} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

export default defineKind({
	kind: 'CSINode',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {spec: {drivers: [{name: required(text), allocatable: {count}}]}},
	mattersTo: (pod) => podsWithClaims(pod) || pod.spec.csiDrivers !== undefined,
});
