import {message} from '../base/message.ts';
import {ParseError, type Place} from './parse-error.ts';
import {megabyte} from './text.ts';

/** The API server itself stores nothing over 3 MB. A list may be of any size. */
export const mostObjectMegabytes = 32;
export const mostDepth = 100;
export const mostEntries = 500_000;
export const mostUnpackedGigabytes = 32;
/** Beyond its first gigabyte. Logs shrink up to a hundredfold, and zeros a thousandfold. */
export const mostRatio = 200;
/** An archive is gone through twice, so one that comes through a pipe has to be held. */
export const mostPipedMegabytes = 1024;
const mostAliasMegabytes = 16;
const sizeOfValue = 8;

export const tooDeep = (place: Place) =>
	new ParseError(place, message('too-deep', mostDepth), message('check-right-file'));

/** Keeps one file's aliases from standing for more than can be read: nine short lines can name a billion values. */
export class Expansion {
	#left = mostAliasMegabytes * megabyte;

	/** Checks a value that was parsed from so many characters. */
	check(value: unknown, length: number, place: Place): void {
		const allowance = this.#left;
		this.#left += length * sizeOfValue;
		this.#visit(value, 0, place);
		this.#left = Math.min(this.#left, allowance);
	}

	#visit(value: unknown, depth: number, place: Place): void {
		this.#left -= sizeOfValue + (typeof value === 'string' ? value.length : 0);
		if (this.#left < 0) {
			throw new ParseError(place, message('aliases-too-large', mostAliasMegabytes), message('repeat-less'));
		}

		if (typeof value === 'object' && value !== null) {
			if (depth > mostDepth) {
				throw tooDeep(place);
			}

			for (const member of Object.values(value)) {
				this.#visit(member, depth + 1, place);
			}
		}
	}
}

export function checkDepth(value: unknown, place: Place): void {
	new Expansion().check(value, Infinity, place);
}
