import type * as z from 'zod';
import {suggestion} from '../../base/spelling.ts';
import {listed} from '../../base/text.ts';

export type Path = readonly PropertyKey[];

/** Something wrong at a place in a scenario: with its key if `isKey`, else with its value. */
export type Flaw = {readonly path: Path; readonly message: string; readonly isKey?: boolean};

type Issue = z.core.$ZodIssue;

export const didYouMean = (word: string, words: readonly string[]): string =>
	suggestion(word, words, words.length > 0 ? `Use one of: ${listed(words, 30)}.` : '');

const typeNames = new Map([
	['string', 'text'],
	['int', 'a whole number'],
	['number', 'a number'],
	['boolean', 'true or false'],
	['array', 'a list'],
	['object', 'a mapping'],
	['record', 'a mapping'],
]);

/** The types that were expected, if all that is wrong is the type of the value itself. */
function expectedTypes([issue, ...others]: readonly Issue[]): string[] {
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

	return [issue.message.startsWith('text ') ? issue.message : (typeNames.get(issue.expected) ?? issue.expected)];
}

function subjectOf(path: Path): string {
	const field = path.findLast((part) => typeof part === 'string');
	return field === undefined ? 'A scenario' : `"${field}"`;
}

const typeMessage = (types: readonly string[], path: Path, input: unknown): string =>
	`${subjectOf(path)} ${input === undefined ? 'is missing' : `takes ${[...new Set(types)].join(' or ')}`}.`;

function flawsOfIssue(issue: Issue, parent: Path): Flaw[] {
	const path = [...parent, ...issue.path];
	const types = expectedTypes([{...issue, path: []}]);
	if (types.length > 0) {
		return [{path, message: typeMessage(types, path, issue.input)}];
	}

	if (issue.code === 'unrecognized_keys') {
		return issue.keys.map((key) => ({
			path: [...path, key],
			message: `"${key}" is not a field here. ${didYouMean(key, issue.message.split(' '))}`,
			isKey: true,
		}));
	}

	if (issue.code === 'invalid_union') {
		// The form that the writer meant is the one with the fewest unknown fields, then the fewest mistakes.
		const cost = (flaws: Flaw[]) => flaws.reduce((sum, {isKey}) => sum + (isKey ? 10 : 1), 0);
		const forms = issue.errors.filter((form) => expectedTypes(form).length === 0).map((form) => flawsOf(form, path));
		return forms.toSorted((a, b) => cost(a) - cost(b))[0] ?? [{path, message: issue.message}];
	}

	if (issue.code === 'invalid_key') {
		return [{path, message: issue.issues[0]?.message ?? issue.message, isKey: true}];
	}

	if (issue.code === 'invalid_value') {
		const given = String(issue.input);
		return [{path, message: `"${given}" is not allowed here. ${didYouMean(given, issue.values.map(String))}`}];
	}

	if (issue.code === 'too_small') {
		const least =
			issue.origin === 'number' ? `be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}` : 'not be empty';
		return [{path, message: `${subjectOf(path)} must ${least}.`}];
	}

	return [{path, message: issue.message}];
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
