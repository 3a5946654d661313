import {labels} from '../fields/common.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'Service',
	apiVersion: 'v1',
	fields: {spec: {selector: labels}},
	// Services only steer the scores.
	mattersTo: () => false,
});
