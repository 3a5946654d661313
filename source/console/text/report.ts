import {line, type Line} from './line.ts';
import {bad, bold, command, good, warn} from './theme.ts';

const tones = new Map([
	['✓', good],
	['✕', bad],
	['?', warn],
]);

/** A line that a command would print, with its leading mark in colour. */
export function coloured(text: string): Line {
	const [, indent = '', mark = '', rest = ''] = /^(\s*)(\S?)(.*)$/s.exec(text) ?? [];
	const tone = tones.get(mark);
	if (tone) {
		return line(indent, bold(tone(mark)), rest);
	}

	return mark === '$' ? line(indent, command(rest.trimStart())) : line(text);
}
