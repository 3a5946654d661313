import * as z from 'zod';
import {invariant} from '../schema/expectation.ts';
import {fields, text} from '../schema/fields.ts';

export const challenge = fields({
	goal: text,
	hints: z.array(text).optional().describe('Shown one at a time, on request'),
	invariants: z.array(invariant).optional().describe('The rules. To break one is to lose.'),
	lesson: text.optional().describe('Shown once it is solved'),
}).describe('Waits for someone to make the step’s checkpoints true');

export type Challenge = z.infer<typeof challenge>;
