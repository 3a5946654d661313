import {conditions, sharedSelector} from '../fields/common.ts';
import {each, needed} from '../fields/declare.ts';
import {boolean, count, integer, text, time} from '../fields/rules.ts';
import {replicas, template, workloadSpec} from '../fields/workload.ts';
import {defineKind} from './define.ts';

export default defineKind({
	kind: 'Job',
	apiVersion: 'batch/v1',
	fields: {
		spec: workloadSpec({
			selector: sharedSelector,
			template: needed(template),
			parallelism: replicas,
			...each(count, 'completions', 'backoffLimit', 'backoffLimitPerIndex', 'maxFailedIndexes'),
			activeDeadlineSeconds: integer,
			suspend: boolean,
			...each(text, 'podReplacementPolicy', 'completionMode'),
			podFailurePolicy: {
				rules: [
					{
						action: text,
						onPodConditions: [each(text, 'type', 'status')],
						onExitCodes: {...each(text, 'containerName', 'operator'), values: [integer]},
					},
				],
			},
		}),
		status: {conditions, ...each(integer, 'succeeded', 'failed'), failedIndexes: text, startTime: time},
	},
});
