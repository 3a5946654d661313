// What every result is made of. The terminal, the console, Markdown and JUnit each draw these once.

export const marks = {good: '✓', bad: '✕', doubt: '?', warning: '!'} as const;

export type Mark = keyof typeof marks;

export type Table = {
	readonly type: 'table';
	readonly header: readonly string[];
	readonly rows: ReadonlyArray<readonly string[]>;
	/** The cells explain themselves, so only Markdown, which must, shows the header. */
	readonly isBare?: boolean;
};

/** A string is a line of its own, and an empty one a gap. `false` and `undefined` are nothing. */
export type Block =
	| string
	| false
	| undefined
	| Table
	| {readonly type: 'command'; readonly text: string}
	| {readonly type: 'item'; readonly text: string; readonly mark?: Mark; readonly details: Blocks}
	| {readonly type: 'section'; readonly title: string; readonly blocks: Blocks};

export type Blocks = readonly Block[];

/** Nothing at all if it has no content. */
export const section = (title: string, blocks: Blocks): Block =>
	blocks.some(Boolean) && {type: 'section', title, blocks};

export const item = (text: string, details: Blocks = [], mark?: Mark): Block => ({type: 'item', text, mark, details});

export const marked = (mark: Mark, text: string): Block => item(text, [], mark);

export const command = (text: string): Block => ({type: 'command', text});

/** Nothing at all if it has no row. */
export const table = (header: Table['header'], rows: Table['rows'], isBare?: boolean): Block =>
	rows.length > 0 && {type: 'table', header, rows, isBare};
