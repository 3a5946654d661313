import type {TaintEffect} from '../objects.ts';
import {conditions, quantities, taintEffects} from '../fields/common.ts';
import {each, required} from '../fields/declare.ts';
import {boolean, integer, oneOf, text, time} from '../fields/rules.ts';
import {defineKind, everyPod} from './define.ts';

/** `read/node.ts` flattens these fields into a record. */
export default defineKind({
	kind: 'Node',
	apiVersion: 'v1',
	resource: 'nodes',
	isNamespaced: false,
	fields: {
		spec: {
			unschedulable: boolean,
			taints: [
				{key: required(text), value: text, effect: required(oneOf<TaintEffect>(...taintEffects)), timeAdded: time},
			],
		},
		status: {
			...each(quantities, 'capacity', 'allocatable'),
			conditions,
			nodeInfo: each(text, 'kubeletVersion', 'bootID'),
			images: [{names: [text], sizeBytes: integer}],
		},
	},
	load: 'first',
	mattersTo: everyPod,
});
