import {plainLine} from '../base/text.ts';
import {widthOf} from '../base/width.ts';
import {marks, type Block, type Blocks, type Mark} from './blocks.ts';

/** A line of a report, with what a screen that has colours needs to know of it. */
export type Row = {
	readonly text: string;
	readonly depth: number;
	readonly look?: Mark | 'title' | 'header' | 'command';
};

/** Rows as lines, with the columns aligned. */
function tableLines(rows: ReadonlyArray<readonly string[]>): string[] {
	const cells = rows.map((row) => row.map((cell) => plainLine(cell)).map((text) => ({text, width: widthOf(text)})));
	const widths: number[] = [];
	for (const row of cells) {
		for (const [column, {width}] of row.entries()) {
			widths[column] = Math.max(widths[column] ?? 0, width);
		}
	}

	const padded = cells.map((row) => row.map(({text, width}, column) => text + ' '.repeat(widths[column]! - width)));
	return padded.map((row) => row.join('  ').trimEnd());
}

function rowsIn(block: Exclude<Block, false | undefined>, depth: number): Row[] {
	if (typeof block === 'string') {
		return [{text: block, depth}];
	}

	switch (block.type) {
		case 'table': {
			const lines = tableLines(block.isBare ? block.rows : [block.header, ...block.rows]);
			return lines.map((text, index) => ({text, depth, look: index > 0 || block.isBare ? undefined : 'header'}));
		}

		case 'command': {
			return [{text: block.text, depth, look: 'command'}];
		}

		case 'figure': {
			return [];
		}

		case 'item': {
			const {text, mark, details} = block;
			return [{text: mark ? `${marks[mark]} ${text}` : text, depth, look: mark}, ...rowsOf(details, depth + 1)];
		}

		case 'section': {
			return [{text: '', depth}, {text: block.title, depth, look: 'title'}, ...rowsOf(block.blocks, depth + 1)];
		}
	}
}

export const rowsOf = (blocks: Blocks, depth = 0): Row[] =>
	blocks.flatMap((block) => (block === false || block === undefined ? [] : rowsIn(block, depth)));

/** Blocks as a terminal or a log shows them. */
export const textLines = (blocks: Blocks): string[] =>
	rowsOf(blocks).map(({text, depth}) => text && '  '.repeat(depth) + text);
