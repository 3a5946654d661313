import * as z from 'zod';
import {declaredProbes} from '../probes/schema.ts';
import {subjectSchema} from '../subject/schema.ts';
import {invariant} from './expectation.ts';
import {fields, flag, text, value, variable, whole} from './fields.ts';
import {handout} from './handout.ts';
import {includeStep, repeatStep, step} from './step.ts';
import type {PatternCode} from './mistakes.ts';

export const formatVersion = 1;

export const needs = fields({
	nodes: whole.optional().describe('Ready nodes with no cordon and no taint'),
	room: whole.optional().describe('How many small pods each of those must have room for; 1 by default'),
	zones: whole.optional().describe('Zones that those nodes already span'),
	simulated: flag,
	demo: z.literal('production').optional().describe('It is written for the cluster of --demo=production'),
});

const scenarioWith = (item: z.ZodType, eachInvariant: z.ZodType, subject: z.ZodType) =>
	fields({
		version: z.literal(formatVersion).optional(),
		name: z.string().regex(/^[a-z\d][a-z\d.-]{0,62}$/, 'scenario-name' satisfies PatternCode),
		title: text.optional(),
		description: text.optional(),
		demo: z.literal('lab').optional().describe('A plain --demo opens it on the cluster of --demo=lab'),
		needs: needs.optional(),
		parameters: z
			.record(variable, value.nullable())
			.optional()
			.describe('Variables with their defaults, for --set. One with no default must be set.'),
		subject: subject.optional(),
		probes: declaredProbes,
		invariants: z.array(eachInvariant).optional().describe('The run aborts and is undone the moment one breaks'),
		steps: z.array(item).min(1),
		handout: handout.optional(),
	});

/** Steps, invariants and the subject are checked one by one, once their variables are filled in. */
export const header = scenarioWith(z.unknown(), z.unknown(), z.unknown());

export type Needs = z.infer<typeof needs>;

/** For editors. They see a file before its variables are filled in, so a number or a word may be a variable. */
export function jsonSchema(): unknown {
	const steps: z.ZodType = z.union([step, includeStep, repeatStep(z.array(z.lazy(() => steps)).min(1))]);
	const schema = scenarioWith(steps.meta({title: 'A step'}), invariant, subjectSchema).meta({
		title: 'kubedrill scenario',
	});
	const types = new Set<unknown>(['integer', 'number', 'boolean']);
	const published = JSON.stringify(z.toJSONSchema(schema, {target: 'draft-7'}));
	return JSON.parse(published, (_key, node: {type?: unknown; enum?: unknown; const?: unknown} | undefined) =>
		(types.has(node?.type) || Array.isArray(node?.enum)) && node?.const === undefined
			? {anyOf: [node, {type: 'string', pattern: String.raw`^\$`}]}
			: node,
	);
}
