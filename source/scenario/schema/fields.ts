import * as z from 'zod';
import {parseDuration} from '../../base/duration.ts';
import {InputError} from '../../base/errors.ts';
import {expected} from '../errors.ts';
import {checkLabelKey, parseLabelEdit} from '../../api/labels.ts';
import {parseSelector} from '../../api/selector.ts';
import {parseTaintEdit} from '../../api/taints.ts';
import {languagePattern, rejoinCommas} from '../language.ts';
import {parseObjectName, parseWorkloadName} from '../targets.ts';
import {hasVariables, variableName} from '../variables.ts';
import {message} from '../../base/message.ts';
import {exampleMark, saying, type PatternCode} from './mistakes.ts';

/** A mapping with these fields and no others. The issue for an unknown one carries the valid names as its message. */
export const fields = <Shape extends z.ZodRawShape>(shape: Shape, otherWords: readonly string[] = []) =>
	z
		.strictObject(shape, {
			error: ({code}) => (code === 'unrecognized_keys' ? [...Object.keys(shape), ...otherWords].join(' ') : undefined),
		})
		.check((payload) => {
			// Otherwise a union takes a form whose only fault is unknown fields for the one that was meant.
			payload.issues = payload.issues.map((issue) =>
				issue.code === 'unrecognized_keys' ? {...issue, continue: false} : issue,
			);
		});

export const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item).min(1)]);

/** Text that `parse` accepts. With a variable in it, that is known only when the step runs. */
const parsedBy = (parse: (text: string) => unknown, example: string) =>
	z.string(exampleMark + example).superRefine((given, context) => {
		try {
			if (!hasVariables(given)) {
				parse(given);
			}
		} catch (error) {
			const {text, hint} = expected(error, InputError);
			context.addIssue({code: 'custom', params: {text, hint}});
		}
	});

export const flag = z.boolean().optional();
export const duration = parsedBy(parseDuration, '30s');
export const durationOr = (word: string) => parsedBy((text) => text === word || parseDuration(text), '30s');
export const selector = parsedBy(parseSelector, 'app=web');
export const taintEdit = parsedBy(parseTaintEdit, 'key=value:NoSchedule');
export const labelEdit = parsedBy(parseLabelEdit, 'key=value');
export const labelKey = parsedBy(checkLabelKey, 'zone');
export const objectName = parsedBy((text) => parseObjectName(text, ''), 'deployment/web');
export const workloadName = parsedBy((text) => parseWorkloadName(text, ''), 'shop/web').describe(
	'NAME or KIND/NAME for the scenario’s own; NAMESPACE/NAME or NAMESPACE/KIND/NAME for an existing one',
);

export const name = z.string().min(1);
export const whole = z.int().min(0);
export const mapping = z.record(z.string(), z.unknown());
export const value = z.union([z.string(), z.number(), z.boolean()]);
export const quantities = z.record(z.string(), z.union([z.string(), z.number()]));
export const variable = z.string().regex(variableName, 'variable-name' satisfies PatternCode);

const language = z.string().regex(languagePattern, 'entry-language' satisfies PatternCode);

export const text = z
	.preprocess(rejoinCommas, z.union([z.string(), z.record(language, z.string())]))
	.meta({id: 'text', description: 'One text, or one for each language: {en: …, fr: …}'});

export const count = z
	.union([
		whole,
		fields({min: whole.optional(), max: whole.optional()})
			.refine(({min, max}) => (min ?? max) !== undefined, saying(message('give-bounds')))
			.refine(({min = 0, max = Infinity}) => min <= max, saying(message('give-ordered-bounds'))),
	])
	.meta({id: 'count', description: 'An exact number, or {min: …, max: …}'});

export type Count = z.infer<typeof count>;

const nodeFields = {
	node: oneOrMore(name).optional().describe('A node’s name, or several'),
	nodes: selector.optional().describe('The nodes that match this label selector'),
};

export const podFields = {
	pods: selector.optional().describe('The pods that match this label selector'),
	namespace: name.optional().describe('Where pods are looked for; the scenario’s own by default'),
	workload: workloadName.optional(),
};

const hasOneOf = (one: string, other: string) => (given: Record<string, unknown>) =>
	(given[one] === undefined) !== (given[other] === undefined);

export const onNodes = <Shape extends z.ZodRawShape>(shape: Shape) =>
	fields({...nodeFields, ...shape}).refine(hasOneOf('node', 'nodes'), saying(message('give-nodes')));

export const onPods = <Shape extends z.ZodRawShape>(shape: Shape) =>
	fields({...podFields, ...shape}).refine(hasOneOf('pods', 'workload'), saying(message('give-pods')));
