// Collectors write over values with no regard for syntax or type.
import {escapeRegExp} from 'es-toolkit';
import type {AnyRecord} from '../../api/records.ts';
import {isFields, type Fields} from '../../base/fields.ts';

/** Quotes a mask that stands where a number stood. */
export async function* withMasksQuoted(pieces: AsyncIterable<string>, mask: string): AsyncGenerator<string> {
	const value = String.raw`[\d.]{0,20}${escapeRegExp(mask)}[\d.]{0,20}`;
	const before = String.raw`[^\\]": *|^ *(?:- +)?(?:[\w./-]+: +)?`;
	const bare = new RegExp(String.raw`${value}(?= *(?:[,\]}]|\r?$))(?<=(?:${before})${value})`, 'gm');
	const quoted = (text: string) => (text.includes(mask) ? text.replaceAll(bare, '"$&"') : text);
	let rest = '';
	for await (const piece of pieces) {
		const text = rest + piece;
		const cut = piece.includes('\n') ? text.lastIndexOf('\n') + 1 : Math.max(0, text.length - 1024);
		rest = text.slice(cut);
		yield quoted(text.slice(0, cut));
	}

	yield quoted(rest);
}

/** In place. An item of a list can only have been an empty text. */
export function clearBlanks(value: unknown, blank: string): void {
	if (typeof value !== 'object' || value === null) {
		return;
	}

	for (const [key, member] of Object.entries(value)) {
		if (member === blank) {
			Reflect.set(value, key, Array.isArray(value) ? '' : undefined);
		} else {
			clearBlanks(member, blank);
		}
	}
}

/** Whether there was such a field to clear. */
export function clearField(object: Fields, path: ReadonlyArray<string | number>): boolean {
	let parent: unknown = object;
	for (const step of path.slice(0, -1)) {
		parent = (parent as Fields | undefined)?.[step];
	}

	const key = String(path.at(-1));
	return isFields(parent) && parent[key] !== undefined && Reflect.deleteProperty(parent, key);
}

/** No verdict turns on these. A label counts only through a selector, which is then masked as well. */
const idleFields =
	/^(?:images?|labels|annotations|message|detail|env|\w+Probe|containerPort|defaultMode|resourceVersion|creationTimestamp|(?:start|last\w+)Time|(?:start|finish)edAt|osImage|kernelVersion|bootId)$/;

export const isIdleField = (name: string | number): boolean => idleFields.test(String(name));

export function isMasked(record: AnyRecord, mask: string): boolean {
	// Nodes that share a mask would be taken for one place.
	const places = Object.entries(record.kind === 'Node' ? record.labels : {}).filter(([key]) =>
		/hostname|topology/.test(key),
	);
	return JSON.stringify([record, places], (key, value: unknown) => (isIdleField(key) ? undefined : value)).includes(
		mask,
	);
}
