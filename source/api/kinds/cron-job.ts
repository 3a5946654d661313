import {boolean, text} from '../fields/rules.ts';
import {defineKind} from './define.ts';

/** Only when it runs: a change ticket lists those that fall in its window. */
export default defineKind({
	kind: 'CronJob',
	apiVersion: 'batch/v1',
	fields: {spec: {schedule: text, timeZone: text, suspend: boolean}},
	mattersTo: () => false,
});
