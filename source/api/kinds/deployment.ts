import {boolean} from '../fields/rules.ts';
import {replicas, replicated, status, strategy, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'Deployment',
	apiVersion: 'apps/v1',
	fields: {spec: workloadSpec({replicas, ...replicated, paused: boolean, strategy}), status},
});
