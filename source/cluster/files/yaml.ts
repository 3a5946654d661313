import {LineCounter, parseAllDocuments, visit, type Document} from 'yaml';
import {InputError, messageOf} from '../../model/errors.ts';
import {plainLine} from '../../model/text.ts';
import {Expansion, tooDeep} from './limits.ts';

export type Position = {readonly line: number; readonly column: number};

export type YamlDocument = {
	/** For finding where a value was written: each node has a `range` of offsets. */
	readonly document: Document.Parsed;
	/** With aliases and merge keys resolved. */
	readonly value: unknown;
	positionAt(offset: number): Position;
};

/** `1.10`, `007` and `True` may be labels, and as a number or a boolean they would lose their spelling. */
function keepSpellings(document: Document): void {
	visit(document, {
		Scalar(_, node) {
			const {value, source} = node;
			if ((typeof value === 'number' || typeof value === 'boolean') && String(value) !== source) {
				node.value = source;
			}
		},
	});
}

function valueOf(document: Document, where: string): unknown {
	try {
		keepSpellings(document);
		// `Expansion` bounds aliases by what they stand for, where this library would count their uses.
		return document.toJS({maxAliasCount: -1});
	} catch (error) {
		throw error instanceof RangeError
			? tooDeep(where)
			: new InputError(`${where}: ${plainLine(messageOf(error))}.`, 'Check its anchors, aliases and merge keys.');
	}
}

/** The documents of a small file that are not empty, with positions. `name` is the file's, for messages. */
export function parseYaml(text: string, name: string): YamlDocument[] {
	const lineCounter = new LineCounter();
	const expansion = new Expansion();
	const positionAt = (offset: number): Position => {
		const {line, col} = lineCounter.linePos(offset);
		return {line, column: col};
	};

	const placeAt = (offset: number) => `${name}:${positionAt(offset).line}:${positionAt(offset).column}`;
	return parseAllDocuments(text, {lineCounter, merge: true, prettyErrors: false, logLevel: 'error'})
		.map(document => {
			const [error] = document.errors;
			if (error) {
				throw error.code === 'RESOURCE_EXHAUSTION'
					? tooDeep(placeAt(error.pos[0]))
					: new InputError(`${placeAt(error.pos[0])}: ${plainLine(error.message)}.`, 'This is not valid YAML.');
			}

			const where = placeAt(document.range[0]);
			const value = valueOf(document, where);
			expansion.check(value, document.range[2] - document.range[0], where);
			return {document, value, positionAt};
		})
		.filter(({value}) => value !== null);
}
