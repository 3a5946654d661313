import {labels, quantities} from '../fields/common.ts';
import {toleration} from '../fields/pod-spec.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'RuntimeClass',
	apiVersion: 'node.k8s.io/v1',
	isNamespaced: false,
	fields: {overhead: {podFixed: quantities}, scheduling: {nodeSelector: labels, tolerations: [toleration]}},
	mattersTo: ({spec}) => spec.runtimeClassName !== undefined,
});
