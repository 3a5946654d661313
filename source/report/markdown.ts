import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';
import type {Document} from './blocks.ts';
import {treeOf} from './document.ts';

export const markdownOf = (...documents: Document[]): string =>
	toMarkdown(treeOf(documents, {isPage: false}), {extensions: [gfmToMarkdown({tablePipeAlign: false})]});
