import {memoize as memoizeByValue} from 'es-toolkit';
import type {Node} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';

type Named = Pick<Node, 'name' | 'labels'>;

/** Tells something of a node from its name and labels alone. */
export type Reader<Value> = (node: Named) => Value;

function numberer(): (value: string | undefined) => number {
	const numbers = new Map<string | undefined, number>([[undefined, 0]]);
	return (value) => numbers.get(value) ?? numbers.set(value, numbers.size).size - 1;
}

/** What an order hands down to the next, so that a node can come or go without all the others being read again. */
function newLineage() {
	const serials = new Map<string | undefined, number>();
	return {
		serials,
		serialOf: ({name}: Named) => serials.get(name) ?? serials.set(name, serials.size).size - 1,
		labelReader: memoizeByValue((key: string) => (node: Named) => labelOf(node.labels, key)),
		domainReader: memoizeByValue((key: string) => {
			const numberOf = numberer();
			return (node: Named) => numberOf(labelOf(node.labels, key));
		}),
	};
}

/** The nodes' names and labels, by place in the order of names. It outlasts cordons, taints and failures. */
export class NodeOrder {
	/** By serial. */
	readonly #places: Int32Array;
	readonly #kept = new Map<WeakKey, unknown>();

	constructor(
		readonly nodes: readonly Named[],
		private readonly lineage = newLineage(),
		private readonly columns = new Map<Reader<unknown>, readonly unknown[]>(),
	) {
		const serials = this.read(lineage.serialOf);
		this.#places = new Int32Array(lineage.serials.size).fill(-1);
		// eslint-disable-next-line unicorn/no-for-loop -- An upgrade does this twice a node, and `entries` is far slower.
		for (let place = 0; place < serials.length; place++) {
			this.#places[serials[place]!] = place;
		}
	}

	/** So many nodes have passed through that it is time to start afresh. */
	get isOvergrown(): boolean {
		return this.lineage.serials.size > 3 * this.nodes.length + 256;
	}

	/** What a reader tells of every node. It is kept, so the reader should be the same function each time. */
	read<Value>(reader: Reader<Value>): readonly Value[] {
		let column = this.columns.get(reader);
		if (!column) {
			column = this.nodes.map((node) => reader(node));
			this.columns.set(reader, column);
		}

		return column as readonly Value[];
	}

	/** Makes something once for this order. In a `memoize`, it would outlive many collections, as would the order. */
	keep<Value>(key: WeakKey, make: () => Value): Value {
		return (this.#kept.get(key) ?? this.#kept.set(key, make()).get(key)) as Value;
	}

	/** Every node's value for a label. */
	column(key: string): ReadonlyArray<string | undefined> {
		return this.read(this.lineage.labelReader(key));
	}

	/** The same with a number for each value, which is quicker to compare and count: 0 for none. */
	domains(key: string): readonly number[] {
		return this.read(this.lineage.domainReader(key));
	}

	placeOf(name: string | undefined): number | undefined {
		const serial = this.lineage.serials.get(name);
		const place = serial === undefined ? undefined : this.#places[serial];
		return place === -1 ? undefined : place;
	}

	/** As an array's method of this name. */
	toSpliced(place: number, removed: number, ...added: readonly Named[]): NodeOrder {
		const columns = [...this.columns].map(
			([reader, column]) => [reader, column.toSpliced(place, removed, ...added.map((node) => reader(node)))] as const,
		);
		return new NodeOrder(this.nodes.toSpliced(place, removed, ...added), this.lineage, new Map(columns));
	}
}
