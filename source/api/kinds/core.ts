import {conditions, labels, quantities, reported, taint} from '../fields/common.ts';
import {each, needed} from '../fields/declare.ts';
import {podSpec, resources} from '../fields/pod-spec.ts';
import {boolean, count, integer, oneOf, text, time} from '../fields/rules.ts';
import {defineKind} from './define.ts';

/** `read/node.ts` flattens these fields into a record. */
export const node = defineKind({
	kind: 'Node',
	apiVersion: 'v1',
	isNamespaced: false,
	fields: {
		spec: {unschedulable: boolean, taints: [taint]},
		status: {
			...each(quantities, 'capacity', 'allocatable'),
			conditions,
			nodeInfo: each(text, 'kubeletVersion', 'bootID'),
			images: [{names: [text], sizeBytes: integer}],
		},
	},
});

const containerStatus = {
	name: text,
	restartCount: count,
	...each(each({reason: text}, 'waiting', 'terminated'), 'state', 'lastState'),
	resources,
	allocatedResources: quantities,
};

/** `read/pod.ts` flattens these fields into a record. */
export const pod = defineKind({
	kind: 'Pod',
	apiVersion: 'v1',
	fields: {
		spec: needed(podSpec),
		status: {
			phase: reported(oneOf('Pending', 'Running', 'Succeeded', 'Failed', 'Unknown')),
			nominatedNodeName: text,
			startTime: time,
			conditions,
			...each([containerStatus], 'containerStatuses', 'initContainerStatuses'),
		},
	},
});

export const namespace = defineKind({kind: 'Namespace', apiVersion: 'v1', isNamespaced: false, fields: {}});

export const service = defineKind({
	kind: 'Service',
	apiVersion: 'v1',
	fields: {spec: {selector: labels}},
	// Services only steer the scores.
	mattersTo: () => false,
});
