import {unique} from '../base/collections.ts';
import type {Node} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';

type Column<Value> = (key: string) => readonly Value[];

function keptByKey<Value>(compute: Column<Value>): Column<Value> {
	const columns = new Map<string, readonly Value[]>();
	return (key) => columns.get(key) ?? columns.set(key, compute(key)).get(key)!;
}

/** The nodes' names and labels, by place in the order of names. It outlasts cordons, taints and failures. */
export class NodeOrder {
	/** Every node's value for a label. */
	readonly column = keptByKey((key) => this.nodes.map(({labels}) => labelOf(labels, key)));
	/** The same with a number for each value, which is quicker to compare and count: from 1, and 0 for none. */
	readonly domains = keptByKey((key) => {
		const numbers = new Map(unique([undefined, ...this.column(key)]).map((value, index) => [value, index]));
		return this.column(key).map((value) => numbers.get(value)!);
	});

	readonly #places: ReadonlyMap<string | undefined, number>;

	constructor(readonly nodes: ReadonlyArray<Pick<Node, 'name' | 'labels'>>) {
		this.#places = new Map(nodes.map(({name}, place) => [name, place]));
	}

	placeOf(name: string | undefined): number | undefined {
		return this.#places.get(name);
	}
}
