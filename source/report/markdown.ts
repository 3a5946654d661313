import type {BlockContent, Heading, List, PhrasingContent} from 'mdast';
import {gfmToMarkdown} from 'mdast-util-gfm';
import {toMarkdown} from 'mdast-util-to-markdown';
import {plainLine, plainText} from '../base/text.ts';
import {marks, type Block, type Blocks} from './blocks.ts';

const phrase = (text: string): PhrasingContent[] => [{type: 'text', value: plainLine(text)}];

function nodesOf(block: Exclude<Block, false | undefined>, depth: Heading['depth']): BlockContent[] {
	if (typeof block === 'string') {
		return [{type: 'paragraph', children: phrase(block)}];
	}

	switch (block.type) {
		case 'table': {
			const children = [block.header, ...block.rows].map((row) => ({
				type: 'tableRow' as const,
				children: row.map((cell) => ({type: 'tableCell' as const, children: phrase(cell)})),
			}));
			return [{type: 'table', children}];
		}

		case 'command': {
			return [{type: 'code', lang: 'sh', value: plainText(block.text)}];
		}

		case 'item': {
			const {text, mark, details} = block;
			const children = contentOf([mark ? `${marks[mark]} ${text}` : text, ...details], depth);
			return [{type: 'list', children: [{type: 'listItem', children}]}];
		}

		case 'section': {
			const deeper = Math.min(6, depth + 1) as Heading['depth'];
			return [{type: 'heading', depth, children: phrase(block.title)}, ...contentOf(block.blocks, deeper)];
		}
	}
}

/** Items that follow each other make one list. */
function contentOf(blocks: Blocks, depth: Heading['depth']): BlockContent[] {
	const content: BlockContent[] = [];
	for (const node of blocks.flatMap((block) => (block ? nodesOf(block, depth) : []))) {
		if (node.type === 'list' && content.at(-1)?.type === 'list') {
			(content.at(-1) as List).children.push(...node.children);
		} else {
			content.push(node);
		}
	}

	return content;
}

/** A document whose first line is its title. Whatever the text in the blocks, it stays text. */
export function markdownOf([title, ...blocks]: readonly [string, ...Blocks]): string {
	const children = contentOf([{type: 'section', title, blocks}], 1);
	return toMarkdown({type: 'root', children}, {extensions: [gfmToMarkdown({tablePipeAlign: false})]});
}
