import {InputError} from '../base/errors.ts';
import {message, type Message, type Sayable} from '../base/message.ts';

/** `items` leads into lists that were parsed whole, and so have no lines. */
export type Place = {
	readonly file: Sayable;
	readonly line?: number;
	readonly column?: number;
	readonly items?: readonly number[];
};

/** A mistake at some place in a file. Its `text` is the place and then the `problem`. */
export class ParseError extends InputError {
	readonly file: Sayable;
	readonly line: number;
	readonly column: number;

	constructor(
		{file, line, column, items = []}: Place,
		readonly problem: Sayable,
		hint: Message,
	) {
		super(message('file-problem', file, [line ?? 0, column ?? 0].filter(Boolean), items, problem), hint);
		this.file = file;
		this.line = line ?? 1;
		this.column = column ?? 1;
	}
}

/** A fault of a whole archive, as against one of the files in it. */
export class ArchiveError extends InputError {}
