import {cursor} from '../looks/node.ts';
import {fitted, joined, line, lineWidth, restyled, type Line, type Part} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';

const gap = 2;
const narrowest = 14;

/** The widest columns give way first; once all are narrow, the last ones are left out. */
function widthsWithin(natural: readonly number[], room: number): number[] {
	const total = (widths: readonly number[]) => widths.reduce((sum, width) => sum + width + gap, -gap);
	const capped = (cap: number) => natural.map((width) => Math.min(width, cap));
	if (natural.length > 1 && total(capped(narrowest + 8).with(-1, Math.min(natural.at(-1) ?? 0, narrowest))) > room) {
		return widthsWithin(natural.slice(0, -1), room);
	}

	let cap = Math.max(...natural);
	while (cap > 1 && total(capped(cap)) > room) {
		cap--;
	}

	return capped(cap);
}

/** A heading and the rows, in aligned columns, after one for the cursor. */
export function grid(titles: string[], rows: Part[][], width: number, selected?: number): Line[] {
	const cells = [titles.map((title) => bold(faint(title))), ...rows.map((row) => row.map((cell) => line(cell)))];
	const natural = titles.map((_, column) => Math.max(...cells.map((row) => lineWidth(row[column] ?? []))));
	const widths = widthsWithin(natural, width - 1);
	return cells.map((row, index) => {
		const isSelected = index - 1 === selected;
		const drawn = widths.map((room, column) =>
			fitted(isSelected && column === 0 ? restyled(row[column], {isBold: true, isInverse: true}) : row[column], room),
		);
		return line(cursor(isSelected), joined(drawn, ' '.repeat(gap)));
	});
}
