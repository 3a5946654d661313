// Replicas repeat most of one another's text, and parsing is most of the time that a YAML dump takes.
import {attempt} from 'es-toolkit/util';
import {megabyte} from './text.ts';
import type {YamlParser} from './yaml.ts';

/** A key that is alone on its line, so that its value is the block below. Deeper ones are too small to matter. */
const opening = /\n( {0,16}(?:- )?)\w+:(?=\r?\n)/g;

/** What tells replicas apart, in those spellings that can only be text and need no escape in JSON. */
const ownValue =
	/(\n *(?:- )?(?:name|uid|ip|nodeName|resourceVersion|\w+(?:Time|Timestamp|At|IP|ID)): )(?:(["'])([\w.:-]*)\2|((?:[a-z]+[-:]|\w+-\w+-|\d+\.\d+\.)[\w./:@-]*\w))(?=\r?\n)/g;

/** Stand-ins are plain text. One that was put inside a long text does not come back as a value, and that shows. */
const standIn = 'kubedrill~';
const valueStandIns = /"kubedrill~"/g;
const blockStandIns = /"kubedrill~(\d+)"/g;

/** Anchors and merges reach across blocks, and JavaScript puts keys that are numbers out of order. */
const entangled = /kubedrill~|<<|[\s,[{]&[\w-]|\n *(?:- )?["']?\d+["']? *:/;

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
		const [, values] = entangled.test(`\n${text}`) ? [] : attempt(() => this.#parseAlike(text));
		// Whole, so that a mistake is told with its true line.
		return values ?? this.parser.parse(text, line);
	}

	#parseAlike(text: string): unknown[] | undefined {
		const values: string[] = [];
		const alike = text.replaceAll(ownValue, (_, key: string, ...[, quoted, plain]: Array<string | undefined>) => {
			values.push(`"${quoted ?? plain}"`);
			return key + standIn;
		});
		let used = 0;
		const json = this.#jsonOfShortened(alike)?.replaceAll(valueStandIns, () => values[used++]!);
		return json && used === values.length ? (JSON.parse(json) as unknown[]) : undefined;
	}

	#jsonOfShortened(text: string): string | undefined {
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

		let missing = taken.length;
		const json = this.parser
			.toJson(shortened + text.slice(copied), 1, true)
			.replaceAll(blockStandIns, (_, index: string) => {
				missing--;
				return taken[Number(index)]!;
			});
		return missing === 0 ? json : undefined;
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

		const [, parsed] = known === false ? attempt(() => this.parser.toJson(`_:${block}`, 1, true)) : [];
		const json = known === false && (/^\[{"_":([[{].*)}]$/s.exec(parsed ?? '')?.[1] ?? '');
		this.#remembered += block.length;
		this.#blocks.set(block, json);
		return json;
	}
}
