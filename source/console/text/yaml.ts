import {line, type Line} from './line.ts';
import {accent, faint} from './theme.ts';

/** YAML text with its keys in colour. */
export const yamlLines = (text: string): Line[] =>
	text
		.trimEnd()
		.split('\n')
		.map((row) => {
			const [, indent, key, rest] = /^([\s-]*)([\w./-]+)(:(?: .*)?)$/.exec(row) ?? [];
			return key ? line(faint(indent), accent(key), rest) : line(row);
		});
