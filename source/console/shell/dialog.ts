import {KubedrillError} from '../../base/errors.ts';
import {words} from '../../words/console/shell.ts';
import {common} from '../../words/report/common.ts';
import {adviceOf, say} from '../../words/say.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import type {Keystroke} from '../keys/keystroke.ts';
import {flowed, joined, line, paragraphs, styled, type Colour, type Line, type Part, type Size} from '../text/line.ts';
import {bad, bold, keyHint} from '../text/theme.ts';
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

	/** What scrolls, given the room that it has. */
	body(_room: Size): readonly Part[] {
		return this.question.lines;
	}

	/** The line that is being typed. */
	entry(): Line | undefined {
		const {field, colour = 'cyan'} = this.question;
		return field && line(bold(field.prompt), ' ', this.text, styled('▏', {colour}));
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

/** The dialog as a panel no taller than it needs, nor than `most.height`. */
export function dialogPanel(dialog: Dialog, most: Size): PanelProperties {
	const {title, colour = 'cyan', lead, pinned = []} = dialog.question;
	const {width, height} = inside(most);
	const problem = dialog.problem && joined([bad(say(dialog.problem.text)), adviceOf(dialog.problem)], ' ');
	const fixed = paragraphs([...pinned, dialog.entry(), problem], width, 2).slice(-Math.max(1, height - 3));
	const start = paragraphs([lead], width, 2).slice(0, 2);
	const text = paragraphs(dialog.body({width, height: height - start.length - fixed.length}), width, 2);
	const room = Math.min(text.length, Math.max(0, height - start.length - fixed.length));
	dialog.scroll = Math.min(dialog.scroll, text.length - room);
	const hidden = text.length - room - dialog.scroll;
	return {
		title: styled(title, {colour, isBold: true}),
		note: room < text.length ? bold(hidden > 0 ? `↓ ${words.more(hidden)}` : '↑') : [],
		colour,
		width: most.width,
		height: start.length + room + fixed.length + 2,
		lines: [...start, ...text.slice(dialog.scroll, dialog.scroll + room), ...fixed],
	};
}

/** Nothing else tells of a dialog's keys, so they take as many rows as they need. */
export function dialogFooter({question: {choices, escape = common.cancel}}: Dialog, width: number): Line[] {
	const hints = [...choices.map(({key, label}) => keyHint(key, label)), keyHint('esc', escape)];
	return flowed(hints, width - 1).map((row) => line(' ', row));
}
