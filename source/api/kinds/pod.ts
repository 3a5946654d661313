import {conditions, quantities, reported} from '../fields/common.ts';
import {each, needed} from '../fields/declare.ts';
import {podSpec, resources} from '../fields/pod-spec.ts';
import {count, oneOf, text, time} from '../fields/rules.ts';
import {defineKind} from './define.ts';

const containerStatus = {
	name: text,
	restartCount: count,
	...each(each({reason: text}, 'waiting', 'terminated'), 'state', 'lastState'),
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
			nominatedNodeName: text,
			startTime: time,
			conditions,
			...each([containerStatus], 'containerStatuses', 'initContainerStatuses'),
		},
	},
});
