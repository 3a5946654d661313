import type {ReactNode} from 'react';
import {words} from '../../words/console/tables.ts';
import {inside, Panel} from '../components/panel.tsx';
import type {MapView} from '../map/view.tsx';
import {stepped, type Direction, type Overlay, type Scene, type Target, type View} from '../shell/scene.ts';
import {line, paragraphs, scrollTo, type Line, type Part, type Size} from '../text/line.ts';
import {bold, faint} from '../text/theme.ts';
import {grid} from './grid.ts';

/** A table, as pure functions of the scene. Cells are computed only for the rows on screen. */
export type Listing<Item> = {
	readonly name: string;
	readonly title: string;
	readonly items: (scene: Scene) => readonly Item[];
	/** The cursor follows this as rows come and go. */
	readonly keyOf: (item: Item) => unknown;
	readonly columns: ReadonlyArray<readonly [title: string, cell: (item: Item, scene: Scene, width: number) => Part]>;
	/** What to say when there are no rows. */
	readonly empty: string;
	readonly above?: (scene: Scene, width: number) => readonly Part[];
	readonly below?: (item: Item, scene: Scene) => readonly Part[];
	readonly target?: (item: Item, scene: Scene) => Target;
	readonly choose?: (item: Item, key: string) => void | Promise<void>;
};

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
		const room = Math.max(0, spare - Math.min(items.length, Math.max(2, Math.floor(spare / 3))));
		const bottom = paragraphs(item === undefined ? [] : (below?.(item, scene) ?? []), width, 2).slice(0, room);
		this.#page = Math.max(1, spare - bottom.length);
		const first = scrollTo(index, items.length, this.#page);
		const cellsOf = (row: Item) => columns.map(([, cell]) => cell(row, scene, width));
		const rows = items.slice(first, first + this.#page).map((row) => cellsOf(row));
		const titles = columns.map(([name]) => name);
		const table =
			items.length > 0
				? grid(titles, rows, width + 1, index - first)
				: indented(paragraphs([faint(scene.isLoading ? words.reading : empty)], width));
		const note = faint(items.length > 0 ? words.position(index + 1, items.length) : '');
		const lines = [...indented(top), ...table, ...indented(bottom)];
		return <Panel isFlush title={bold(title)} note={note} lines={lines} {...size} />;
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

/** A list under the map, which it colours. */
export class MapListView<Item> extends ListView<Item> {
	constructor(
		listing: Listing<Item>,
		private readonly map: MapView,
		private readonly overlayFor: (item: Item | undefined) => Overlay,
	) {
		super(listing, true);
	}

	override render(scene: Scene, {width, height}: Size): ReactNode {
		const share = Math.floor(height * 0.42);
		const mapHeight = share >= 4 ? share : 0;
		const overlay = scene.overlay ?? this.overlayFor(this.selected(scene));
		this.map.leavePods();
		this.map.selected = this.target(scene).node?.name ?? this.map.selected;
		return (
			<>
				{mapHeight > 0 && this.map.render({...scene, overlay}, {width, height: mapHeight})}
				{super.render(scene, {width, height: height - mapHeight})}
			</>
		);
	}
}
