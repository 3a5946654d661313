import {conditions, quantities, taint} from '../fields/common.ts';
import {each} from '../fields/declare.ts';
import {boolean, integer, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

/** `read/node.ts` flattens these fields into a record. */
export default defineKind({
	kind: 'Node',
	apiVersion: 'v1',
	isNamespaced: false,
	fields: {
		spec: {unschedulable: boolean, taints: [taint]},
		status: {
			...each(quantities, 'capacity', 'allocatable'),
			conditions,
			nodeInfo: each(text, 'kubeletVersion', 'osImage', 'kernelVersion', 'bootID'),
			images: [{names: [text], sizeBytes: integer}],
		},
	},
});
