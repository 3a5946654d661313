// Box drawing and blocks are drawn as shapes: as text they join up only at one line height, in some fonts.

/** The sides of its cell that each line character reaches: left, right, up, down. */
const arms = {
	'─━═': 'lr',
	'│┃║': 'ud',
	'┌╭┏╔': 'rd',
	'┐╮┓╗': 'ld',
	'└╰┗╚': 'ru',
	'┘╯┛╝': 'lu',
	'├┣': 'udr',
	'┤┫': 'udl',
	'┬┳': 'lrd',
	'┴┻': 'lru',
	'┼╋': 'lrud',
};
const heavy = '━┃┏┓┗┛┣┫┳┻╋═║╔╗╚╝';
const shades = {'░': 0.22, '▒': 0.45, '▓': 0.7};

function line(character, sides, {x, y, width, height}, colour) {
	const middle = `${x + width / 2} ${y + height / 2}`;
	const ends = {
		l: `${x} ${y + height / 2}`,
		r: `${x + width} ${y + height / 2}`,
		u: `${x + width / 2} ${y}`,
		d: `${x + width / 2} ${y + height}`,
	};
	const [first, second, ...others] = [...sides].map((side) => ends[side]);
	const trunk = '╭╮╰╯'.includes(character) ? `M${first}Q${middle} ${second}` : `M${first}L${middle}L${second}`;
	const path = trunk + others.map((end) => `M${middle}L${end}`).join('');
	return `<path d="${path}" fill="none" stroke="${colour}"${heavy.includes(character) ? ' stroke-width="2"' : ''}/>`;
}

export const rectangle = ({x, y, width, height}, colour, opacity) =>
	`<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${colour}"${opacity ? ` opacity="${opacity}"` : ''}/>`;

/** Whether a row of this character can be drawn as one wide shape. */
export const stretches = (character) => '─━═▁▂▃▄▅▆▇█░▒▓'.includes(character);

/** The SVG for a character that fills `box`, or undefined if it is ordinary text. */
export function shape(character, box, colour) {
	const sides = Object.entries(arms).find(([characters]) => characters.includes(character))?.[1];
	if (sides) {
		return line(character, sides, box, colour);
	}

	// A little short of the cell, so that bars on neighbouring rows stay apart.
	const bar = {...box, y: box.y + 3, height: box.height - 6};
	const tall = ('▁▂▃▄▅▆▇█'.indexOf(character) + 1) / 8;
	const wide = ('▏▎▍▌▋▊▉'.indexOf(character) + 1) / 8;
	if (tall > 0) {
		return rectangle({...bar, y: bar.y + bar.height * (1 - tall), height: bar.height * tall}, colour);
	}

	if (wide > 0) {
		return rectangle({...bar, width: bar.width * wide}, colour);
	}

	return character in shades ? rectangle(bar, colour, shades[character]) : undefined;
}
