import {deburr, partition} from 'es-toolkit';
import {InputError} from '../../base/errors.ts';
import {words} from '../../words/console/palette.ts';
import {applies, isWithheld, runBinding, type Binding} from '../keys/binding.ts';
import type {Keystroke} from '../keys/keystroke.ts';
import {fitted, line, restyled, scrollTo, textOf, type Part, type Size} from '../text/line.ts';
import {faint, heading, keyName, selection} from '../text/theme.ts';
import {Dialog} from './dialog.ts';
import {Filter} from './filter.ts';
import type {Session} from './session.ts';

type Entry = {
	readonly binding: Binding;
	readonly key: string;
	readonly help: string;
	/** What calls it up exactly. The first is shown. */
	readonly names: readonly string[];
};

const mostRows = 12;
const moves = new Map(Object.entries({up: -1, down: 1, tab: 1, pageup: -mostRows, pagedown: mostRows})).set(
	'shift+tab',
	-1,
);

function entriesOf(binding: Binding): Entry[] {
	const {keys, help, commands} = binding;
	return keys.map((key, index) => ({binding, key, help, names: [], ...commands?.[index]}));
}

const wordsIn = (text: string) =>
	deburr(text.toLowerCase())
		.split(/[^a-z\d]+/)
		.filter(Boolean);

/** Lower is better: a name, the start of one, the footer's word, then the words of the help. */
function rankOf({binding, help, names}: Entry, text: string): number {
	const [first = ''] = text.toLowerCase().split(/\s+/);
	const typed = wordsIn(text);
	const holds = (known: string) => typed.every((part) => wordsIn(known).some((word) => word.startsWith(part)));
	const {hint = ''} = binding;
	const tests = [
		names.includes(first),
		wordsIn(hint).join(' ') === typed.join(' '),
		holds(names.join(' ')),
		holds(hint),
		holds(`${help} ${hint} ${names.join(' ')}`),
	];
	if (text === '') {
		return tests.length;
	}

	// Punctuation alone can only be a name, as `?` is.
	return tests.slice(0, typed.length > 0 ? undefined : 1).indexOf(true);
}

class Palette extends Dialog {
	#index = 0;

	constructor(
		private readonly session: Session,
		private readonly entries: readonly Entry[],
		/** To name one of these must not call up whatever else has that word. */
		private readonly held: readonly Entry[],
	) {
		const check = () => {
			const entry = this.#matches()[this.#index];
			if (!entry || !applies(entry.binding, session)) {
				throw new InputError(entry ? words.notHere : words.unknown(this.text.trim()));
			}
		};

		const choices = [
			{key: 'enter', label: words.run},
			{key: '↑↓', label: words.choose},
		];
		super({title: words.title, lines: [], field: {prompt: ':', check}, choices}, (answer) => {
			const entry = answer === undefined ? undefined : this.#matches()[this.#index];
			session.dismiss(this);
			if (entry) {
				this.#run(entry);
			}
		});
	}

	override press(stroke: Keystroke): void {
		const move = moves.get(stroke.name);
		if (move) {
			this.#index = Math.max(0, Math.min(this.#index + move, this.#matches().length - 1));
			this.problem = undefined;
		} else {
			this.#index = stroke.name === 'enter' ? this.#index : 0;
			super.press(stroke);
		}
	}

	/** Always as many rows, so that the panel does not jump as the list narrows. */
	override body({width, height}: Size): Part[] {
		const matches = this.#matches();
		const rows = Math.max(1, Math.min(mostRows + Number(!this.problem), height));
		const first = scrollTo(this.#index, matches.length, rows);
		return Array.from({length: rows}, (_, row) => {
			const entry = matches[first + row];
			if (!entry) {
				return ' ';
			}

			const {binding, key, help, names} = entry;
			const isChosen = first + row === this.#index;
			const name = fitted(names[0] ?? binding.hint, 14);
			const text = line(isChosen ? '▸' : ' ', fitted(heading(keyName(key)), 9), name, ' ', help);
			const shown = fitted(applies(binding, this.session) ? text : faint(textOf(text)), width);
			return isChosen ? restyled(shown, selection) : shown;
		});
	}

	/** Among equals, what applies under the cursor comes first. */
	#matches(): Entry[] {
		if (this.held.some((entry) => [0, 1].includes(rankOf(entry, this.text.trim())))) {
			return [];
		}

		const ranked = partition(this.entries, ({binding}) => applies(binding, this.session))
			.flat()
			.map((entry) => ({entry, rank: rankOf(entry, this.text.trim())}));
		return ranked
			.filter(({rank}) => rank >= 0)
			.toSorted((a, b) => a.rank - b.rank)
			.map(({entry}) => entry);
	}

	#run({binding, key, names}: Entry): void {
		const [name = '', namespace] = this.text.trim().toLowerCase().split(/\s+/);
		if (namespace && binding.takesNamespace && names.includes(name)) {
			this.session.filter = new Filter(namespace === 'all' || namespace === '-a' ? '' : `ns:${namespace}`);
		}

		void runBinding(binding, this.session, key);
	}
}

/** It opens within the keystroke, and above any question, so that no letter after the colon is taken for a key. */
export function openPalette(session: Session, bindings: readonly Binding[]): void {
	// A change would ask its own question behind the one on screen, which would then take the answer.
	const isHeld = (binding: Binding) =>
		isWithheld(binding, session) || (binding.isChange === true && session.dialog !== undefined);
	const entries = bindings.flatMap((binding) => (binding.isUnlisted ? [] : entriesOf(binding)));
	const [held, listed] = partition(entries, ({binding}) => isHeld(binding));
	session.dialogs.unshift(new Palette(session, listed, held));
}
