import {hash} from 'node:crypto';
import type {Fields} from './fields.ts';

const interned = new Map<string, WeakRef<WeakKey>>();
let sweepAt = 4096;

/** Forgets what has been collected, each time the table doubles: far cheaper than a finalizer for every entry. */
function sweep(): void {
	for (const [key, reference] of interned) {
		if (!reference.deref()) {
			interned.delete(key);
		}
	}

	sweepAt = 4096 + 2 * interned.size;
}

function internUnder<Value extends WeakKey>(json: string, make: () => Value): Value {
	// The text of a spec is larger than the spec.
	const key = json.length > 200 ? hash('sha256', json, 'base64') : json;
	const known = interned.get(key)?.deref();
	if (known) {
		return known as Value;
	}

	const value = make();
	interned.set(key, new WeakRef(value));
	if (interned.size >= sweepAt) {
		sweep();
	}

	return value;
}

/** The one shared object with the same JSON as `value`. */
export const intern = <Value extends WeakKey>(value: Value): Value => internUnder(JSON.stringify(value), () => value);

/** Converts values with the same JSON once, for as long as the result lives, without holding on to any of them. */
export const convertOnce =
	<Source, Result extends WeakKey>(convert: (source: Source) => Result, name: string) =>
	(source: Source): Result =>
		internUnder(name + JSON.stringify(source), () => convert(source));

/** Equality of JSON values, several times cheaper than `isDeepStrictEqual` or than comparing their text. */
function isSameJson(a: unknown, b: unknown): boolean {
	if (a === b) {
		return true;
	}

	if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
		return false;
	}

	if (Array.isArray(a)) {
		return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
	}

	const fields = Object.keys(a);
	const others = Object.keys(b);
	return (
		fields.length === others.length &&
		fields.every((field, index) => field === others[index] && isSameJson((a as Fields)[field], (b as Fields)[field]))
	);
}

/** For one field of objects read in order: a replica follows its sibling, so the last answer is tried first. */
export function inOrder<Source, Result>(read: (source: Source) => Result): (source: Source) => Result {
	let last: {source: Source; result: Result} | undefined;
	return (source) => {
		last = last && isSameJson(source, last.source) ? last : {source, result: read(source)};
		return last.result;
	};
}
