import {replicas, replicated, status, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'ReplicaSet',
	apiVersion: 'apps/v1',
	fields: {spec: workloadSpec({replicas, ...replicated}), status},
});
