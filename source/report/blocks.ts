// What every result is made of. The terminal, the console, Markdown, HTML and JUnit each draw these once.
import type {Element} from 'hast';

export const marks = {good: '✓', bad: '✕', doubt: '?', warning: '!'} as const;

export type Mark = keyof typeof marks;

export type Table = {
	readonly type: 'table';
	readonly header: readonly string[];
	readonly rows: ReadonlyArray<readonly string[]>;
	/** The cells explain themselves, so only Markdown, which must, shows the header. */
	readonly isBare?: boolean;
	/** A few figures, which a page sets large. */
	readonly isHeadline?: boolean;
	/** By row, for a page to tint. */
	readonly tints?: ReadonlyArray<Mark | undefined>;
};

/** A string is a line of its own, and an empty one a gap. `false` and `undefined` are nothing. */
export type Block =
	| string
	| false
	| undefined
	| Table
	| {readonly type: 'command'; readonly text: string}
	| {readonly type: 'item'; readonly text: string; readonly mark?: Mark; readonly details: Blocks}
	/** A page frames one that has a mark, in the mark's colour. */
	| {readonly type: 'section'; readonly title: string; readonly mark?: Mark; readonly blocks: Blocks}
	/** Only a page shows it, so what it says must be in a table too. */
	| {readonly type: 'figure'; readonly draw: () => Element};

export type Blocks = readonly Block[];

/** What a file holds. Its first line is its title. */
export type Document = readonly [title: string, ...Blocks];

/** Nothing at all if it has no content. */
export const section = (title: string, blocks: Blocks): Block =>
	blocks.some(Boolean) && {type: 'section', title, blocks};

export const item = (text: string, details: Blocks = [], mark?: Mark): Block => ({type: 'item', text, mark, details});

export const marked = (mark: Mark, text: string): Block => item(text, [], mark);

export const command = (text: string): Block => ({type: 'command', text});

/** Nothing at all if it has no row. */
export const table = (header: Table['header'], rows: Table['rows'], isBare?: boolean): Block =>
	rows.length > 0 && {type: 'table', header, rows, isBare};
