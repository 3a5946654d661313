import chalk, {type ChalkInstance} from 'chalk';
import {Box, Transform, useIsScreenReaderEnabled} from 'ink';
import {fitted, textOf, type Colour, type Line, type Style} from '../text/line.ts';
import {shades} from '../text/theme.ts';

const numberOf = (colour: Colour) => (typeof colour === 'number' ? colour : shades[colour]);

function brushOf({colour, isBold, isInverse}: Style): ChalkInstance {
	const tinted = colour === undefined ? chalk : chalk.ansi256(numberOf(colour));
	const weighted = isBold ? tinted.bold : tinted;
	return isInverse ? weighted.inverse : weighted;
}

const brushes = new Map<number, ChalkInstance>();
const keyOf = ({colour, isBold, isInverse}: Style = {}) =>
	(colour === undefined ? 0 : 4 * (numberOf(colour) + 1)) + (isBold ? 2 : 0) + (isInverse ? 1 : 0);

/** The line with its colour codes, one pair for each run of a style. */
function paint(spans: Line): string {
	let painted = '';
	let run = '';
	let runKey = 0;
	const flush = () => {
		painted += brushes.get(runKey)?.(run) ?? run;
		run = '';
	};

	for (const {text, style} of spans) {
		const key = keyOf(style);
		if (key !== runKey) {
			flush();
			runKey = key;
			if (style && !brushes.has(key)) {
				brushes.set(key, brushOf(style));
			}
		}

		run += text;
	}

	flush();
	return painted;
}

/** A colour as Ink's components take it. */
export const inkColour = (colour: Colour): string => `ansi256(${numberOf(colour)})`;

/**
Lines one under another, each cut to the width.

Ink lays out one block of filler, which changes only with the size, and each line takes its place as it is written.
*/
export function Rows({lines, width}: {readonly lines: readonly Line[]; readonly width: number}) {
	const shown = lines.map((spans) => fitted(spans, width));
	const filler = `${'.'.repeat(Math.max(1, width))}\n`.repeat(lines.length).trimEnd();
	const spoken = useIsScreenReaderEnabled() ? shown.map((spans) => textOf(spans)).join('\n') : undefined;
	return (
		<Box flexShrink={0} width={width} height={lines.length}>
			<Transform accessibilityLabel={spoken} transform={(_, row) => paint(shown[row] ?? [])}>
				{filler}
			</Transform>
		</Box>
	);
}
