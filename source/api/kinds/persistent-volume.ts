import {nodeSelector} from '../fields/common.ts';
import {required} from '../fields/declare.ts';
import {text} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

export default defineKind({
	kind: 'PersistentVolume',
	apiVersion: 'v1',
	isNamespaced: false,
	fields: {spec: {nodeAffinity: {required: nodeSelector}, csi: {driver: required(text)}}},
	mattersTo: podsWithClaims,
});
