import type {Labels, Selector} from '../../api/objects.ts';
import {isFinished} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {matches, parseSelector} from '../../api/selector.ts';
import {memoize} from '../../base/memo.ts';
import type {ClusterState} from '../../state/state.ts';

type Named = {readonly namespace: string; readonly name: string; readonly labels: Labels};

/** Up to this many nodes, those without a matching pod stay on the map: where a workload is not matters too. */
const fewNodes = 24;

/** Words that must all hold: `ns:shop` is a namespace, `app=web` a label selector, anything else part of a name. */
export class Filter {
	readonly namespace: string | undefined;
	readonly #words: string[] = [];
	readonly #selectors: Selector[] = [];

	readonly #namedNodes = memoize((nodes: readonly Node[]) =>
		this.#words.length + this.#selectors.length === 0 ? [] : nodes.filter((node) => this.#describes(node)),
	);

	readonly #inNamespace = memoize((pods: readonly Pod[]) =>
		pods.filter((pod) => !isFinished(pod) && this.#isInNamespace(pod)),
	);

	readonly #matching = memoize((pods: readonly Pod[]) => pods.filter((pod) => !isFinished(pod) && this.accepts(pod)));

	constructor(readonly text = '') {
		for (const word of text.split(/\s+/).filter(Boolean)) {
			if (word.startsWith('ns:')) {
				this.namespace = word.slice(3) || undefined;
			} else if (word.includes('=')) {
				this.#selectors.push(parseSelector(word));
			} else {
				this.#words.push(word.toLowerCase());
			}
		}
	}

	get isEmpty(): boolean {
		return this.text.trim() === '';
	}

	accepts(object: Named): boolean {
		return this.#isInNamespace(object) && this.#describes(object);
	}

	/** The nodes that the filter describes or, if it describes none, those that run the pods it describes. */
	nodes(state: ClusterState): readonly Node[] {
		const nodes = state.nodes();
		const named = this.#namedNodes(nodes);
		if (named.length > 0) {
			return named;
		}

		return this.isEmpty || nodes.length <= fewNodes
			? nodes
			: nodes.filter((node) => this.podsOn(state, node.name).length > 0);
	}

	/** The unfinished pods to draw on a node, or in the Pending tray for the empty name. */
	podsOn(state: ClusterState, node: string): readonly Pod[] {
		const isAboutNodes = this.#namedNodes(state.nodes()).length > 0;
		return (isAboutNodes ? this.#inNamespace : this.#matching)(state.podsOn(node));
	}

	#isInNamespace({namespace}: Named): boolean {
		return this.namespace === undefined || namespace === this.namespace;
	}

	#describes({namespace, name, labels}: Named): boolean {
		return (
			this.#words.every((word) => `${namespace}/${name}`.includes(word)) &&
			this.#selectors.every((selector) => matches(selector, labels))
		);
	}
}
