import {defineKind} from './define.ts';

export default defineKind({
	kind: 'ServiceAccount',
	apiVersion: 'v1',
	fields: {},
	mattersTo: () => false,
});
