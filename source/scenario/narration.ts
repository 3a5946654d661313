// Narration that is valid YAML, and yet is not read as its writer meant.
import {isEqual} from 'es-toolkit';
import {isMap, isNode, isScalar, isSeq, visit, type Node, type Pair, type YAMLMap} from 'yaml';
import {message, type Message} from '../base/message.ts';
import {plainLine} from '../base/text.ts';
import {entriesMeant, inQuotes, mendFlow} from '../files/yaml-quoting.ts';
import type {Mistake} from './errors.ts';
import {rejoinCommas} from './language.ts';
import type {Scenario} from './source-file.ts';

const textFields = new Set(['title', 'description', 'say', 'note', 'question', 'answer', 'goal', 'hints', 'lesson']);
/** Their fields are the user's own. */
const freeFields = new Set(['apply', 'deploy', 'patch', 'parameters', 'set']);

type Slip = {readonly offset: number; readonly text: Message};

const keyOf = ({key}: Pair) => (isScalar(key) ? String(key.value) : '');
const startOf = (node: unknown) => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
const endOf = (node: unknown) => (isNode(node) ? (node.range?.[1] ?? 0) : 0);

const isLanguage = (key: string) =>
	/^(?:english|anglais|french|fran[cç]ais|[a-z]{2}(?:[_-][a-z]{2})?)$/i.test(key) && key !== 'NB';

class Proofreader {
	constructor(private readonly source: string) {}

	/** `label` is what stands before the text: `say: ` or `- `. */
	slipsIn(node: unknown, label: string): Slip[] {
		if (isMap(node) && !this.#isProse(node)) {
			return node.flow && this.#isMisread(node)
				? [this.#slip(node, 'yaml-quote-flow', label + mendFlow(this.#written(node)))]
				: node.items.flatMap((pair) => (node.flow ? [] : this.slipsIn(pair.value, `${keyOf(pair)}: `)));
		}

		if (isMap(node)) {
			return [this.#slip(node, 'yaml-quote-colon', label + inQuotes(this.#written(node)))];
		}

		return isSeq(node) && node.flow
			? [{offset: startOf(node), text: message('yaml-quote-start', '[', label + inQuotes(this.#written(node)))}]
			: [];
	}

	/** In `{title: One, two, pods: …}`, the end of the title has become a field. */
	spillIn(holder: unknown, pair: Pair): Slip[] {
		const after = isMap(holder) && holder.flow ? holder.items.slice(holder.items.indexOf(pair) + 1) : [];
		const end = after.findIndex((other) => other.value !== null && !this.#hasSpacedColon(other));
		const last = (end === -1 ? after : after.slice(0, end)).at(-1);
		if (
			!last ||
			!isScalar(pair.value) ||
			(last.value !== null && /^\w+$/.test(keyOf(last)) && this.#hasSpacedColon(pair))
		) {
			return [];
		}

		const whole = this.source.slice(startOf(pair.value), endOf(last.value ?? last.key));
		return [this.#slip(pair.value, 'yaml-quote-flow', `${keyOf(pair)}: ${inQuotes(whole)}`)];
	}

	#slip(node: Node, code: `yaml-quote-${'flow' | 'colon'}`, mended: string): Slip {
		return {offset: startOf(node), text: message(code, plainLine(mended))};
	}

	#written(node: Node): string {
		return this.source
			.slice(startOf(node), endOf(node))
			.trim()
			.replaceAll(/\s*\n\s*/g, ' ');
	}

	#hasSpacedColon({key}: Pair): boolean {
		return this.source.startsWith(' :', endOf(key));
	}

	/** `Attention : ceci` on a line of its own is a mapping. */
	#isProse({flow, items: [first, second]}: YAMLMap): boolean {
		if (flow === true || !first || second || isLanguage(keyOf(first))) {
			return false;
		}

		return !/^[a-z]{3}$/.test(keyOf(first)) || this.#hasSpacedColon(first);
	}

	/** Most commas are put back by `rejoinCommas`. */
	#isMisread(map: YAMLMap): boolean {
		const isCut = map.items.some(
			(pair) =>
				pair.value === null || keyOf(pair).includes(' ') || (this.#hasSpacedColon(pair) && !isLanguage(keyOf(pair))),
		);
		const written = this.#written(map);
		const meant = entriesMeant(written).map(([key, text = '']) => [key, text.replace(/^(["'])(.*)\1$/, '$2')]);
		return isCut && mendFlow(written) !== written && !isEqual(rejoinCommas(map.toJSON()), Object.fromEntries(meant));
	}
}

export function narrationMistakes({path, source}: Scenario): Mistake[] {
	const reader = new Proofreader(source.text);
	const slips: Slip[] = [];
	visit(source.document, {
		// eslint-disable-next-line @typescript-eslint/naming-convention
		Pair(_, pair, parents) {
			const field = keyOf(pair);
			const {value} = pair;
			if (field === 'hints' && isSeq(value)) {
				slips.push(...value.items.flatMap((hint) => reader.slipsIn(hint, value.flow ? '' : '- ')));
			} else if (textFields.has(field)) {
				slips.push(...reader.slipsIn(value, `${field}: `), ...reader.spillIn(parents.at(-1), pair));
			}

			return textFields.has(field) || freeFields.has(field) ? visit.SKIP : undefined;
		},
	});
	return slips.map(({offset, text}) => ({file: plainLine(path), ...source.positionAt(offset), text}));
}
