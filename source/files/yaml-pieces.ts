import {megabyte} from './text.ts';
import {countLines, type Piece, type TextWindow} from './window.ts';
import {RepeatParser} from './yaml-repeats.ts';
import {YamlParser} from './yaml.ts';

/** A longer list is parsed item by item, so an alias in it cannot reach into another item. */
const mostReadWhole = 2 * megabyte;

const indexAfter = (text: string, pattern: RegExp): number | undefined => {
	const match = pattern.exec(text);
	return match ? match.index + match[0].length : undefined;
};

const documentEnd = /\n(?=---\s)/;
const itemsStart = /(?:^|\n)items:(?:[\t ]*(?:#.*)?\r?\n)+(?= *-\s)/;

async function* items(window: TextWindow, parser: RepeatParser): AsyncGenerator<Piece> {
	const indent = window.text.indexOf('-');
	const itemStart = new RegExp(String.raw`^ {${indent}}-\s`);
	const itemEnd = new RegExp(String.raw`\n(?= {0,${indent}}[^\s#][^])`);
	while (itemStart.test(window.text)) {
		const {where, line} = window;
		const end = await window.find((text) => indexAfter(text, itemEnd));
		yield {type: 'item', value: parser.parse(window.take(end ?? Infinity), line).flat()[0], where};
		await window.find((text) => text[indent + 1]);
	}
}

/** Cuts up YAML documents, and the items of a long list. */
export async function* yamlPieces(window: TextWindow): AsyncGenerator<Piece> {
	const parser = new RepeatParser(new YamlParser(window.name));
	const isLongList = (text: string) => text.length > mostReadWhole && itemsStart.test(text);
	while (await window.find((text) => text[0])) {
		const {line} = window;
		await window.find((text) => documentEnd.test(text) || isLongList(text) || undefined);
		const text = window.text.slice(0, indexAfter(window.text, documentEnd));
		const preamble = text.slice(0, Math.max(0, text.search(/^(?!---) *[^\s#]/m)));
		const where = {file: window.name, line: line + countLines(preamble)};
		let head = '';
		if (isLongList(text)) {
			head = window.take(indexAfter(text, itemsStart) ?? 0);
			yield {type: 'head', value: parser.parse(head, line).at(-1), where};
			yield* items(window, parser);
		}

		// After a list's last item, the next document may start at once.
		const end = head && /^---\s/.test(window.text) ? 0 : await window.find((text) => indexAfter(text, documentEnd));
		const start = window.line - countLines(head);
		for (const value of parser.parse(head + window.take(end ?? Infinity), start)) {
			yield {type: 'document', value, where};
		}
	}
}
