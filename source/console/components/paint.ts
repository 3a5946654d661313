import chalk, {type ChalkInstance} from 'chalk';
import type {Colour, Line, Style} from '../text/line.ts';

function brushOf({colour, isBold, isInverse}: Style): ChalkInstance {
	const tinted = typeof colour === 'number' ? chalk.ansi256(colour) : colour && chalk[colour];
	const weighted = isBold ? (tinted ?? chalk).bold : (tinted ?? chalk);
	return isInverse ? weighted.inverse : weighted;
}

const brushes = new Map<string, ChalkInstance>();
const keyOf = (style: Style | undefined) => (style ? `${style.colour}${style.isBold}${style.isInverse}` : '');

/** The line with its colour codes, one pair for each run of a style. */
export function paint(spans: Line): string {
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
export const inkColour = (colour: Colour): string => (typeof colour === 'number' ? `ansi256(${colour})` : colour);
