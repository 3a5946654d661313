// Replicas repeat most of one another's text, and parsing is most of the time that a YAML dump takes.
import {attempt} from 'es-toolkit/util';
import {megabyte} from './text.ts';
import type {YamlParser} from './yaml.ts';

/** A key that is alone on its line, so that its value is the block below. */
const opening = /\n( *(?:- )?)\w+:(?=\r?\n)/g;
const standIn = 'kubedrill-repeat-';
const standIns = new RegExp(String.raw`"${standIn}(\d+)"`, 'g');
const anchor = /(?:^|[\s,[{])&[\w-]/;

const shortestBlock = 48;
/** Replicas follow one another, so a short memory serves. */
const mostRemembered = 4 * megabyte;

const endings: RegExp[] = [];

/** Where the block of a key in that column ends. A list may start in the same column. */
function endOfBlock(text: string, start: number, column: number): number {
	endings[column] ??= new RegExp(String.raw`\n(?! {${column}}(?: |-\s)| *\r?\n)`, 'g');
	const ending = endings[column];
	ending.lastIndex = start;
	return ending.test(text) ? ending.lastIndex - 1 : text.length;
}

/** Gives what the parser would, but has it parse a block that keeps coming back only once. */
export class RepeatParser {
	/** A block's value as JSON, or false if it has been seen only once. Empty if it has none on its own. */
	readonly #blocks = new Map<string, string | false>();
	#remembered = 0;

	constructor(readonly parser: YamlParser) {}

	parse(text: string, line: number): unknown[] {
		const isPlain = !text.includes(standIn) && !(text.includes('&') && anchor.test(text));
		const [, values] = isPlain ? attempt(() => this.#parseShortened(text)) : [];
		// Whole, so that a mistake is told with its true line.
		return values ?? this.parser.parse(text, line);
	}

	#parseShortened(text: string): unknown[] | undefined {
		const taken: string[] = [];
		let shortened = '';
		let copied = 0;
		opening.lastIndex = 0;
		for (let match = opening.exec(text); match; match = opening.exec(text)) {
			const start = opening.lastIndex;
			const end = endOfBlock(text, start, match[1]!.length);
			const json = end - start >= shortestBlock && this.#jsonOf(text.slice(start, end + 1));
			if (json) {
				shortened += `${text.slice(copied, start)} ${standIn}${taken.push(json) - 1}`;
				copied = end;
				opening.lastIndex = end;
			}
		}

		// What only looked like a block, inside a long text, does not come back as a value.
		let missing = taken.length;
		const json = this.parser.toJson(shortened + text.slice(copied), 1).replaceAll(standIns, (_, index: string) => {
			missing--;
			return taken[Number(index)]!;
		});
		return missing === 0 ? (JSON.parse(json) as unknown[]) : undefined;
	}

	#jsonOf(block: string): string | false {
		const known = this.#blocks.get(block);
		if (typeof known === 'string') {
			return known;
		}

		if (this.#remembered > mostRemembered) {
			this.#blocks.clear();
			this.#remembered = 0;
		}

		const [, parsed] = known === false ? attempt(() => this.parser.toJson(`_:${block}`, 1)) : [];
		const json = known === false && (/^\[{"_":([[{].*)}]$/s.exec(parsed ?? '')?.[1] ?? '');
		this.#remembered += block.length;
		this.#blocks.set(block, json);
		return json;
	}
}
