import {quantities} from '../fields/common.ts';
import {each, required} from '../fields/declare.ts';
import {text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'ResourceQuota',
	apiVersion: 'v1',
	fields: {
		spec: {
			hard: quantities,
			scopes: [text],
			scopeSelector: {matchExpressions: [{...each(required(text), 'scopeName', 'operator'), values: [text]}]},
		},
		status: each(quantities, 'hard', 'used'),
	},
});
