import type * as z from 'zod';
import {minBy, sumBy, uniqBy} from 'es-toolkit';
import {nearestWord} from '../../base/spelling.ts';
import {message, messageKey, type Message} from '../../base/message.ts';
import type {Complaint} from '../errors.ts';

export type Path = readonly PropertyKey[];

/** Something wrong at a place in a scenario: with its key if `isKey`, else with its value. */
export type Flaw = Complaint & {readonly path: Path; readonly isKey?: boolean};

type Issue = z.core.$ZodIssue;

export const suggestionFor = (word: string, words: readonly string[]): Message =>
	message('scenario-suggestion', nearestWord(word, words), words);

/** For `refine`: zod carries it to the issue. */
export const saying = (text: Message) => ({params: {text}});

/** An issue about a pattern can carry only a string, so there it is the code. */
export type PatternCode = 'scenario-name' | 'variable-name' | 'entry-language';

/** Marks an issue's message as an example of the text that was expected. */
export const exampleMark = '=';

const typeCodes = {
	string: 'takes-text',
	int: 'takes-whole',
	number: 'takes-number',
	boolean: 'takes-boolean',
	array: 'takes-list',
} as const;

/** The types that were expected, if all that is wrong is the type of the value itself. */
function expectedTypes([issue, ...others]: readonly Issue[]): Message[] {
	if (!issue || others.length > 0 || issue.path.length > 0) {
		return [];
	}

	if (issue.code === 'invalid_union') {
		const types = issue.errors.map((branch) => expectedTypes(branch));
		return types.every((each) => each.length > 0) ? types.flat() : [];
	}

	if (issue.code !== 'invalid_type') {
		return [];
	}

	return issue.message.startsWith(exampleMark)
		? [message('takes-example', issue.message.slice(1))]
		: [message(typeCodes[issue.expected as keyof typeof typeCodes] ?? 'takes-mapping')];
}

/** For an issue that is about one value. */
function complaintOf(issue: Issue, field: string | undefined): Complaint {
	if (issue.code === 'custom') {
		return issue.params as Complaint;
	}

	if (issue.code === 'invalid_format' || issue.code === 'invalid_key') {
		return {text: message((issue.code === 'invalid_key' ? issue.issues[0] : issue)?.message as PatternCode)};
	}

	if (issue.code === 'too_small') {
		const tooSmall = message('entry-small', field, Number(issue.minimum), issue.inclusive);
		return {text: issue.origin === 'number' || issue.origin === 'int' ? tooSmall : message('entry-empty', field)};
	}

	const given = String(issue.input);
	const allowed = issue.code === 'invalid_value' ? issue.values.map(String) : [];
	return {text: message('entry-value', given), hint: suggestionFor(given, allowed)};
}

function flawsOfIssue(issue: Issue, parent: Path): Flaw[] {
	const path = [...parent, ...issue.path];
	const field = path.findLast((part) => typeof part === 'string');
	const types = uniqBy(expectedTypes([{...issue, path: []}]), messageKey);
	if (types.length > 0) {
		const text = issue.input === undefined ? message('entry-missing', field) : message('entry-type', field, types);
		return [{path, text}];
	}

	if (issue.code === 'unrecognized_keys') {
		return issue.keys.map((key) => ({
			path: [...path, key],
			text: message('entry-unknown', key),
			hint: suggestionFor(key, issue.message.split(' ')),
			isKey: true,
		}));
	}

	// Of a union, the form that the writer meant is the one with the fewest unknown fields, then the fewest mistakes.
	const forms = issue.code === 'invalid_union' ? issue.errors.filter((form) => expectedTypes(form).length === 0) : [];
	const readings = forms.map((form) => flawsOf(form, path));
	const meant = minBy(readings, (flaws) => sumBy(flaws, ({isKey}) => (isKey ? 10 : 1)));
	return meant ?? [{path, ...complaintOf(issue, field), isKey: issue.code === 'invalid_key'}];
}

function flawsOf(issues: readonly Issue[], parent: Path): Flaw[] {
	// A misspelt field would also be reported as a missing one.
	const misspelt = new Set(issues.filter(({code}) => code === 'unrecognized_keys').map(({path}) => path.join('.')));
	return issues
		.filter(({code, path}) => code !== 'custom' || !misspelt.has(path.join('.')))
		.flatMap((issue) => flawsOfIssue(issue, parent));
}

/** The value as the schema reads it, or everything that is wrong with it. */
export function check<Output>(schema: z.ZodType<Output>, value: unknown, path: Path): {data?: Output; flaws: Flaw[]} {
	const {data, error} = schema.safeParse(value, {reportInput: true});
	return {data, flaws: flawsOf(error?.issues ?? [], path)};
}
