import {defineScalarTag, FAILSAFE_SCHEMA, loadAll, mergeTag, NOT_RESOLVED, nullCoreTag, YAMLException} from 'js-yaml';
import {message, type Sayable} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {Expansion, mostDepth, tooDeep} from './limits.ts';
import {ParseError} from './parse-error.ts';
import {quotingAdvice} from './yaml-quoting.ts';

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

/** Two objects or lists with no `---` between them. To take the later keys would drop the first without a word. */
const runTogether = /^kind:[^]*?^kind:/m;
const twoBodies = /^(metadata|items):[^]*?^\1:/m;

function errorLineIn(text: string): number {
	try {
		loadAll(text, {schema, maxDepth: mostDepth, json: true});
		return Infinity;
	} catch (error) {
		return (error instanceof YAMLException ? error.mark?.line : undefined) ?? 0;
	}
}

/** Parses the parts of one file. As for kubectl, a repeated key takes its later value. */
export class YamlParser {
	readonly #expansion = new Expansion();

	constructor(readonly file: Sayable) {}

	/** The documents of a text that starts on that line. */
	parse(text: string, line: number): unknown[] {
		// A parsed string is a view of the file's text, and a record that kept one would keep all of that in memory.
		return JSON.parse(this.toJson(text, line)) as unknown[];
	}

	toJson(text: string, line: number, refusesRepeatedKeys = runTogether.test(text) && twoBodies.test(text)): string {
		const {file} = this;
		try {
			const values = loadAll(text, {
				schema,
				maxDepth: mostDepth,
				json: !refusesRepeatedKeys,
			});
			if (text.includes('&')) {
				this.#expansion.check(values, text.length, {file, line});
			}

			return JSON.stringify(values);
		} catch (error) {
			if (!(error instanceof YAMLException)) {
				throw error;
			}

			const {reason, mark} = error;
			const place = {file, line: line + (mark?.line ?? 0), column: (mark?.column ?? 0) + 1};
			const advice =
				!text.includes('{{') && !reason.includes('duplicated') && quotingAdvice(text, mark?.line ?? 0, errorLineIn);
			if (advice) {
				throw new ParseError(
					{file, line: line + advice.line, column: advice.column},
					message('yaml-invalid'),
					advice.hint,
				);
			}

			// What it takes for an alias or a tag may be a password.
			const problem = plainLine(reason.replace(/(?<=alias|tag|tag handle) ["!].*|(?<=characters):.*/s, ''));
			const mistake = reason.includes('duplicated') ? 'yaml-run-together' : 'yaml-invalid';
			throw reason.includes('maxDepth')
				? tooDeep(place)
				: new ParseError(place, `${problem}.`, message(text.includes('{{') ? 'yaml-template' : mistake));
		}
	}
}

/** The documents of a small file that are not empty. `name` is the file's, for messages. */
export const loadYaml = (text: string, name: Sayable): unknown[] =>
	new YamlParser(name).parse(text, 1).filter((value) => value !== null);
