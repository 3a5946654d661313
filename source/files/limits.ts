import {InputError} from '../base/errors.ts';
import {megabyte} from './text.ts';

/** The API server itself stores nothing over 3 MB. A list may be of any size. */
export const mostObjectMegabytes = 32;
export const mostDepth = 100;
const mostAliasMegabytes = 16;
const sizeOfValue = 8;

export const tooDeep = (where: string): InputError =>
	new InputError(`${where}: nested more than ${mostDepth} levels deep.`, 'Check that it is the right file.');

/** Keeps one file's aliases from standing for more than can be read: nine short lines can name a billion values. */
export class Expansion {
	#left = mostAliasMegabytes * megabyte;

	/** Checks a value that was parsed from so many characters. */
	check(value: unknown, length: number, where: string): void {
		const allowance = this.#left;
		this.#left += length * sizeOfValue;
		this.#visit(value, 0, where);
		this.#left = Math.min(this.#left, allowance);
	}

	#visit(value: unknown, depth: number, where: string): void {
		this.#left -= sizeOfValue + (typeof value === 'string' ? value.length : 0);
		if (this.#left < 0) {
			throw new InputError(
				`${where}: aliases expand to more than the limit of ${mostAliasMegabytes} MB.`,
				'Write the repeated parts out, or repeat less.',
			);
		}

		if (typeof value === 'object' && value !== null) {
			if (depth > mostDepth) {
				throw tooDeep(where);
			}

			for (const member of Object.values(value)) {
				this.#visit(member, depth + 1, where);
			}
		}
	}
}

export function checkDepth(value: unknown, where: string): void {
	new Expansion().check(value, Infinity, where);
}
