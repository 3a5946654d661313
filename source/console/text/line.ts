import cliTruncate from 'cli-truncate';
import wrapAnsi from 'wrap-ansi';
import {plainLine} from '../../base/text.ts';
import {isNarrow, widthOf} from '../../base/width.ts';

/** A name from the theme's `shades`, or a number from the terminal's 256. */
export type Colour = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'gray' | number;
export type Style = {readonly colour?: Colour; readonly isBold?: boolean; readonly isInverse?: boolean};

/** Text in one style, free of control sequences. */
type Span = {readonly text: string; readonly width: number; readonly style?: Style};
export type Line = readonly Span[];
export type Part = string | Line | false | undefined;
export type Size = {readonly width: number; readonly height: number};

/** The only way for text to reach the screen. */
export function styled(raw: string, style?: Style): Line {
	if (isNarrow(raw)) {
		return [{text: raw, width: raw.length, style}];
	}

	const text = plainLine(raw);
	return [{text, width: widthOf(text), style}];
}

export function line(...parts: readonly Part[]): Line {
	const spans: Span[] = [];
	for (const part of parts) {
		if (part) {
			spans.push(...(typeof part === 'string' ? styled(part) : part));
		}
	}

	return spans;
}

export const joined = (parts: readonly Part[], separator: Part = '  '): Line =>
	parts
		.filter((part) => part && part.length > 0)
		.flatMap((part, index) => (index === 0 ? line(part) : line(separator, part)));

export const restyled = (part: Part, style: Style): Line =>
	line(part).map((span) => ({...span, style: {...span.style, ...style}}));

export const lineWidth = (spans: Line): number => spans.reduce((sum, span) => sum + span.width, 0);
export const textOf = (spans: Line): string => spans.map((span) => span.text).join('');
export const blank = (width: number): Line => styled(' '.repeat(Math.max(0, width)));

const cut = ({text, style}: Span, width: number): Line =>
	styled(isNarrow(text) ? `${text.slice(0, width - 1)}…` : cliTruncate(`${text}…`, width), style);

/** At most `width` columns, ending in an ellipsis if anything was lost. */
export function truncated(part: Part, width: number): Line {
	const spans = line(part);
	if (lineWidth(spans) <= width) {
		return spans;
	}

	const kept: Span[] = [];
	let room = width;
	for (const span of spans) {
		if (span.width >= room) {
			return room > 0 ? [...kept, ...cut(span, room)] : kept;
		}

		kept.push(span);
		room -= span.width;
	}

	return kept;
}

/** Exactly `width` columns. */
export function fitted(part: Part, width: number): Line {
	const spans = truncated(part, width);
	return [...spans, ...blank(width - lineWidth(spans))];
}

/** Exactly `width` columns, with `right` at the far end. The left gives way first. */
export function apart(left: Part, right: Part, width: number): Line {
	const end = truncated(right, width);
	const room = width - lineWidth(end);
	return [...fitted(truncated(left, end.length > 0 ? room - 1 : room), room), ...end];
}

/** Names differ at their ends, so a long one loses its middle. */
export const shortened = (name: string, width: number): string =>
	name.length <= width ? name : cliTruncate(name, Math.max(1, width), {position: 'middle'});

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
		// French sets a space inside its quotes and before some marks, where a line must not break.
		const rest = text.slice(start, start + room * 4).replaceAll(/(?<=«) | (?=[»:;?!](?: |$|[,.]))/g, '_');
		const [row = ''] = wrapAnsi(rest, room, {hard: true, trim: false}).split('\n');
		rows.push(line(rows.length > 0 && blank(indent), slice(spans, start, start + row.length)));
		start += Math.max(1, row.length);
		start += /^ */.exec(text.slice(start))?.[0].length ?? 0;
	}

	return rows;
}

export const paragraphs = (parts: readonly Part[], width: number, hanging = 0): Line[] =>
	parts.flatMap((part) => (part === false || part === undefined ? [] : wrapped(part, width, hanging)));

/** At most `most` rows: the last takes what it can of those after it. */
export const folded = (rows: Line[], most: number, width: number, separator?: string): Line[] =>
	rows.length <= most ? rows : [...rows.slice(0, most - 1), truncated(joined(rows.slice(most - 1), separator), width)];

/** Rows after a margin, with a label in the margin of the first. */
export const labelled = (label: Part, margin: number, rows: readonly Line[]): Line[] =>
	rows.map((row, index) => line(fitted(index === 0 && label, margin), row));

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
