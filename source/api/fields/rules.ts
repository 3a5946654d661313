import {distance} from 'fastest-levenshtein';
import {isFields} from '../../base/fields.ts';
import {message, type Message, type Sayable} from '../../base/message.ts';
import {isAmount} from '../quantity.ts';
import {plainLine} from '../../base/text.ts';

// Rules run on every field of every pod of a dump, so they mend values in place and build a path only on failure.

/** Checks a value that is not null, and gives it back in the API's own type. `isWritten`: by a person, not a server. */
export type Rule<Value = unknown> = (value: unknown, isWritten: boolean) => Value;

export class FieldError extends Error {
	constructor(
		readonly problem: Message,
		readonly path: Array<string | number> = [],
	) {
		super(problem.code);
	}
}

function describe(value: unknown): Sayable {
	if (typeof value !== 'object' && value !== undefined) {
		return plainLine(JSON.stringify(typeof value === 'string' ? value.slice(0, 60) : value));
	}

	return message(Array.isArray(value) ? 'a-list' : value ? 'a-map' : 'no-value');
}

export const expected = (what: Sayable, value: unknown) =>
	new FieldError(message('field-should-be', what, describe(value)));

function at(step: string | number, error: unknown): unknown {
	if (error instanceof FieldError) {
		error.path.unshift(step);
	}

	return error;
}

/** Kept to the letter, such as an annotation. */
export function verbatim(value: unknown): string {
	if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') {
		throw expected(message('a-text'), value);
	}

	return String(value);
}

const unusual = /[^ -~]/;

/** A name, label or message, which may be shown. */
export function text(value: unknown): string {
	const string = typeof value === 'string' ? value : verbatim(value);
	return unusual.test(string) ? plainLine(string) : string;
}

export function integer(value: unknown): number {
	// As kubectl does, read a leading zero as octal: file modes are written so.
	const number = typeof value === 'string' && value.trim() ? Number(value.replace(/^0(?=\d)/, '0o')) : value;
	if (typeof number !== 'number' || !Number.isInteger(number)) {
		throw expected(message('a-whole-number'), value);
	}

	return number;
}

export const between =
	(least: number, most: number): Rule<number> =>
	(value) => {
		const number = integer(value);
		if (number < least || number > most) {
			throw expected(message('a-number-between', least, most), value);
		}

		return number;
	};

export const count = between(0, 2 ** 31 - 1);

export const countOrPercent: Rule<number | string> = (value, isWritten) =>
	typeof value === 'string' && /^\d+%$/.test(value) ? value : count(value, isWritten);

export const boolean: Rule<boolean> = (value) => {
	if (typeof value === 'boolean') {
		return value;
	}

	if (typeof value !== 'string' || !/^(?:true|yes|y|on|false|no|n|off)$/i.test(value)) {
		throw expected(message('a-boolean'), value);
	}

	return /^(?:t|y|on)/i.test(value);
};

const timePattern = /^\d{4}-\d\d-\d\dT.*(?:Z|[+-]\d\d:\d\d)$/;

export const time: Rule<string> = (value) => {
	if (typeof value !== 'string' || !timePattern.test(value) || Number.isNaN(Date.parse(value))) {
		throw expected(message('a-time'), value);
	}

	return value;
};

export const quantity: Rule<string> = (value) => {
	const string = typeof value === 'object' ? '' : text(value).trim();
	if (!/^\d{1,15}(?:m|[KMG]i)?$/.test(string) && !isAmount(string)) {
		throw expected(message('a-quantity'), value);
	}

	return string;
};

export const oneOf =
	<Word extends string = string>(...words: Array<NoInfer<Word>>): Rule<Word> =>
	(value) => {
		if (value !== '' && !words.includes(value as Word)) {
			throw expected(message('one-of-words', words), value);
		}

		return value as Word;
	};

export const list =
	(rule: Rule): Rule =>
	(value, isWritten) => {
		if (!Array.isArray(value)) {
			throw expected(message('a-list'), value);
		}

		let index = 0;
		try {
			for (; index < value.length; index++) {
				value[index] = rule(value[index] ?? null, isWritten);
			}
		} catch (error) {
			throw at(index, error);
		}

		return value as unknown[];
	};

/** Any keys. As for the API server, one with no value has the empty one. An amount with none is absent. */
export const map =
	(rule: Rule<string>): Rule<Readonly<Record<string, string>>> =>
	(value, isWritten) => {
		if (!isFields(value)) {
			throw expected(message('a-map'), value);
		}

		for (const key of isWritten && rule === quantity ? Object.keys(value) : []) {
			if (value[key] === null) {
				Reflect.deleteProperty(value, key);
			}
		}

		const keys = Object.keys(value);
		for (const key of keys) {
			try {
				value[key] = rule(value[key] ?? '', isWritten);
			} catch (error) {
				throw at(key, error);
			}
		}

		const checked = value as Record<string, string>;
		const hasUnusualKey = keys.some((key) => unusual.test(key));
		return hasUnusualKey ? Object.fromEntries(keys.map((key) => [text(key), checked[key]!])) : checked;
	};

/** Stricter than a suggestion needs to be, since it decides whether something is refused. */
export const isSlipFor = (word: string, name: string): boolean =>
	distance(name.toLowerCase(), word.toLowerCase()) <= Math.min(2, (name.length - 1) / 4);

/** Known keys. A null is as good as absent, and so is an empty text that is not `verbatim`. */
export function fields(members: ReadonlyArray<{name: string; rule: Rule; need?: 'always' | 'if-written'}>): Rule {
	const byKey = new Map(members.map(({name, rule}) => [name, rule]));
	const required = members.filter(({need}) => need === 'always').map(({name}) => name);
	const needed = members.filter(({need}) => need).map(({name}) => name);
	return (value, isWritten) => {
		if (!isFields(value)) {
			throw expected(message('a-map'), value);
		}

		for (const key of Object.keys(value)) {
			const rule = byKey.get(key);
			if (rule) {
				try {
					const member = value[key];
					const checked = member === null || member === undefined ? undefined : rule(member, isWritten);
					value[key] = checked === '' && rule !== verbatim ? undefined : checked;
				} catch (error) {
					throw at(key, error);
				}
			} else if (isWritten) {
				// A misspelt field would be left out without a word. Other unknown fields may come from a newer Kubernetes.
				const meant = members.find(({name}) => isSlipFor(key, name));
				if (meant) {
					throw new FieldError(message('field-misspelt', meant.name), [key]);
				}
			}
		}

		const missing = (isWritten ? needed : required).find((key) => value[key] === undefined);
		if (missing) {
			throw new FieldError(message('field-missing'), [missing]);
		}

		return value;
	};
}

/** `spec.containers[0].name`. */
export const formatPath = (path: ReadonlyArray<string | number>): string =>
	plainLine(
		path.map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index > 0 ? '.' : ''}${step}`)).join(''),
	);
