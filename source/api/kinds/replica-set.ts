import {replicas, replicated, status, workloadSpec} from '../fields/workload.ts';
import {defineKind, everyPod} from './define.ts';

export default defineKind({
	kind: 'ReplicaSet',
	apiVersion: 'apps/v1',
	resource: 'replicasets',
	fields: {spec: workloadSpec({replicas, ...replicated}), status},
	mattersTo: everyPod,
});
