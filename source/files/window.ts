import {message, type Sayable} from '../base/message.ts';
import {mostObjectMegabytes} from './limits.ts';
import {ParseError, type Place} from './parse-error.ts';
import {megabyte, nameOf, streamText} from './text.ts';

/**
What a file is cut into. A list may be too large to hold, so it can come as its `head` (the fields before `items`), each
`item`, and then the `document` with no items left in it.
*/
export type Piece = {readonly type: 'head' | 'item' | 'document'; readonly value: unknown; readonly where: Place};

export function countLines(text: string): number {
	let count = 0;
	for (let index = text.indexOf('\n'); index !== -1; index = text.indexOf('\n', index + 1)) {
		count++;
	}

	return count;
}

/** The part of a file that has been read but not yet taken. */
export class TextWindow {
	readonly name: Sayable;
	text = '';
	/** The line on which `text` starts. */
	line = 1;
	readonly #pieces: AsyncGenerator<string>;

	constructor(path: string, pieces = streamText(path)) {
		this.name = nameOf(path);
		this.#pieces = pieces;
	}

	get where(): Place {
		return {file: this.name, line: this.line};
	}

	/** Reads on, if there is more. It doubles the text, so that searching it again each time stays linear. */
	async extend(): Promise<boolean> {
		const {length} = this.text;
		if (length >= mostObjectMegabytes * megabyte) {
			throw new ParseError(this.where, message('object-too-large', mostObjectMegabytes), message('only-lists-larger'));
		}

		while (this.text.length <= Math.min(length * 2, mostObjectMegabytes * megabyte)) {
			const next = await this.#pieces.next();
			if (next.done) {
				break;
			}

			this.text += next.value;
		}

		return this.text.length > length;
	}

	/** Reads on until `search` finds something in the text. Undefined at the end of the file. */
	async find<Found>(search: (text: string) => Found | undefined): Promise<Found | undefined> {
		let found = search(this.text);
		while (found === undefined && (await this.extend())) {
			found = search(this.text);
		}

		return found;
	}

	take(length: number): string {
		const taken = this.text.slice(0, length);
		this.text = this.text.slice(length);
		this.line += countLines(taken);
		return taken;
	}

	async close(): Promise<void> {
		await this.#pieces.return(undefined);
	}
}
