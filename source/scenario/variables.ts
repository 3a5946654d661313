import {stringify} from 'safe-stable-stringify';
import {isFields} from '../base/fields.ts';

export type Value = string | number | boolean;
export type Values = Readonly<Record<string, Value>>;

/** Does nothing, needs no rights, and stops at once. */
export const defaultImage = 'registry.k8s.io/pause:3.10';

/** Every scenario can use these without declaring them. */
export const builtInVariables = ['namespace', 'image', 'zoneKey'];

export const variableName = /^[A-Za-z]\w*$/;

// `$$`, `$name` or `${name}`. Kubernetes' own `$(NAME)` is left alone.
const reference = /\$(?:\$|([A-Za-z]\w*)|{([A-Za-z]\w*)})/g;

export const variablesIn = (text: string): string[] =>
	[...text.matchAll(reference)].flatMap(([, bare, braced]) => bare ?? braced ?? []);

export const hasVariables = (value: unknown): boolean => variablesIn(stringify(value) ?? '').length > 0;

type LookUp = (name: string) => Value | undefined;

const fillText = (text: string, lookUp: LookUp): string =>
	text.replaceAll(reference, (whole, bare?: string, braced?: string) => {
		const name = bare ?? braced;
		return name === undefined ? '$' : String(lookUp(name) ?? whole);
	});

/** Fills in the variables that have a value, in keys too. A variable that stands alone keeps its type. */
export function substitute(value: unknown, lookUp: LookUp): unknown {
	if (typeof value === 'string') {
		const [name = ''] = variablesIn(value);
		const isAlone = value === `$${name}` || value === `\${${name}}`;
		return (isAlone ? lookUp(name) : undefined) ?? fillText(value, lookUp);
	}

	if (Array.isArray(value)) {
		return value.map((item) => substitute(item, lookUp));
	}

	return isFields(value)
		? Object.fromEntries(Object.entries(value).map(([key, item]) => [fillText(key, lookUp), substitute(item, lookUp)]))
		: value;
}

/** A field that takes one item or a list, as a list. */
export const listOf = <Item>(value: Item | Item[] | undefined): Item[] =>
	Array.isArray(value) ? value : value === undefined ? [] : [value];
