import type {NodeOrder} from '../state/node-order.ts';
import type {Node} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';

/** Values filed by topology domain: a label's key, and a node's value for it. */
export class Domains<Value> {
	readonly #shelves: Array<{readonly key: string; domains: readonly number[]; values: Map<number, Value[]>}> = [];

	constructor(private readonly layout: NodeOrder) {}

	get isEmpty(): boolean {
		return this.#shelves.every(({values}) => values.size === 0);
	}

	/** A node without the label is in no domain. */
	add(key: string, place: number, value: Value): void {
		const {domains, values} = this.#shelves.find((shelf) => shelf.key === key) ?? this.#newShelf(key);
		const domain = domains[place]!;
		if (domain !== 0) {
			const filed = values.get(domain);
			if (filed) {
				filed.push(value);
			} else {
				values.set(domain, [value]);
			}
		}
	}

	/** What was filed under any domain that the node at a place is in. */
	around(place: number): readonly Value[] | undefined {
		let found: Value[] | undefined;
		for (const {domains, values} of this.#shelves) {
			const more = values.get(domains[place]!);
			found = found && more ? [...found, ...more] : (found ?? more);
		}

		return found;
	}

	#newShelf(key: string) {
		const shelf = {key, domains: this.layout.domains(key), values: new Map<number, Value[]>()};
		this.#shelves.push(shelf);
		return shelf;
	}
}

/** `topology.kubernetes.io/zone=a`. */
export const formatDomain = (key: string, node: Node): string => `${key}=${labelOf(node.labels, key)}`;
