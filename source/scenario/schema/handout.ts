// A handout that students type for themselves, as `--follow` sees it.
import * as z from 'zod';
import {invariant} from './expectation.ts';
import * as field from './fields.ts';
import {fields, flag, name, oneOrMore, text} from './fields.ts';

const sign = z
	.union([
		invariant,
		fields({ownNamespace: z.enum(['created', 'deleted']).describe('The namespace that is followed')}),
		fields({object: field.objectName, has: field.mapping.describe('Some of its fields; null for one that it lacks')}),
		fields({
			replaced: field.selector.describe('Such a pod left the node, and its replacement was placed on another'),
			from: name,
			cause: z.enum(['taint', 'eviction', 'preemption', 'node-failure', 'deletion']).optional(),
		}),
	])
	.meta({id: 'sign'});

const moment = oneOrMore(sign);

const checkpoint = fields({
	title: text,
	after: z.array(moment).min(1).optional().describe('What must have been seen before, in this order'),
	see: moment.describe('What must be true at one moment. A variable with no value stands for any node.'),
	unless: moment.optional().describe('What shows that it cannot happen on this cluster'),
});

export const handout = z
	.array(
		fields({
			title: text,
			say: text.optional(),
			optional: flag.describe('The run passes without it'),
			commands: z.array(name).optional().describe('Shown, and never run'),
			checkpoints: z.array(checkpoint).min(1),
		}),
	)
	.min(1)
	.describe('What --follow watches for, in place of the steps');

export type Sign = z.infer<typeof sign>;
export type Handout = z.infer<typeof handout>;
export type HandoutCheckpoint = z.infer<typeof checkpoint>;
