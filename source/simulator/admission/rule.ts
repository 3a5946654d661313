// What the rules for manifests are made of, and how they are run.
import type {ApiObject} from '../../api/objects.ts';
import {isFields, itemsIn, type Fields} from '../../base/fields.ts';

/** `isWhole`: the server has no field that is not shown here, so one that is absent is missing. */
export type Context = {readonly object: ApiObject; readonly isWhole: boolean};

/** A path, and what may be wrong with each map there. */
export type Rule = readonly [path: string, problem: (fields: Fields, context: Context) => string | false];

/** To a server, a null is a field left unset. */
export const has = (value: unknown) => value !== undefined && value !== null;
export const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
export const wrong = (field: string, value: unknown, why: string) =>
	`${field}: Invalid value: ${JSON.stringify(value)}: ${why}`;

/** For a field that is checked only if it is there. */
export const must = (field: string, isRight: (text: string) => boolean, why: string) => (fields: Fields) =>
	has(fields[field]) && !isRight(textOf(fields[field])) && wrong(field, fields[field], `must ${why}`);

export const oneOf = (field: string, ...words: string[]) =>
	must(field, (text) => text === '' || words.includes(text), `be ${words.join(' or ')}`);

export const needs =
	(field: string): Rule[1] =>
	(fields, {isWhole}) =>
		isWhole && !has(fields[field]) && `${field}: Required value`;

export const distinct =
	(field: string, ...lists: string[]) =>
	(fields: Fields) => {
		const values = lists.flatMap((list) => itemsIn(fields[list])).map((item) => item[field]);
		const twice = values.find((value, index) => value && values.indexOf(value) !== index);
		return has(twice) && `${lists[0]}.${field}: Duplicate value: ${JSON.stringify(twice)}`;
	};

export const under = (prefix: string, rules: readonly Rule[]) =>
	rules.map(([path, problem]): Rule => [path ? `${prefix}.${path}` : prefix, problem]);

/** The maps at a path, each with its own. An item of a list goes by its name. */
function mapsAt(value: unknown, [step, ...rest]: readonly string[], path = ''): Array<[string, Fields]> {
	if (Array.isArray(value)) {
		return itemsIn(value).flatMap((item, index) => {
			const label = typeof item.name === 'string' ? item.name : index;
			return mapsAt(item, step ? [step, ...rest] : [], `${path.slice(0, -1)}[${label}].`);
		});
	}

	if (!isFields(value)) {
		return [];
	}

	return step ? mapsAt(value[step], rest, `${path}${step}.`) : [[path, value]];
}

export const breachesOf = (rules: readonly Rule[], context: Context): string[] =>
	rules.flatMap(([path, problemOf]) =>
		mapsAt(context.object, path.split('.')).flatMap(([place, fields]) => {
			const problem = problemOf(fields, context);
			return problem ? [place + problem] : [];
		}),
	);
