import {createReadStream} from 'node:fs';
import process from 'node:process';
import {getSystemErrorMap} from 'node:util';
import {getBOMEncoding, TextDecoder} from '@exodus/bytes/encoding-lite.js';
import {InputError, messageOf} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import {plainLine} from '../base/text.ts';

export const megabyte = 2 ** 20;

/** Longer strings live outside V8's young generation, and so set off full collections, which grow with the cluster. */
const pieceSize = 32 * 1024;

/** A path as messages give it. */
export const nameOf = (path: string): Sayable => (path === '-' ? message('standard-input') : plainLine(path));

/** What the system said of a file, in words. */
export function fileError(verb: 'read' | 'write', path: string, error: unknown): InputError {
	const [code = '', reason = messageOf(error)] =
		getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
	return new InputError(message(`cannot-${verb}-file`, nameOf(path), reason, code), message('check-permissions'));
}

export type Bytes = AsyncIterable<Uint8Array>;

/** A file's bytes, or standard input's for `-`. */
export async function* streamBytes(path: string): AsyncGenerator<Uint8Array> {
	try {
		yield* (path === '-' ? process.stdin : createReadStream(path, {highWaterMark: megabyte})) as Bytes;
	} catch (error) {
		throw fileError('read', path, error);
	}
}

/** A file's text, piece by piece. Half a character at the very end is left out. */
export async function* streamText(path: string, stream: Bytes = streamBytes(path)): AsyncGenerator<string> {
	let decoder: InstanceType<typeof TextDecoder> | undefined;
	let endsLinesWithReturn: boolean | undefined;
	try {
		for await (const bytes of stream) {
			decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf8', {fatal: true});
			for (let start = 0; start < bytes.length; start += pieceSize) {
				const text = decoder.decode(bytes.subarray(start, start + pieceSize), {stream: true});
				// YAML allows a bare CR to end a line, but the `yaml` library and our own cutting look for LF.
				endsLinesWithReturn ??= /\r./s.test(text) && !text.includes('\n');
				yield endsLinesWithReturn ? text.replaceAll(/\r\n?/g, '\n') : text;
			}
		}
	} catch (error) {
		throw error instanceof TypeError ? new InputError(message('file-not-text', nameOf(path))) : error;
	}
}

/** The whole of a file that a person wrote. */
export async function readText(path: string, mostMegabytes = 4): Promise<string> {
	let text = '';
	for await (const piece of streamText(path)) {
		text += piece;
		if (text.length > mostMegabytes * megabyte) {
			throw new InputError(message('file-too-large', nameOf(path), mostMegabytes), message('check-right-file'));
		}
	}

	return text;
}
