import cliTruncate from 'cli-truncate';
import {plainLine} from '../../base/text.ts';
import {isNarrow, widthOf} from '../../base/width.ts';

/** One of the terminal's own colours, which suit its background, or a number from its 256. */
export type Colour = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'gray' | number;
export type Style = {readonly colour?: Colour; readonly isBold?: boolean; readonly isInverse?: boolean};

/** Text in one style, free of control sequences. */
export type Span = {readonly text: string; readonly width: number; readonly style?: Style};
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

function cut({text, style}: Span, width: number): Line {
	return styled(isNarrow(text) ? `${text.slice(0, width - 1)}…` : cliTruncate(`${text}…`, width), style);
}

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
