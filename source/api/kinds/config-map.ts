import {each, required} from '../fields/declare.ts';
import {boolean, count, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

/** Nothing of its contents, except that cluster-autoscaler's status gives its node groups. */
export default defineKind({
	kind: 'ConfigMap',
	apiVersion: 'v1',
	fields: {immutable: boolean},
	derived: {
		nodeGroups: [
			{
				name: required(text),
				...each(required(count), 'target', 'minSize', 'maxSize'),
				...each(required(boolean), 'isHealthy', 'isBackingOff'),
			},
		],
	},
	mattersTo: () => false,
});
