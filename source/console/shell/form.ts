import {KubedrillError} from '../../base/errors.ts';
import {words} from '../../words/console/improvise.ts';
import type {Keystroke} from '../keys/keystroke.ts';
import {line, type Line, type Part} from '../text/line.ts';
import {accent, bold, faint} from '../text/theme.ts';
import {Dialog} from './dialog.ts';
import type {Session} from './session.ts';

export type Row = {
	readonly label: string;
	readonly initial?: string;
	readonly hint?: string;
	/** Throws a `KubedrillError` if the form must not be sent with this text. */
	readonly check?: (text: string) => unknown;
};

type Texts<Name extends string> = Record<Name, string>;

type Sheet<Name extends string, Result> = {
	readonly title: string;
	readonly rows: Readonly<Record<Name, Row>>;
	/** What Enter does, if not to forecast. */
	readonly verb?: string;
	readonly start?: NoInfer<Name>;
	/** Throws a `KubedrillError` if the rows do not go together. */
	readonly build: (texts: Texts<NoInfer<Name>>) => Result;
};

const moves = new Map(Object.entries({up: -1, down: 1, tab: 1})).set('shift+tab', -1);

/** `text` is the row under the cursor. */
class Form<Name extends string, Result> extends Dialog {
	readonly #rows: Array<Row & {readonly name: string; text: string}>;
	#index = 0;

	constructor(
		private readonly sheet: Sheet<Name, Result>,
		private readonly done: (result?: Result) => void,
	) {
		const choices = [
			{key: 'enter', label: sheet.verb ?? words.forecast},
			{key: 'tab', label: words.nextField},
			{key: 'ctrl+u', label: words.clear},
		];
		super({title: sheet.title, lines: [], field: {prompt: ''}, choices}, () => {
			done();
		});
		this.#rows = Object.entries<Row>(sheet.rows).map(([name, row]) => ({...row, name, text: row.initial ?? ''}));
		this.#focus(sheet.start ? Object.keys(sheet.rows).indexOf(sheet.start) : 0);
	}

	override press(stroke: Keystroke): void {
		const move = moves.get(stroke.name);
		if (move) {
			this.#focus((this.#index + move + this.#rows.length) % this.#rows.length);
		} else if (stroke.name === 'enter') {
			this.#send();
		} else {
			super.press(stroke);
			this.#rows[this.#index]!.text = this.text;
		}
	}

	override entry(): Line {
		return faint(this.#rows[this.#index]?.hint ?? ' ');
	}

	override body(): Part[] {
		const width = Math.max(...this.#rows.map(({label}) => label.length)) + 2;
		this.scroll = this.#index;
		return this.#rows.map(({label, text}, index) =>
			index === this.#index
				? line(accent('▸'), bold(label.padEnd(width)), text, accent('▏'))
				: line(' ', faint(label.padEnd(width)), text),
		);
	}

	#focus(index: number): void {
		this.#index = index;
		this.text = this.#rows[index]?.text ?? '';
	}

	#send(): void {
		const start = this.#index;
		try {
			for (const [index, {check, text}] of this.#rows.entries()) {
				this.#focus(index);
				check?.(text.trim());
			}

			this.#focus(start);
			const texts = Object.fromEntries(this.#rows.map(({name, text}) => [name, text.trim()]));
			this.done(this.sheet.build(texts as Texts<Name>));
		} catch (error) {
			if (!(error instanceof KubedrillError)) {
				throw error;
			}

			this.problem = error;
		}
	}
}

/** Resolves to undefined after Escape. */
export const askForm = async <Name extends string, Result>(session: Session, sheet: Sheet<Name, Result>) =>
	new Promise<Result | undefined>((resolve) => {
		const form: Dialog = new Form(sheet, (result) => {
			session.dismiss(form);
			resolve(result);
		});
		session.pose(form);
	});
