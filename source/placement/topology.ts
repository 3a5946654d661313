import type {Node} from '../model/records.ts';
import {labelOf} from '../model/selector.ts';

/** Values filed by topology domain: a label's key, and a node's value for it. */
export class Domains<Value> {
	readonly #byKey = new Map<string, Map<string, Value[]>>();

	get isEmpty(): boolean {
		return this.#byKey.size === 0;
	}

	/** A node without the label is in no domain. */
	add(key: string, node: Node, value: Value): void {
		const domain = labelOf(node.labels, key);
		if (domain !== undefined) {
			const domains = this.#byKey.get(key) ?? new Map<string, Value[]>();
			const values = domains.get(domain) ?? [];
			values.push(value);
			this.#byKey.set(key, domains.set(domain, values));
		}
	}

	/** What was filed under any domain that this node is in. */
	around(node: Node): readonly Value[] | undefined {
		let found: Value[] | undefined;
		for (const [key, domains] of this.#byKey) {
			const domain = labelOf(node.labels, key);
			const values = domain === undefined ? undefined : domains.get(domain);
			found = found && values ? [...found, ...values] : (found ?? values);
		}

		return found;
	}
}

/** `topology.kubernetes.io/zone=a`. */
export const formatDomain = (key: string, node: Node): string => `${key}=${labelOf(node.labels, key)}`;
