import * as z from 'zod';
import {message} from '../../base/message.ts';
import {duration, fields, name, oneOrMore, whole, workloadName} from '../schema/fields.ts';
import {saying} from '../schema/mistakes.ts';

const isMinimum = (given: unknown) => whole.safeParse(given).success || /^(?:\d\d?|100)%$/.test(String(given));

export const subjectSchema = fields({
	workload: workloadName,
	minReady: z
		.union([z.number(), z.string()])
		.refine(isMinimum, saying(message('give-min-ready')))
		.optional()
		.describe('The fewest ready pods that pass: a number or a percentage; 1 by default'),
	maxRecovery: duration.optional().describe('The longest that it may take to be whole again; 10m by default'),
	maxDowntime: duration.optional().describe('The longest that a probe may be down in all; 2s by default'),
}).describe('The existing workload that the scenario tests, and its thresholds. On a live cluster no other is hit.');

export const loss = z.union([oneOrMore(name), fields({zone: name})]);

/** Among durations, what `wait` takes to wait for the subject. */
export const recovery = 'recovery';

export type Terms = z.infer<typeof subjectSchema>;
