import {nodeSelector} from '../fields/common.ts';
import {required} from '../fields/declare.ts';
import {count, text, verbatim} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

export const persistentVolumeClaim = defineKind({
	kind: 'PersistentVolumeClaim',
	apiVersion: 'v1',
	fields: {spec: {accessModes: [text], volumeName: text, storageClassName: verbatim}, status: {phase: text}},
	mattersTo: podsWithClaims,
});

export const persistentVolume = defineKind({
	kind: 'PersistentVolume',
	apiVersion: 'v1',
	isNamespaced: false,
	fields: {spec: {nodeAffinity: {required: nodeSelector}, csi: {driver: required(text)}}},
	mattersTo: podsWithClaims,
});

export const csiNode = defineKind({
	kind: 'CSINode',
	apiVersion: 'storage.k8s.io/v1',
	isNamespaced: false,
	fields: {spec: {drivers: [{name: required(text), allocatable: {count}}]}},
	mattersTo: podsWithClaims,
});
