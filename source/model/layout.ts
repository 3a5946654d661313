import type {Node} from './records.ts';
import {labelOf} from './selector.ts';

/** The nodes' names and labels, by place in the order of names. It outlasts cordons, taints and failures. */
export class Layout {
	readonly nodes: ReadonlyArray<Pick<Node, 'name' | 'labels'>>;
	readonly #places: ReadonlyMap<string | undefined, number>;
	readonly #columns = new Map<string, ReadonlyArray<string | undefined>>();

	constructor(sorted: readonly Node[]) {
		this.nodes = sorted;
		this.#places = new Map(sorted.map(({name}, place) => [name, place]));
	}

	placeOf(name: string | undefined): number | undefined {
		return this.#places.get(name);
	}

	/** Every node's value for a label. */
	column(key: string): ReadonlyArray<string | undefined> {
		let column = this.#columns.get(key);
		if (!column) {
			column = this.nodes.map(({labels}) => labelOf(labels, key));
			this.#columns.set(key, column);
		}

		return column;
	}
}
