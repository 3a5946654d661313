import {conditions, quantities, reported} from '../fields/common.ts';
import {each, needed} from '../fields/declare.ts';
import {podSpec, resources} from '../fields/pod-spec.ts';
import {boolean, count, integer, oneOf, text, time} from '../fields/rules.ts';
import {defineKind} from './define.ts';

const containerState = {
	waiting: each(text, 'reason', 'message'),
	terminated: {reason: text, exitCode: integer, ...each(time, 'startedAt', 'finishedAt')},
};

const containerStatus = {
	name: text,
	restartCount: count,
	ready: boolean,
	...each(containerState, 'state', 'lastState'),
	resources,
	allocatedResources: quantities,
};

/** `read/pod.ts` flattens these fields into a record. */
export default defineKind({
	kind: 'Pod',
	apiVersion: 'v1',
	fields: {
		spec: needed(podSpec),
		status: {
			phase: reported(oneOf('Pending', 'Running', 'Succeeded', 'Failed', 'Unknown')),
			...each(text, 'reason', 'message', 'nominatedNodeName'),
			startTime: time,
			conditions,
			...each([containerStatus], 'containerStatuses', 'initContainerStatuses'),
		},
	},
});
