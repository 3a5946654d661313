import {each, required} from '../fields/declare.ts';
import {count, countOrPercent, oneOf, text} from '../fields/rules.ts';
import {replicas, replicated, status, strategy, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'StatefulSet',
	apiVersion: 'apps/v1',
	fields: {
		spec: workloadSpec({
			...replicated,
			replicas,
			podManagementPolicy: text,
			updateStrategy: {...strategy, rollingUpdate: {maxUnavailable: countOrPercent, partition: count}},
			ordinals: {start: count},
			volumeClaimTemplates: [{metadata: required({name: required(text)})}],
			persistentVolumeClaimRetentionPolicy: each(oneOf('Retain', 'Delete'), 'whenScaled', 'whenDeleted'),
		}),
		status: {...status, updateRevision: text},
	},
});
