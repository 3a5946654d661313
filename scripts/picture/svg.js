import {rectangle, shape, stretches} from './shapes.js';

const cellWidth = 9;
const cellHeight = 20;
const margin = 14;
const themes = {
	dark: {background: '#0d1117', foreground: '#d1d7e0'},
	light: {background: '#ffffff', foreground: '#1f2328'},
};
const font = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace";
const normal = ['#21262d', '#ff7b72', '#3fb950', '#d29922', '#58a6ff', '#bc8cff', '#39c5cf', '#b1bac4'];
const bright = ['#6e7681', '#ffa198', '#56d364', '#e3b341', '#79c0ff', '#d2a8ff', '#56d4dd', '#ffffff'];

const hex = (value) => `#${value.toString(16).padStart(6, '0')}`;
const escape = (text) => text.replaceAll(/[&<>"]/gv, (character) => `&#${character.codePointAt(0)};`);

export function paletteColour(index) {
	if (index < 16) {
		return [...normal, ...bright][index];
	}

	if (index >= 232) {
		return hex((8 + (index - 232) * 10) * 0x01_01_01);
	}

	const level = (place) => [0, 95, 135, 175, 215, 255][Math.floor((index - 16) / place) % 6];
	return hex(level(36) * 0x1_00_00 + level(6) * 0x1_00 + level(1));
}

function readCell(cell, column, {background, foreground}) {
	const colour = (value, isRgb) => (isRgb ? hex(value) : paletteColour(value));
	const front = cell.isFgDefault() ? foreground : colour(cell.getFgColor(), cell.isFgRGB());
	const back = cell.isBgDefault() ? background : colour(cell.getBgColor(), cell.isBgRGB());
	const [ink, paper] = cell.isInverse() ? [back, front] : [front, back];
	const style = [
		cell.isBold() && 'bold',
		cell.isDim() && 'dim',
		cell.isItalic() && 'italic',
		cell.isUnderline() && 'underline',
	];
	return {
		column,
		width: cell.getWidth(),
		character: cell.getChars() || ' ',
		ink,
		paper,
		style: style.filter(Boolean).join(' '),
	};
}

function runsOf(cells, belongTogether) {
	const runs = [];
	for (const cell of cells) {
		const run = runs.at(-1);
		if (run && belongTogether(run[0], cell)) {
			run.push(cell);
		} else {
			runs.push([cell]);
		}
	}

	return runs;
}

const isWordCharacter = ({character}) => /^[!-~]$/v.test(character);

function isOneRun(first, cell) {
	const isRepeat = first.character === cell.character && stretches(cell.character);
	return (
		first.ink === cell.ink &&
		first.style === cell.style &&
		(isRepeat || (isWordCharacter(first) && isWordCharacter(cell)))
	);
}

function drawRun(run, box) {
	const [{character, ink, style}] = run;
	const classes = style ? ` class="${style}"` : '';
	const drawn = shape(character, box, ink);
	if (drawn) {
		return style ? `<g${classes}>${drawn}</g>` : drawn;
	}

	// Each word is pinned to its cells, and each other glyph centred in its own, whatever font supplies it.
	const position = isWordCharacter(run[0])
		? `x="${box.x}" textLength="${box.width}"`
		: `x="${box.x + box.width / 2}" text-anchor="middle"`;
	const text = escape(run.map((cell) => cell.character).join(''));
	return character === ' ' ? '' : `<text ${position} y="${box.y + 15}" fill="${ink}"${classes}>${text}</text>`;
}

function drawRow(cells, row, background) {
	const boxOf = (run) => ({
		x: margin + run[0].column * cellWidth,
		y: margin + row * cellHeight,
		width: (run.at(-1).column + run.at(-1).width - run[0].column) * cellWidth,
		height: cellHeight,
	});
	const papers = runsOf(cells, (first, cell) => first.paper === cell.paper)
		.filter(([{paper}]) => paper !== background)
		.map((run) => rectangle(boxOf(run), run[0].paper));
	return [...papers, ...runsOf(cells, isOneRun).map((run) => drawRun(run, boxOf(run)))].join('');
}

/** What a terminal of test/support/terminal.js shows now, as SVG. */
export function toSvg({xterm}, theme = 'dark') {
	const {background} = themes[theme];
	const buffer = xterm.buffer.active;
	const rows = Array.from({length: xterm.rows}, (_, row) => {
		const line = buffer.getLine(buffer.baseY + row);
		const cells = Array.from({length: xterm.cols}, (_, column) =>
			readCell(line.getCell(column), column, themes[theme]),
		);
		return drawRow(
			cells.filter(({width}) => width > 0),
			row,
			background,
		);
	});
	const width = xterm.cols * cellWidth + 2 * margin;
	const height = xterm.rows * cellHeight + 2 * margin;
	return [
		`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${font}" font-size="15">`,
		'<style>rect{shape-rendering:crispEdges}.window{shape-rendering:auto}.bold{font-weight:700}.dim{opacity:.6}.italic{font-style:italic}.underline{text-decoration:underline}</style>',
		`<rect class="window" width="${width}" height="${height}" rx="10" fill="${background}"/>`,
		...rows,
		'</svg>\n',
	].join('\n');
}
