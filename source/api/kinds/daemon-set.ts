import {integer} from '../fields/rules.ts';
import {replicated, status, strategy, workloadSpec} from '../fields/workload.ts';
import {defineKind, everyPod} from './define.ts';

export default defineKind({
	kind: 'DaemonSet',
	apiVersion: 'apps/v1',
	resource: 'daemonsets',
	fields: {
		spec: workloadSpec({...replicated, updateStrategy: strategy}),
		status: {...status, desiredNumberScheduled: integer},
	},
	mattersTo: everyPod,
});
