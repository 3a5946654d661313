import wrapAnsi from 'wrap-ansi';
import {blank, fitted, line, lineWidth, styled, textOf, truncated, type Line, type Part} from './line.ts';

/** The first of `visible` rows to show, so that `index` is near the middle. */
export const scrollTo = (index: number, total: number, visible: number): number =>
	Math.max(0, Math.min(index - Math.floor(visible / 2), total - visible));

function slice(spans: Line, from: number, to: number): Line {
	let end = 0;
	return spans.flatMap(({text, style}) => {
		const start = end;
		end += text.length;
		return end > from && start < to ? styled(text.slice(Math.max(0, from - start), to - start), style) : [];
	});
}

/** Breaks a line at spaces. What follows the first row keeps its indentation, plus `hanging` columns. */
export function wrapped(part: Part, width: number, hanging = 0): Line[] {
	const spans = line(part);
	if (lineWidth(spans) <= width) {
		return [spans];
	}

	const text = textOf(spans);
	const indent = Math.min(Math.max(0, text.search(/\S/)) + hanging, Math.floor(width / 2));
	const rows: Line[] = [];
	let start = 0;
	while (start < text.length) {
		const room = Math.max(2, rows.length === 0 ? width : width - indent);
		const rest = text.slice(start, start + room * 4);
		const [row = ''] = wrapAnsi(rest, room, {hard: true, trim: false}).split('\n');
		rows.push(line(rows.length > 0 && blank(indent), slice(spans, start, start + row.length)));
		start += Math.max(1, row.length);
		start += /^ */.exec(text.slice(start))?.[0].length ?? 0;
	}

	return rows;
}

export const paragraphs = (parts: readonly Part[], width: number, hanging = 0): Line[] =>
	parts.flatMap((part) => (part === false || part === undefined ? [] : wrapped(part, width, hanging)));

/** Fills rows with items, none of them split. */
export function flowed(items: readonly Line[], width: number): Line[] {
	const rows: Line[] = [];
	for (const item of items) {
		const last = rows.at(-1);
		if (last && lineWidth(last) + 2 + lineWidth(item) <= width) {
			rows[rows.length - 1] = line(last, '  ', item);
		} else {
			rows.push(truncated(item, width));
		}
	}

	return rows;
}

/** Blocks of one width, side by side. */
export function beside(blocks: ReadonlyArray<readonly Line[]>, width: number, gap: number): Line[] {
	const height = Math.max(0, ...blocks.map((block) => block.length));
	return Array.from({length: height}, (_, row) =>
		blocks.flatMap((block, index) => line(index > 0 && blank(gap), fitted(block[row], width))),
	);
}

/** `count` whole shares of `total`. */
export const shares = (total: number, count: number): number[] =>
	Array.from({length: count}, (_, index) => Math.floor((total + count - 1 - index) / count));
