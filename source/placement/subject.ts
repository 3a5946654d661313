import type {Selector} from '../model/api.ts';
import {groupBy} from '../model/collections.ts';
import {memoize} from '../model/memo.ts';
import {isFinished, priorityOf} from '../model/pods.ts';
import type {Node, Pod} from '../model/records.ts';
import type {ClusterState} from '../model/state.ts';
import {usageOf, type Usage} from './usage.ts';
import {dialectOf, type Dialect} from './dialect.ts';

/** A node and its pods, as they are or as preemption or a nomination would leave them. */
export type Site = {
	readonly node: Node;
	readonly usage: Usage;
	/** How the pods differ from the state's, for the rules that count across nodes. */
	readonly added: readonly Pod[];
	readonly removed: readonly Pod[];
};

export const none: readonly never[] = [];

export const alter = (site: Site, added: readonly Pod[], removed: readonly Pod[]): Site => ({
	node: site.node,
	usage: usageOf([...site.usage.pods.filter((pod) => !removed.includes(pod)), ...added]),
	added: [...site.added, ...added],
	removed: [...site.removed, ...removed],
});

const nomineesByNode = memoize((unscheduled: readonly Pod[]) =>
	groupBy(
		unscheduled.filter((pod) => pod.nominatedNode && !isFinished(pod)),
		(pod) => pod.nominatedNode,
	),
);

/** The pod being placed, and the cluster as the scheduler sees it: without finished pods, and without this one. */
export class Subject {
	readonly dialect: Dialect;
	/** The pods with an affinity or anti-affinity term that may be about this one. */
	readonly podsWithTerms: readonly Pod[];
	/** Where preemption made room for the pod. */
	readonly nominatedNode: Node | undefined;
	readonly #nominees: ReadonlyMap<string | undefined, readonly Pod[]>;

	constructor(
		readonly state: ClusterState,
		readonly pod: Pod,
		version = '',
	) {
		this.dialect = dialectOf(version);
		this.podsWithTerms = state.podsWithTermsAbout(pod);
		// The field outlives the binding, and then means nothing.
		this.nominatedNode = pod.nominatedNode && !pod.node ? state.get('Node', pod.nominatedNode) : undefined;
		this.#nominees = nomineesByNode(state.unscheduledPods());
	}

	siteOf(node: Node): Site {
		const pods = this.state.podsOn(node.name);
		const others = node.name === this.pod.node ? pods.filter((pod) => pod.key !== this.pod.key) : pods;
		return {node, usage: usageOf(others), added: none, removed: none};
	}

	/** The node on which another pod holds a place, if it does. */
	hostOf(other: Pod): Node | undefined {
		return other.node === undefined || other.key === this.pod.key || isFinished(other)
			? undefined
			: this.state.get('Node', other.node);
	}

	/** Calls back with each of these pods that holds a place. */
	eachPlaced(pods: readonly Pod[], visit: (pod: Pod, node: Node) => void): void {
		for (const pod of pods) {
			const node = this.hostOf(pod);
			if (node) {
				visit(pod, node);
			}
		}
	}

	neighbours(selector: Selector | undefined): readonly Pod[] {
		return this.state.podsMatching(this.pod.namespace, selector);
	}

	/** The pods that were promised room on a node, and that this pod does not outrank. */
	nomineesOn(node: Node): readonly Pod[] {
		const nominees = this.#nominees.size > 0 ? this.#nominees.get(node.name) : undefined;
		return nominees?.filter((other) => other.key !== this.pod.key && priorityOf(other) >= priorityOf(this.pod)) ?? none;
	}
}
