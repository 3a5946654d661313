import {defineScalarTag, FAILSAFE_SCHEMA, loadAll, mergeTag, NOT_RESOLVED, nullCoreTag, YAMLException} from 'js-yaml';
import {InputError} from '../base/errors.ts';
import {plainLine} from '../base/text.ts';
import {Expansion, mostDepth, tooDeep} from './limits.ts';
import {megabyte} from './text.ts';
import {countLines, type Piece, type TextWindow} from './window.ts';

/** A longer list is parsed item by item, so an alias in it cannot reach into another item. */
const mostReadWhole = 2 * megabyte;

/** `1.10`, `007` and `True` stay text: they may be labels, and would lose their spelling. */
const losslessTag = (name: string, firstCharacters: string[], convert: (source: string) => number | boolean) =>
	defineScalarTag(`tag:yaml.org,2002:${name}`, {
		implicit: true,
		implicitFirstChars: firstCharacters,
		resolve: (source) => (String(convert(source)) === source ? convert(source) : NOT_RESOLVED),
		identify: () => false,
	});

const digits = [...'-0123456789'];
const schema = FAILSAFE_SCHEMA.withTags(
	nullCoreTag,
	mergeTag,
	losslessTag('bool', ['t', 'f'], (source) => source === 'true'),
	losslessTag('int', digits, Number),
	losslessTag('float', [], Number),
);

function hintFor(reason: string, text: string): string {
	if (text.includes('{{')) {
		return 'If this is a template, render it first: helm template CHART';
	}

	return reason.includes('duplicated')
		? 'Remove one of the two. Between two objects, put a line of ---.'
		: 'This is not valid YAML.';
}

class Parser {
	readonly #expansion = new Expansion();

	constructor(readonly name: string) {}

	parse(text: string, line: number): unknown[] {
		try {
			const values = loadAll(text, {schema, maxDepth: mostDepth});
			if (text.includes('&')) {
				this.#expansion.check(values, text.length, `${this.name}:${line}`);
			}

			// A parsed string is a view of the file's text, and a record that kept one would keep all of that in memory.
			// eslint-disable-next-line unicorn/prefer-structured-clone -- Several times slower.
			return JSON.parse(JSON.stringify(values)) as unknown[];
		} catch (error) {
			if (!(error instanceof YAMLException)) {
				throw error;
			}

			const where = `${this.name}:${line + (error.mark?.line ?? 0)}:${(error.mark?.column ?? 0) + 1}`;
			throw error.reason.includes('maxDepth')
				? tooDeep(where)
				: new InputError(`${where}: ${plainLine(error.reason)}.`, hintFor(error.reason, text));
		}
	}
}

const indexAfter = (text: string, pattern: RegExp): number | undefined => {
	const match = pattern.exec(text);
	return match ? match.index + match[0].length : undefined;
};

const documentEnd = /\n(?=---\s)/;
const itemsStart = /(?:^|\n)items:(?:[\t ]*(?:#.*)?\r?\n)+(?= *-\s)/;

// In kubectl's layout: the fields of a container, or of its status, that are never read.
const unreadBlock =
	/\n((?: {6}| {4}- )(?:env|envFrom|args|command|volumeMounts|securityContext|lifecycle|user|\w+Probe):)\r?\n[^]*?(?=\n(?! {7}| {6}- |\r?\n))/g;

/** Those blocks are most of a stored pod, and parsing is most of the time. Only a template's are needed, for its digest. */
function parseItem(text: string, line: number, parser: Parser): unknown {
	const isStoredPod = /\n {2}kind: Pod\r?\n/.test(text) && text.includes('\n    uid: ');
	try {
		return parser.parse(isStoredPod ? text.replaceAll(unreadBlock, '\n$1') : text, line).flat()[0];
	} catch {
		// Whole, so that a mistake is told with its true line.
		return parser.parse(text, line).flat()[0];
	}
}

async function* items(window: TextWindow, parser: Parser): AsyncGenerator<Piece> {
	const indent = window.text.indexOf('-');
	const itemStart = new RegExp(String.raw`^ {${indent}}-\s`);
	const itemEnd = new RegExp(String.raw`\n(?= {0,${indent}}[^\s#][^])`);
	while (itemStart.test(window.text)) {
		const {where, line} = window;
		const end = await window.find((text) => indexAfter(text, itemEnd));
		yield {type: 'item', value: parseItem(window.take(end ?? Infinity), line, parser), where};
		await window.find((text) => text[indent + 1]);
	}
}

/** Cuts up YAML documents, and the items of a long list. */
export async function* yamlPieces(window: TextWindow): AsyncGenerator<Piece> {
	const parser = new Parser(window.name);
	const isLongList = (text: string) => text.length > mostReadWhole && itemsStart.test(text);
	while (await window.find((text) => text[0])) {
		const {line} = window;
		await window.find((text) => documentEnd.test(text) || isLongList(text) || undefined);
		const text = window.text.slice(0, indexAfter(window.text, documentEnd));
		const where = `${window.name}:${line + countLines(text.slice(0, Math.max(0, text.search(/^(?!---) *[^\s#]/m))))}`;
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
