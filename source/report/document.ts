// Blocks as a Markdown tree, which both Markdown and HTML are written from.
import type {BlockContent, Data, Heading, List, PhrasingContent, Root, Table as TableNode} from 'mdast';
import {plainLine, plainText} from '../base/text.ts';
import {marks, type Block, type Blocks, type Document, type Table} from './blocks.ts';

type Place = {readonly depth: Heading['depth']; readonly isPage: boolean};

const phrase = (text: string): PhrasingContent[] => [{type: 'text', value: plainLine(text)}];

const styled = (look: string | false | undefined): Data => (look ? {hProperties: {className: [look]}} : {});

/** A page would break a date at its hyphens. */
const cellOf = (text: string): PhrasingContent[] =>
	/^\d{4}-\d\d-\d\d$/.test(text) ? [{type: 'text', value: text, data: {hName: 'time'}}] : phrase(text);

function tableOf({header, rows, isHeadline, tints = []}: Table): TableNode {
	const children = [header, ...rows].map((row, index) => ({
		type: 'tableRow' as const,
		data: styled(tints[index - 1]),
		children: row.map((cell) => ({type: 'tableCell' as const, children: cellOf(cell)})),
	}));
	return {type: 'table', data: styled(isHeadline && 'headline'), children};
}

function nodesOf(block: Exclude<Block, false | undefined>, place: Place): BlockContent[] {
	if (typeof block === 'string') {
		return [{type: 'paragraph', children: phrase(block)}];
	}

	const {depth, isPage} = place;
	switch (block.type) {
		case 'table': {
			return [tableOf(block)];
		}

		case 'command': {
			return [{type: 'code', lang: 'sh', value: plainText(block.text)}];
		}

		case 'figure': {
			return isPage ? [{type: 'paragraph', data: {hName: 'figure', hChildren: [block.draw()]}, children: []}] : [];
		}

		case 'item': {
			const {text, mark, details} = block;
			const line = mark && !isPage ? `${marks[mark]} ${text}` : text;
			const sign: PhrasingContent[] = mark && isPage ? [{type: 'strong', children: phrase(`${marks[mark]} `)}] : [];
			const children: BlockContent[] = [
				{type: 'paragraph', children: [...sign, ...phrase(line)]},
				...contentOf(details, place),
			];
			return [{type: 'list', children: [{type: 'listItem', data: styled(mark), children}]}];
		}

		case 'section': {
			const deeper = {...place, depth: Math.min(6, depth + 1) as Heading['depth']};
			const heading = {type: 'heading', depth, children: phrase(block.title)} as const;
			const children = [heading, ...contentOf(block.blocks, deeper)];
			return isPage ? [{type: 'blockquote', data: {hName: 'section', ...styled(block.mark)}, children}] : children;
		}
	}
}

/** Items that follow each other make one list. */
function contentOf(blocks: Blocks, place: Place): BlockContent[] {
	const content: BlockContent[] = [];
	for (const node of blocks.flatMap((block) => (block ? nodesOf(block, place) : []))) {
		if (node.type === 'list' && content.at(-1)?.type === 'list') {
			(content.at(-1) as List).children.push(...node.children);
		} else {
			content.push(node);
		}
	}

	return content;
}

/** Whatever the text in the blocks, it stays text. Only a page has figures and nested sections. */
export function treeOf(documents: readonly Document[], {isPage}: Pick<Place, 'isPage'>): Root {
	const sections = documents.map(([title, ...blocks]): Block => ({type: 'section', title, blocks}));
	return {type: 'root', children: contentOf(sections, {depth: 1, isPage})};
}
