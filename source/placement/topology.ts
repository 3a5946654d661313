import type {NodeOrder} from '../state/node-order.ts';
import type {Node} from '../api/records.ts';
import {labelOf} from '../api/selector.ts';

/** Values filed by topology domain: a label's key, and a node's value for it. */
export class Domains<Value> {
	readonly #topologies: Array<{readonly key: string; domains: readonly number[]; values: Map<number, Value[]>}> = [];

	constructor(private readonly order: NodeOrder) {}

	get isEmpty(): boolean {
		return this.#topologies.every(({values}) => values.size === 0);
	}

	/** A node without the label is in no domain. */
	add(key: string, place: number, value: Value): void {
		const {domains, values} = this.#topologies.find((topology) => topology.key === key) ?? this.#addTopology(key);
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
		for (const {domains, values} of this.#topologies) {
			const more = values.get(domains[place]!);
			found = found && more ? [...found, ...more] : (found ?? more);
		}

		return found;
	}

	#addTopology(key: string) {
		const topology = {key, domains: this.order.domains(key), values: new Map<number, Value[]>()};
		this.#topologies.push(topology);
		return topology;
	}
}

/** `topology.kubernetes.io/zone=a`. */
export const formatDomain = (key: string, node: Node): string => `${key}=${labelOf(node.labels, key)}`;
