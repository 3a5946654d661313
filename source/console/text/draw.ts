import type {Blocks} from '../../report/blocks.ts';
import {rowsOf} from '../../report/text.ts';
import {blank, line, type Line} from './line.ts';
import {accent, bad, bold, command, faint, good, warn} from './theme.ts';

const markedIn = (tone: typeof good) => (text: string) => line(bold(tone(text.charAt(0))), text.slice(1));

const looks = {
	good: markedIn(good),
	bad: markedIn(bad),
	doubt: markedIn(warn),
	warning: warn,
	title: bold,
	header: faint,
	command,
};

/** A report's blocks, in colour and without its gaps. */
export const drawn = (blocks: Blocks): Line[] =>
	rowsOf(blocks).flatMap(({text, depth, look}) =>
		text ? [line(blank(2 * depth), look ? looks[look](text) : text)] : [],
	);

/** YAML text with its keys in colour. */
export const yamlLines = (text: string): Line[] =>
	text
		.trimEnd()
		.split('\n')
		.map((row) => {
			const [, indent, key, rest] = /^([\s-]*)([\w./-]+)(:(?: .*)?)$/.exec(row) ?? [];
			return key ? line(faint(indent), accent(key), rest) : line(row);
		});
