import {InputError} from '../base/errors.ts';
import {message, type Message, type Sayable} from '../base/message.ts';

export type Place = {readonly file: Sayable; readonly line?: number; readonly column?: number};

/** A file that cannot be parsed. Its `text` is the place and then the `problem`. */
export class ParseError extends InputError {
	readonly file: Sayable;
	readonly line: number;
	readonly column: number;

	constructor(
		{file, line, column}: Place,
		readonly problem: Sayable,
		hint: Message,
	) {
		super(message('file-problem', file, line, column, problem), hint);
		this.file = file;
		this.line = line ?? 1;
		this.column = column ?? 1;
	}
}
