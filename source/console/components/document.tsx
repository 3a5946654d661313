import type {ReactNode} from 'react';
import {words} from '../../words/console/tables.ts';
import {stepped, type Direction, type Scene, type Target} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import {paragraphs, type Part, type Size} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';
import {inside, Panel} from './panel.tsx';

type Document = {
	readonly name: string;
	readonly title: string;
	readonly parts: (scene: Scene, width: number) => readonly Part[];
	readonly target?: (scene: Scene) => Target;
	/** Stays under the text while it scrolls. */
	readonly footer?: (scene: Scene) => {readonly height: number; readonly content: ReactNode} | undefined;
};

/** Opens text that scrolls. */
export function openDocument(session: Session, document: Document): void {
	const {name, title, target = () => ({})} = document;
	let top = 0;
	let last = 0;
	let page = 1;
	const render = (scene: Scene, size: Size) => {
		const {width, height} = inside(size);
		const lines = paragraphs(document.parts(scene, width), width, 2);
		const footer = document.footer?.(scene);
		const hasFooter = footer !== undefined && footer.height < height - 2;
		page = height - (hasFooter ? footer.height + 1 : 0);
		last = Math.max(0, lines.length - page);
		top = Math.min(top, last);
		const shown = lines.slice(top, top + page);
		const extent = `${top < last ? '↓' : '↑'} ${words.position(`${top + 1}–${top + shown.length}`, lines.length)}`;
		return (
			<Panel title={bold(title)} note={faint(last > 0 ? extent : '')} lines={[...shown, []].slice(0, height)} {...size}>
				{hasFooter ? footer.content : undefined}
			</Panel>
		);
	};

	const move = (direction: Direction) => {
		top = stepped(top, direction, last, page);
	};

	session.open({name, isTall: true, render, move, target});
}
