import type {ReactNode} from 'react';
import {words} from '../../words/console/tables.ts';
import {inside, Panel} from '../components/panel.tsx';
import {stepped, type Direction, type Target, type View} from '../shell/navigation.ts';
import type {Scene} from '../shell/scene.ts';
import {paragraphs, scrollTo} from '../text/blocks.ts';
import {line, type Line, type Size} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';
import {grid} from './grid.ts';
import type {Listing} from './listing.ts';

const indented = (rows: readonly Line[]) => rows.map((row) => line(' ', row));

export class ListView<Item> implements View {
	readonly name: string;
	readonly choose: View['choose'];
	#key: unknown;
	#index = 0;
	#page = 1;

	constructor(
		readonly listing: Listing<Item>,
		readonly isTall = false,
	) {
		this.name = listing.name;
		this.choose =
			listing.choose &&
			(async (scene, key) => {
				const item = this.selected(scene);
				await (item === undefined ? undefined : listing.choose?.(item, key));
			});
	}

	selected(scene: Scene): Item | undefined {
		const items = this.listing.items(scene);
		return items[this.#locate(items)];
	}

	render(scene: Scene, size: Size): ReactNode {
		const {title, columns, empty, above, below} = this.listing;
		const {width, height} = inside(size);
		const items = this.listing.items(scene);
		const index = this.#locate(items);
		const item = items[index];
		const top = paragraphs(above?.(scene, width) ?? [], width).slice(0, Math.floor(height / 2));
		const spare = height - top.length - 1;
		const bottom = paragraphs(item === undefined ? [] : (below?.(item, scene) ?? []), width, 2).slice(
			0,
			Math.max(0, spare - Math.min(items.length, Math.max(2, Math.floor(spare / 3)))),
		);
		this.#page = Math.max(1, spare - bottom.length);
		const first = scrollTo(index, items.length, this.#page);
		const rows = items
			.slice(first, first + this.#page)
			.map((row) => columns.map(([, cell]) => cell(row, scene, width)));
		const titles = columns.map(([name]) => name);
		const table =
			items.length > 0
				? grid(titles, rows, width + 1, index - first)
				: indented(paragraphs([faint(scene.isLoading ? words.reading : empty)], width));
		return (
			<Panel
				isFlush
				title={bold(title)}
				note={faint(items.length > 0 ? words.position(index + 1, items.length) : '')}
				lines={[...indented(top), ...table, ...indented(bottom)]}
				{...size}
			/>
		);
	}

	move(direction: Direction, scene: Scene): void {
		const items = this.listing.items(scene);
		this.#index = stepped(this.#locate(items), direction, items.length - 1, this.#page);
		const item = items[this.#index];
		this.#key = item === undefined ? undefined : this.listing.keyOf(item);
	}

	target(scene: Scene): Target {
		const item = this.selected(scene);
		return (item === undefined ? undefined : this.listing.target?.(item, scene)) ?? {};
	}

	/** Where the selected row is now or, if it has gone, the row that took its place. */
	#locate(items: readonly Item[]): number {
		const isSelected = (item: Item | undefined) => item !== undefined && this.listing.keyOf(item) === this.#key;
		if (this.#key !== undefined && !isSelected(items[this.#index])) {
			const found = items.findIndex((item) => isSelected(item));
			this.#index = found === -1 ? this.#index : found;
		}

		this.#index = Math.max(0, Math.min(this.#index, items.length - 1));
		return this.#index;
	}
}
