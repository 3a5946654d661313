// A row is {name, unit, ours, theirs, target}. Lower is better in every one.

export const times = (factor) => ({
	text: `${factor}× better`,
	isMet: ({ours, theirs}) => theirs / ours >= factor,
	isRelative: true,
});
export const within = (factor) => ({
	text: `within ${factor}×`,
	isMet: ({ours, theirs}) => ours / theirs <= factor,
	isRelative: true,
});
export const under = (limit) => ({limit, isMet: ({ours}) => ours <= limit});

function figure(value, unit) {
	if (value === undefined) {
		return '';
	}

	if (unit === 'ms' && value >= 1000) {
		return figure(value / 1000, 's');
	}

	return `${value.toLocaleString('en', {maximumSignificantDigits: 3})}${['%', '×'].includes(unit) ? '' : ' '}${unit}`.trim();
}

/** True, false, or undefined for a row that has no target or lacks a figure. */
export function isMet(row) {
	const {target, ours, theirs} = row;
	return target && ours !== undefined && !(target.isRelative && theirs === undefined) ? target.isMet(row) : undefined;
}

function cells(row) {
	const {name, unit, ours, theirs, target} = row;
	return {
		name,
		ours: figure(ours, unit),
		theirs: figure(theirs, unit),
		ratio: ours && theirs && !row.isContext ? figure(theirs / ours, '×') : '',
		target: target ? (target.text ?? `under ${figure(target.limit, unit)}`) : '',
		result: {true: 'met', false: 'MISSED'}[isMet(row)] ?? '',
	};
}

/** Markdown that also reads well in a terminal. */
export function formatTable({title, peer, rows}) {
	const heading = {
		name: title,
		ours: 'kubedrill',
		...(peer && {theirs: peer, ratio: 'Ratio'}),
		target: 'Target',
		result: 'Result',
	};
	const lines = [heading, ...rows.map((row) => cells(row))].map((line) => Object.keys(heading).map((key) => line[key]));
	const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
	const rule = widths.map((width) => '-'.repeat(width));
	return lines
		.toSpliced(1, 0, rule)
		.map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
		.join('\n');
}
