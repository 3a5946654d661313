import type {ReactNode} from 'react';
import {words} from '../../words/console/tables.ts';
import {inside, Panel} from '../components/panel.tsx';
import {stepped, type Direction, type Target, type View} from '../shell/navigation.ts';
import type {Scene} from '../shell/scene.ts';
import {paragraphs} from '../text/blocks.ts';
import type {Part, Size} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';

export type Document = {
	readonly name: string;
	readonly title: string;
	readonly parts: (scene: Scene, width: number) => readonly Part[];
	readonly target?: (scene: Scene) => Target;
	/** Stays under the text while it scrolls. */
	readonly footer?: (scene: Scene) => {readonly height: number; readonly content: ReactNode} | undefined;
};

/** Text that scrolls. */
export class DocumentView implements View {
	readonly name: string;
	#top = 0;
	#last = 0;
	#page = 1;

	constructor(readonly document: Document) {
		this.name = document.name;
	}

	get isTall(): boolean {
		return true;
	}

	render(scene: Scene, size: Size): ReactNode {
		const {width, height} = inside(size);
		const lines = paragraphs(this.document.parts(scene, width), width, 2);
		const footer = this.document.footer?.(scene);
		const hasFooter = footer !== undefined && footer.height < height - 2;
		this.#page = height - (hasFooter ? footer.height + 1 : 0);
		this.#last = Math.max(0, lines.length - this.#page);
		this.#top = Math.min(this.#top, this.#last);
		const shown = lines.slice(this.#top, this.#top + this.#page);
		const range = `${this.#top + 1}–${this.#top + shown.length}`;
		const extent = `${this.#top < this.#last ? '↓' : '↑'} ${words.position(range, lines.length)}`;
		return (
			<Panel
				title={bold(this.document.title)}
				note={faint(this.#last > 0 ? extent : '')}
				lines={[...shown, []].slice(0, height)}
				{...size}
			>
				{hasFooter ? footer.content : undefined}
			</Panel>
		);
	}

	move(direction: Direction): void {
		this.#top = stepped(this.#top, direction, this.#last, this.#page);
	}

	target(scene: Scene): Target {
		return this.document.target?.(scene) ?? {};
	}
}
