import {KubedrillError} from '../../base/errors.ts';
import type {Keystroke} from '../keys/keystroke.ts';
import type {Colour, Part} from '../text/line.ts';
import type {Overlay} from './scene.ts';

export type Choice = {readonly key: string; readonly label: string};

export type Field = {
	readonly prompt: string;
	readonly initial?: string;
	/** Throws a `KubedrillError` if Enter must not accept the text. */
	readonly check?: (text: string) => unknown;
	readonly onChange?: (text: string) => void;
};

export type Question = {
	readonly title: string;
	readonly colour?: Colour;
	readonly lead?: Part;
	/** These scroll if they do not fit. */
	readonly lines: readonly Part[];
	/** These, under the lines, and `lead`, above them, never scroll out of sight. */
	readonly pinned?: readonly Part[];
	readonly overlay?: Overlay;
	/** With a field, Enter answers with its text. */
	readonly field?: Field;
	readonly choices: readonly Choice[];
	/** What Escape does, which always answers undefined. */
	readonly escape?: string;
};

const arrowScrolls = new Map(Object.entries({up: -1, down: 1, pageup: -5, pagedown: 5}));
const letterScrolls = new Map(Object.entries({k: -1, j: 1}));

/** A question on screen. It takes every key until it is answered. */
export class Dialog {
	text: string;
	scroll = 0;
	problem: KubedrillError | undefined;

	constructor(
		readonly question: Question,
		readonly answer: (answer: string | undefined) => void,
	) {
		this.text = question.field?.initial ?? '';
	}

	press(stroke: Keystroke): void {
		const {field, choices} = this.question;
		const scroll = arrowScrolls.get(stroke.name) ?? (field ? undefined : letterScrolls.get(stroke.name));
		if (stroke.name === 'esc') {
			this.answer(undefined);
		} else if (scroll) {
			this.scroll = Math.max(0, this.scroll + scroll);
		} else if (field) {
			this.#edit(field, stroke);
		} else if (choices.some(({key}) => key === stroke.name)) {
			this.answer(stroke.name);
		}
	}

	#edit(field: Field, {name, text}: Keystroke): void {
		this.problem = undefined;
		try {
			if (name === 'enter') {
				field.check?.(this.text.trim());
				this.answer(this.text.trim());
				return;
			}

			const edits = new Map([
				['backspace', this.text.replace(/.$/u, '')],
				['ctrl+w', this.text.replace(/\S*\s*$/, '')],
				['ctrl+u', ''],
			]);
			this.text = edits.get(name) ?? this.text + text;
			field.onChange?.(this.text);
		} catch (error) {
			if (!(error instanceof KubedrillError)) {
				throw error;
			}

			this.problem = error;
		}
	}
}
