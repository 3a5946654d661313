// `kubectl cluster-info dump` prints each container's logs among its lists. They can hold any bytes, so they go before decoding.
import {Buffer} from 'node:buffer';
import {getBOMEncoding} from '@exodus/bytes/encoding-lite.js';
import {InputError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Bytes} from './text.ts';

/** More than the bytes of any line that starts or ends a log. */
const longestMark = 2048;

function marksIn(encoding: ReturnType<typeof getBOMEncoding>) {
	const encode = (text: string) => {
		const bytes = Buffer.from(text, encoding?.startsWith('utf-16') ? 'utf16le' : 'utf8');
		return encoding === 'utf-16be' ? bytes.swap16() : bytes;
	};

	return {
		start: encode('\n==== START logs for container '),
		end: encode('==== END logs for container '),
		close: encode(' ===='),
		// Older versions sign off.
		farewell: encode('\nCluster info dumped to standard output'),
	};
}

class LogFilter {
	/** What ends the log that is being skipped. It names the container, so a log that quotes another's does not end. */
	awaited: Uint8Array | undefined;
	#rest = Buffer.alloc(0);

	constructor(readonly marks: ReturnType<typeof marksIn>) {}

	/** Holds back what may be the start of a mark, until there is no more to come. */
	*pass(chunk?: Uint8Array): Generator<Uint8Array> {
		const {start, end, close, farewell} = this.marks;
		let bytes = chunk ? Buffer.concat([this.#rest, chunk]) : this.#rest;
		// The decoder judges by the first bytes that it gets, so those must not be few.
		const most = bytes.length < 2 * longestMark ? bytes.length : longestMark;
		const held = chunk ? most : 0;
		for (;;) {
			const index = bytes.indexOf(this.awaited ?? start);
			if (index === -1 || index >= bytes.length - held) {
				break;
			}

			if (this.awaited) {
				bytes = bytes.subarray(index + this.awaited.length);
				this.awaited = undefined;
			} else {
				yield bytes.subarray(0, index);
				bytes = bytes.subarray(index + start.length);
				const names = bytes.subarray(0, bytes.subarray(0, longestMark).indexOf(close) + close.length);
				this.awaited = Buffer.concat([end, names]);
			}
		}

		const cut = Math.max(0, bytes.length - held);
		this.#rest = bytes.subarray(cut);
		if (!this.awaited && cut > 0) {
			yield bytes.subarray(0, !chunk && bytes.includes(farewell) ? bytes.indexOf(farewell) : cut);
		}
	}
}

export async function* withoutLogs(bytes: Bytes, name: Sayable): AsyncGenerator<Uint8Array> {
	let filter: LogFilter | undefined;
	for await (const chunk of bytes) {
		filter ??= new LogFilter(marksIn(getBOMEncoding(chunk)));
		yield* filter.pass(chunk);
	}

	yield* filter?.pass() ?? [];
	if (filter?.awaited) {
		throw new InputError(message('logs-cut-short', name));
	}
}
