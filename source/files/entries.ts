import type {Bytes} from './text.ts';

export type Entry = {
	/** As messages give it. */
	readonly label: string;
	/** With `/` between its parts, from the folder's own name or the archive's top. */
	readonly path: string;
	/** Good until the next entry is asked for. */
	readonly bytes: () => Bytes;
};

/** A collection's entries can be gone through more than once. */
export type Source =
	| {readonly isCollection: true; readonly entries: () => AsyncIterable<Entry> | Iterable<Entry>}
	| {readonly isCollection: false; readonly bytes: Bytes};

export const isSkipped = (name: string): boolean => /^\.(?!\.?$)|^node_modules$/.test(name);

const textAt = (head: Uint8Array, start: number, end: number) => String.fromCodePoint(...head.subarray(start, end));

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;
export const isZip = (head: Uint8Array): boolean => ['PK\u0003\u0004', 'PK\u0005\u0006'].includes(textAt(head, 0, 4));
export const isTar = (head: Uint8Array): boolean => /^ustar(?:\0| {2}\0)/.test(textAt(head, 257, 265));
