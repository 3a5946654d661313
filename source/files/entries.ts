import type {Buffer} from 'node:buffer';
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

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;
export const isZip = (head: Buffer): boolean => ['504b0304', '504b0506'].includes(head.toString('hex', 0, 4));
export const isTar = (head: Buffer): boolean => /^ustar(?:\0| {2}\0)/.test(head.toString('latin1', 257, 265));
