import type {PhrasingContent, RootContent} from 'mdast';
import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';
import {plainLine, plainText} from '../base/text.ts';

const text = (value: string | number): PhrasingContent[] => [{type: 'text', value: plainLine(String(value))}];

export const heading = (depth: 1 | 2, title: string): RootContent => ({type: 'heading', depth, children: text(title)});
export const paragraph = (words: string): RootContent => ({type: 'paragraph', children: text(words)});
export const code = (lang: string, lines: readonly string[]): RootContent => ({
	type: 'code',
	lang,
	value: plainText(lines.join('\n')),
});

/** Nothing at all if it has no row. */
export function tableSection(
	title: string,
	header: readonly string[],
	rows: ReadonlyArray<Array<string | number>>,
): RootContent[] {
	const children = [header, ...rows].map((row) => ({
		type: 'tableRow' as const,
		children: row.map((cell) => ({type: 'tableCell' as const, children: text(cell)})),
	}));
	return rows.length > 0 ? [heading(2, title), {type: 'table', children}] : [];
}

/** Whatever the text in the blocks, it stays text. */
export const markdownOf = (children: RootContent[]): string =>
	toMarkdown({type: 'root', children}, {extensions: [gfmToMarkdown({tablePipeAlign: false})]});
