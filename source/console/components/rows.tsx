import chalk, {type ChalkInstance} from 'chalk';
import {Box, Transform} from 'ink';
import {memo} from 'react';
import {textOf, truncated, type Colour, type Line, type Style} from '../text/line.ts';
import {shades} from '../text/theme.ts';

const numberOf = (colour: Colour) => (typeof colour === 'number' ? colour : shades[colour]);

function brushOf({colour, isBold, isInverse}: Style): ChalkInstance {
	const tinted = colour === undefined ? chalk : chalk.ansi256(numberOf(colour));
	const weighted = isBold ? tinted.bold : tinted;
	return isInverse ? weighted.inverse : weighted;
}

const brushes = new Map<string, ChalkInstance>();
const keyOf = (style: Style | undefined) => (style ? `${style.colour}${style.isBold}${style.isInverse}` : '');

/** The line with its colour codes, one pair for each run of a style. */
function paint(spans: Line): string {
	let painted = '';
	let run = '';
	let runKey = '';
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

/** Ink measures the plain text, which is cheap, and the colours go on as it is written. */
const Row = memo(({plain, painted}: {readonly plain: string; readonly painted: string}) => (
	<Transform transform={() => painted}>{plain}</Transform>
));

/** Lines one under another, each cut to the width. */
export function Rows({lines, width}: {readonly lines: readonly Line[]; readonly width: number}) {
	return (
		<Box flexDirection="column" flexShrink={0} width={width}>
			{[...lines.entries()].map(([place, spans]) => {
				const shown = truncated(spans, width);
				return <Row key={place} plain={textOf(shown) || ' '} painted={paint(shown) || ' '} />;
			})}
		</Box>
	);
}
