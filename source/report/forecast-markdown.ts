import {markdownOf} from './markdown.ts';

/** What a command printed, as Markdown. */
export const textReport = ([title = '', ...basis]: readonly string[], lines: readonly string[]): string =>
	markdownOf([title, ...basis, {type: 'command', text: lines.join('\n')}]);
