import {labels} from '../fields/common.ts';
import {each} from '../fields/declare.ts';
import {count, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'Service',
	apiVersion: 'v1',
	fields: {
		spec: {
			selector: labels,
			...each(text, 'type', 'internalTrafficPolicy', 'externalTrafficPolicy'),
			ports: [{name: text, port: count}],
		},
	},
	// A webhook whose Service cannot be seen raises a doubt of its own.
	mattersTo: () => false,
});
