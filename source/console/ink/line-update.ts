import {isNarrow} from '../../base/width.ts';

const escape = '\u001B[';
const eraseRest = `${escape}K`;
const moveTo = (column: number) => `${escape}${column + 1}G`;
/** To write this many cells again is about as short as to step over them. */
const shortestStep = 12;

/** A character in each column, and its style as one number: 1 for bold, 2 for inverse, and 4 for colour 0, 8 for 1…. */
type Cells = {readonly text: string; readonly styles: Uint16Array};

/** Undefined for a code that the console does not use. */
function restyled(style: number, code: string): number | undefined {
	const [bold, inverse] = [style % 2, (style % 4) - (style % 2)];
	if (code === '39' || code.startsWith('38;5;')) {
		return bold + inverse + (code === '39' ? 0 : 4 * (Number(code.slice(5)) + 1));
	}

	if (code === '1' || code === '22') {
		return style - bold + Number(code === '1');
	}

	return code === '7' || code === '27' ? style - inverse + 2 * Number(code === '7') : undefined;
}

function codeOf(style: number): string {
	const colour = style >= 4 ? `;38;5;${Math.floor(style / 4) - 1}` : '';
	return `${escape}0${style % 2 === 1 ? ';1' : ''}${style % 4 >= 2 ? ';7' : ''}${colour}m`;
}

/** Undefined unless every character takes one column, and every code is known. */
function cellsOf(row: string): Cells | undefined {
	const pieces = row.split(escape);
	const styles = new Uint16Array(row.length);
	let text = pieces.shift() ?? '';
	let style: number | undefined = 0;
	for (const piece of pieces) {
		const end = piece.indexOf('m');
		style = end === -1 ? undefined : restyled(style, piece.slice(0, end));
		if (style === undefined) {
			return undefined;
		}

		const from = text.length;
		text += piece.slice(end + 1);
		styles.fill(style, from, text.length);
	}

	return isNarrow(text) ? {text, styles} : undefined;
}

/** It starts and ends in no style. */
function painted({text, styles}: Cells, from: number, to: number): string {
	let written = moveTo(from);
	let style = 0;
	for (let column = from; column < to; column++) {
		if (styles[column] !== style) {
			style = styles[column] ?? 0;
			written += codeOf(style);
		}

		written += text.charAt(column);
	}

	return style === 0 ? written : written + codeOf(0);
}

/**
The build gives Ink this in place of its own way to turn one row of the screen into another.

Ink's writes everything after the first difference, so a change to one card repaints all those beside it, and the terminal
takes longer over a frame than the console did. This writes the cells that differ.
*/
export default function lineUpdate(previous: string, next: string): string {
	const before = cellsOf(previous);
	const after = cellsOf(next);
	if (!before || !after) {
		return moveTo(0) + eraseRest + next;
	}

	const stretches: Array<{from: number; to: number}> = [];
	for (let column = 0; column < after.text.length; column++) {
		if (after.text[column] !== before.text[column] || after.styles[column] !== before.styles[column]) {
			const last = stretches.at(-1);
			if (last && column - last.to < shortestStep) {
				last.to = column + 1;
			} else {
				stretches.push({from: column, to: column + 1});
			}
		}
	}

	const rest = before.text.length > after.text.length ? moveTo(after.text.length) + eraseRest : '';
	return stretches.map(({from, to}) => painted(after, from, to)).join('') + rest;
}
