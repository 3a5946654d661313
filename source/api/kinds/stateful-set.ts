import {labels} from '../fields/common.ts';
import {each, required} from '../fields/declare.ts';
import {count, countOrPercent, oneOf, text} from '../fields/rules.ts';
import {replicas, replicated, status, strategy, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';
import {claimSpec} from './persistent-volume-claim.ts';

export default defineKind({
	kind: 'StatefulSet',
	apiVersion: 'apps/v1',
	fields: {
		spec: workloadSpec({
			...replicated,
			replicas,
			...each(text, 'podManagementPolicy', 'serviceName'),
			updateStrategy: {...strategy, rollingUpdate: {maxUnavailable: countOrPercent, partition: count}},
			ordinals: {start: count},
			volumeClaimTemplates: [{metadata: required({name: required(text), labels}), spec: claimSpec}],
			persistentVolumeClaimRetentionPolicy: each(oneOf('Retain', 'Delete'), 'whenScaled', 'whenDeleted'),
		}),
		status: {...status, updateRevision: text},
	},
});
