import {message, type Sayable} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {mostDepth, tooDeep} from './limits.ts';
import {ParseError, type Place} from './parse-error.ts';
import {countLines, type Piece, type TextWindow} from './window.ts';

const usualItemLength = 32 * 1024;

const token = /[[\]{}"]/g;

function endOfString(text: string, start: number): number | undefined {
	for (let quote = text.indexOf('"', start); quote !== -1; quote = text.indexOf('"', quote + 1)) {
		let backslashes = 0;
		while (text[quote - backslashes - 1] === '\\') {
			backslashes++;
		}

		if (backslashes % 2 === 0) {
			return quote + 1;
		}
	}

	return undefined;
}

type Scan = {readonly depth?: number; readonly stopsAtItems?: boolean};

/** Where the brackets close, or with `stopsAtItems` where the outermost object's `items` open. */
function scan(text: string, where: Place, {depth = 0, stopsAtItems = false}: Scan): number | undefined {
	let key = 0;
	for (token.lastIndex = 0; token.test(text);) {
		const end = token.lastIndex;
		const character = text[end - 1];
		if (character === '"') {
			key = end;
			token.lastIndex = endOfString(text, end) ?? text.length;
			continue;
		}

		depth += character === '{' || character === '[' ? 1 : -1;
		if (depth <= 0 || (stopsAtItems && depth === 2 && character === '[' && text.startsWith('items"', key))) {
			return end;
		}

		if (depth > mostDepth) {
			throw tooDeep(where);
		}
	}

	return undefined;
}

function parse(text: string, file: Sayable, line: number): unknown {
	try {
		return JSON.parse(text);
	} catch (error) {
		const [, reason = '', position = 0] =
			/^(.*?)(?: in JSON at position (\d+).*)?$/s.exec((error as Error).message) ?? [];
		const where = {file, line: line + countLines(text.slice(0, Number(position)))};
		// The text that V8 quotes may be a Secret's.
		throw new ParseError(
			where,
			`${plainLine(reason.replace(/^(Unexpected token) .*/s, '$1'))}.`,
			message('json-invalid'),
		);
	}
}

const cutShort = ({where}: TextWindow) => new ParseError(where, message('json-cut-short'), message('save-json-again'));

async function takeBalanced(window: TextWindow, options: Scan): Promise<string> {
	const end = await window.find((text) => scan(text, window.where, options));
	if (end === undefined) {
		throw cutShort(window);
	}

	return window.take(end);
}

/** Drops what comes before the next match, and gives its first character. */
async function skipTo(window: TextWindow, pattern: RegExp): Promise<string | undefined> {
	const match = await window.find((text) => pattern.exec(text) ?? undefined);
	window.take(match?.index ?? window.text.length);
	return match?.[0];
}

/**
A printer ends every item of a list alike, and searching for that ending is many times quicker than counting brackets.
A wrong guess cannot parse.
*/
function takeGuessed(window: TextWindow, ending: string): unknown {
	const index = window.text.indexOf(ending);
	const end = index + ending.indexOf('}') + 1;
	try {
		const value: unknown = index === -1 ? undefined : JSON.parse(window.text.slice(0, end));
		window.take(index === -1 ? 0 : end);
		return value;
	} catch {
		return undefined;
	}
}

async function* items(window: TextWindow): AsyncGenerator<Piece> {
	let ending: string | undefined;
	for (let next = await skipTo(window, /[^\s,]/); next !== ']'; next = await skipTo(window, /[^\s,]/)) {
		const {where, line} = window;
		if (next === undefined) {
			throw cutShort(window);
		}

		if (next !== '{') {
			// This is no list of objects, or a broken one. Whoever takes the items can tell which.
			const end = await window.find((text) => scan(text, where, {depth: 1}));
			yield* (parse(`[${window.take((end ?? Infinity) - 1)}]`, window.name, line) as unknown[]).map(
				(value) => ({type: 'item', value, where}) as const,
			);
			return;
		}

		// An item that straddles the end of the window would otherwise have its brackets counted.
		if (ending && window.text.length < usualItemLength) {
			await window.extend();
		}

		let value = ending && takeGuessed(window, ending);
		if (!value) {
			const text = await takeBalanced(window, {});
			value = parse(text, window.name, line);
			ending = text.includes('\n')
				? text.slice(text.lastIndexOf('\n'))
				: /^,\r?\n/.exec(window.text)?.[0].replace(',', '},');
		}

		yield {type: 'item', value, where};
	}
}

/** Cuts up JSON objects, lists and arrays that follow one another. */
export async function* jsonPieces(window: TextWindow): AsyncGenerator<Piece> {
	for (let next = await skipTo(window, /[^\s-]/); next; next = await skipTo(window, /[^\s-]/)) {
		const {where, line, name} = window;
		if (next === '[') {
			window.take(1);
			yield* items(window);
			window.take(1);
			yield {type: 'document', value: {kind: 'List'}, where};
		} else if (next === '{') {
			let text = await takeBalanced(window, {stopsAtItems: true});
			if (text.endsWith('[')) {
				yield {type: 'head', value: parse(`${text}]}`, name, line), where};
				yield* items(window);
				text += await takeBalanced(window, {depth: 2});
			}

			yield {type: 'document', value: parse(text, name, window.line - countLines(text)), where};
		} else {
			throw new ParseError(where, message('text-after-json'), message('remove-that-text'));
		}
	}
}
