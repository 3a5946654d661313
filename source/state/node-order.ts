import {unique} from '../base/collections.ts';
import type {Node} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';

/** The nodes' names and labels, by place in the order of names. It outlasts cordons, taints and failures. */
export class NodeOrder {
	readonly nodes: ReadonlyArray<Pick<Node, 'name' | 'labels'>>;
	readonly #places: ReadonlyMap<string | undefined, number>;
	readonly #columns = new Map<string, ReadonlyArray<string | undefined>>();
	readonly #domains = new Map<string, readonly number[]>();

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

	/** The same with a number for each value, which is quicker to compare and count: from 1, and 0 for none. */
	domains(key: string): readonly number[] {
		let domains = this.#domains.get(key);
		if (!domains) {
			const column = this.column(key);
			const numbers = new Map(unique([undefined, ...column]).map((value, index) => [value, index]));
			domains = column.map((value) => numbers.get(value)!);
			this.#domains.set(key, domains);
		}

		return domains;
	}
}
