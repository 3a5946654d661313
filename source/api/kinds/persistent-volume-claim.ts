import {text, verbatim} from '../fields/rules.ts';
import {defineKind, podsWithClaims} from './define.ts';

export default defineKind({
	kind: 'PersistentVolumeClaim',
	apiVersion: 'v1',
	fields: {spec: {accessModes: [text], volumeName: text, storageClassName: verbatim}, status: {phase: text}},
	mattersTo: podsWithClaims,
});
