import * as z from 'zod';
import {parseDuration} from '../../base/duration.ts';
import {InputError} from '../../base/errors.ts';
import {checkLabelKey, parseLabelEdit} from '../../api/labels.ts';
import {parseSelector} from '../../api/selector.ts';
import {parseTaintEdit} from '../../api/taints.ts';
import {languagePattern, rejoinCommas} from '../language.ts';
import {parseObjectName, parseWorkloadName} from '../names.ts';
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
	z.string(exampleMark + example).superRefine((text, context) => {
		try {
			if (!hasVariables(text)) {
				parse(text);
			}
		} catch (error) {
			if (!(error instanceof InputError)) {
				throw error;
			}

			context.addIssue({code: 'custom', params: {text: error.text, hint: error.hint}});
		}
	});

export const duration = parsedBy(parseDuration, '30s');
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

export const nodeFields = {
	node: oneOrMore(name).optional().describe('A node’s name, or several'),
	nodes: selector.optional().describe('The nodes that match this label selector'),
};

export type Nodes = {readonly node?: string | string[]; readonly nodes?: string};

export const namesNodes = ({node, nodes}: {node?: unknown; nodes?: unknown}): boolean =>
	(node === undefined) !== (nodes === undefined);
export const nodesRule = saying(message('give-nodes'));
