import type {Scene} from '../shell/scene.ts';
import type {Target} from '../shell/navigation.ts';
import type {Part} from '../text/line.ts';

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
