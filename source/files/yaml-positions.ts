import {Composer, isScalar, Lexer, LineCounter, Parser, visit, type CST, type Document} from 'yaml';
import {message, type Sayable} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {Expansion, mostDepth, tooDeep} from './limits.ts';
import {ParseError, type Place} from './parse-error.ts';
import {quotingAdvice} from './yaml-quoting.ts';

export type YamlDocument = {
	/** For finding where a value was written: each node has a `range` of offsets. */
	readonly document: Document.Parsed;
	/** The whole file. */
	readonly text: string;
	/** With aliases and merge keys resolved. */
	readonly value: unknown;
	positionAt(offset: number): {readonly line: number; readonly column: number};
};

/** `1.10`, `007` and `True` may be labels, and as a number or a boolean they would lose their spelling. */
function keepSpellings(document: Document): void {
	visit(document, (_, node) => {
		if (isScalar(node) && ['number', 'boolean'].includes(typeof node.value) && String(node.value) !== node.source) {
			node.value = node.source;
		}
	});
}

function valueOf(document: Document, place: Place): unknown {
	try {
		keepSpellings(document);
		// `Expansion` bounds aliases by what they stand for, where this library would count their uses.
		return document.toJS({maxAliasCount: -1});
	} catch (error) {
		throw new ParseError(place, `${plainLine((error as Error).message)}.`, message('check-anchors'));
	}
}

/** The parser keeps its own stack, but what comes after it recurses, and overflowing there can end the process. */
function* tokensOf(text: string, lineCounter: LineCounter, placeAt: (offset: number) => Place): Generator<CST.Token> {
	const parser = new Parser((offset) => {
		lineCounter.addNewLine(offset);
	});
	lineCounter.addNewLine(0);
	for (const lexeme of new Lexer().lex(text)) {
		yield* parser.next(lexeme);
		if (parser.stack.length > mostDepth + 2) {
			throw tooDeep(placeAt(parser.offset));
		}
	}

	yield* parser.end();
}

function errorLineIn(text: string): number {
	const lineCounter = new LineCounter();
	const tokens = tokensOf(text, lineCounter, () => ({file: ''}));
	const [error] = [...new Composer({logLevel: 'error'}).compose(tokens)].flatMap(({errors}) => errors);
	return error ? lineCounter.linePos(error.pos[0]).line - 1 : Infinity;
}

/** The documents of a small file that are not empty, with positions. A repeated key is refused. `name` is the file's, for messages. */
export function parseYaml(text: string, name: Sayable): YamlDocument[] {
	const lineCounter = new LineCounter();
	const expansion = new Expansion();
	const positionAt = (offset: number) => {
		const {line, col} = lineCounter.linePos(offset);
		return {line, column: col};
	};

	const placeAt = (offset: number) => ({file: name, ...positionAt(offset)});
	const composer = new Composer({merge: true, logLevel: 'error'});
	return [...composer.compose(tokensOf(text, lineCounter, placeAt))]
		.map((document) => {
			const [error] = document.errors;
			if (error) {
				const place = placeAt(error.pos[0]);
				const advice = quotingAdvice(text, place.line - 1, errorLineIn);
				throw advice
					? new ParseError(
							{file: name, line: advice.line + 1, column: advice.column},
							message('yaml-invalid'),
							advice.hint,
						)
					: new ParseError(place, `${plainLine(error.message)}.`, message('yaml-invalid'));
			}

			const place = placeAt(document.range[0]);
			const value = valueOf(document, place);
			expansion.check(value, document.range[2] - document.range[0], place);
			return {document, text, value, positionAt};
		})
		.filter(({value}) => value !== null);
}
