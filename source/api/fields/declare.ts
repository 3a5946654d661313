// A field is declared once. Its type, its place in the allowlist and the rule that files are held to all follow.
import {mapValues} from 'es-toolkit';
import {ifAny, prune, type Shape} from '../read/prune.ts';
import {fields, list, verbatim, type Rule} from './rules.ts';

export class Field<Value = unknown, Need = 'always' | 'if-written' | undefined> {
	declare readonly type: Value;

	constructor(
		readonly rule: Rule,
		/** Undefined if it is not kept. */
		readonly shape: Shape | undefined,
		readonly need?: Need,
	) {}
}

/** A rule for a plain value, `[item]` for a list, or `{name: field}` for a map with known keys. */
export type Declaration = Field | Rule | readonly Declaration[] | Declarations;
export type Declarations = {readonly [name: string]: Declaration};

type NamesOf<Of, Wanted> = {[Name in keyof Of]: Of[Name] extends Wanted ? Name : never}[keyof Of];
type RequiredIn<Of> = NamesOf<Of, Field<unknown, 'always'>>;
type OptionalIn<Of> = Exclude<keyof Of, RequiredIn<Of> | NamesOf<Of, Field<never>>>;

export type ValueOf<Of> = Of extends Field<infer Value> | Rule<infer Value>
	? Value
	: Of extends ReadonlyArray<infer Item>
		? ReadonlyArray<ValueOf<Item>>
		: {readonly [Name in RequiredIn<Of>]: ValueOf<Of[Name]>} & {readonly [Name in OptionalIn<Of>]?: ValueOf<Of[Name]>};

function listField({rule, shape}: Field): Field {
	const kept = (items: unknown[]) => ifAny(shape === true ? items : items.map((item) => prune(item, shape)));
	// Of itself, `prune` walks only lists of maps.
	return new Field(list(rule), typeof shape === 'object' ? shape : kept);
}

function mapField(declarations: Declarations): Field {
	const members = Object.entries(declarations).map(([name, member]) => ({name, ...fieldOf(member)}));
	const kept = members.flatMap(({name, shape}) => (shape ? [[name, shape] as const] : []));
	return new Field(fields(members), Object.fromEntries(kept));
}

export function fieldOf<Of extends Declaration>(declaration: Of): Field<ValueOf<Of>>;
export function fieldOf(declaration: Declaration): Field {
	if (declaration instanceof Field) {
		return declaration;
	}

	if (typeof declaration === 'function') {
		return new Field(declaration, declaration === verbatim ? String : true);
	}

	return Array.isArray(declaration)
		? listField(fieldOf(declaration[0] as Field))
		: mapField(declaration as Declarations);
}

const withNeed =
	<const Need>(need: Need) =>
	<Of extends Declaration>(declaration: Of) => {
		const {rule, shape} = fieldOf(declaration);
		return new Field<ValueOf<Of>, Need>(rule, shape, need);
	};

export const required = withNeed('always');

/** A person has to give it, though a server's object may have been trimmed of it. */
export const needed = withNeed('if-written');

/** Checked in a file, and not kept. */
export const unread = (declaration: Declaration) => new Field<never, undefined>(fieldOf(declaration).rule, undefined);

/** The same for several. */
export const allUnread = <Of extends Declarations>(declarations: Of) =>
	mapValues(declarations, (declaration) => unread(declaration));

/** Kept in the form that `read` gives it. */
export const converted = <Value>(declaration: Declaration, read: (given: never) => Value | undefined) =>
	new Field<Value, undefined>(fieldOf(declaration).rule, read);

/** The same declaration for several names. */
export const each = <Of extends Declaration, Name extends string>(declaration: Of, ...names: Name[]) =>
	Object.fromEntries(names.map((name) => [name, declaration])) as Record<Name, Of>;
