import {quantities} from '../fields/common.ts';
import {text, verbatim} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

export const claimSpec = {
	accessModes: [text],
	volumeName: text,
	storageClassName: verbatim,
	volumeMode: text,
	resources: {requests: quantities},
};

export default defineKind({
	kind: 'PersistentVolumeClaim',
	apiVersion: 'v1',
	fields: {spec: claimSpec, status: {phase: text}},
	mattersTo: podsWithClaims,
});
