import {integer} from '../fields/rules.ts';
import {replicated, status, strategy, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'DaemonSet',
	apiVersion: 'apps/v1',
	fields: {
		spec: workloadSpec({...replicated, updateStrategy: strategy}),
		status: {...status, desiredNumberScheduled: integer},
	},
});
