import {plainLine} from '../base/text.ts';
import {widthOf} from '../base/width.ts';

/** Rows as lines, with the columns aligned. */
export function tableLines(rows: ReadonlyArray<readonly string[]>): string[] {
	const cells = rows.map((row) => row.map((cell) => plainLine(cell)).map((text) => ({text, width: widthOf(text)})));
	const widths: number[] = [];
	for (const row of cells) {
		for (const [column, {width}] of row.entries()) {
			widths[column] = Math.max(widths[column] ?? 0, width);
		}
	}

	return cells.map((row) =>
		row
			.map(({text, width}, column) => text + ' '.repeat((widths[column] ?? 0) - width))
			.join('  ')
			.trimEnd(),
	);
}
