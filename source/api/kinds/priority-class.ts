import {preemptionPolicy} from '../fields/common.ts';
import {required} from '../fields/declare.ts';
import {boolean, integer} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'PriorityClass',
	apiVersion: 'scheduling.k8s.io/v1',
	isNamespaced: false,
	fields: {value: required(integer), globalDefault: boolean, preemptionPolicy},
});
