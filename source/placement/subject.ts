import {isFinished, priorityOf} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import type {NodeOrder} from '../state/node-order.ts';
import type {NodeInfo} from '../state/node-usages.ts';
import type {ClusterState} from '../state/state.ts';
import {usageOf} from '../state/usage.ts';
import {dialectOf, type Dialect} from './dialect.ts';

/** A node and its pods, as they are or as preemption or a nomination would leave them. */
export type Site = NodeInfo & {
	/** How the pods differ from the state's, for the rules that count across nodes. */
	readonly added?: readonly Pod[];
	readonly removed?: readonly Pod[];
};

export const none: readonly never[] = [];

export const alter = (site: Site, added: readonly Pod[], removed: readonly Pod[]): Site => ({
	node: site.node,
	place: site.place,
	usage: usageOf([...site.usage.pods.filter((pod) => !removed.includes(pod)), ...added]),
	added: [...(site.added ?? none), ...added],
	removed: [...(site.removed ?? none), ...removed],
});

const nomineesByNode = memoize((nominees: readonly Pod[]) => {
	const waiting = nominees.filter((pod) => !isFinished(pod));
	return groupBy(waiting, (pod) => pod.nominatedNode);
});

/** The pod being placed, and the cluster as the scheduler sees it: without finished pods, and without this one. */
export class Subject {
	readonly dialect: Dialect;
	readonly order: NodeOrder;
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
		this.order = state.nodeOrder();
		this.podsWithTerms = state.podsWithTermsAbout(pod);
		// The field outlives the binding, and then means nothing.
		this.nominatedNode = pod.nominatedNode && !pod.node ? state.get('Node', pod.nominatedNode) : undefined;
		this.#nominees = nomineesByNode(state.nominees());
	}

	/** Every node, by name. */
	sites(): readonly Site[] {
		const {state, pod} = this;
		const others = ({usage}: NodeInfo) => usageOf(usage.pods.filter(({key}) => key !== pod.key));
		const without = (info: NodeInfo) => ({node: info.node, usage: others(info), place: info.place});
		const infos = state.nodeInfos();
		return pod.node ? infos.map((info) => (info.node.name === pod.node ? without(info) : info)) : infos;
	}

	/** Where in `state.nodes()` the node stands on which another pod holds room, if it does. */
	placeOf(other: Pod): number | undefined {
		const isSelf = other.node === this.pod.node && other.key === this.pod.key;
		return isSelf || isFinished(other) ? undefined : this.order.placeOf(other.node);
	}

	/** Calls back with each of these pods that holds a place. */
	eachPlaced(pods: readonly Pod[], visit: (pod: Pod, place: number) => void): void {
		for (const pod of pods) {
			const place = this.placeOf(pod);
			if (place !== undefined) {
				visit(pod, place);
			}
		}
	}

	/** The pods that were promised room on a node, and that this pod does not outrank. */
	nomineesOn(node: Node): readonly Pod[] {
		const nominees = this.#nominees.size > 0 ? this.#nominees.get(node.name) : undefined;
		return nominees?.filter((other) => other.key !== this.pod.key && priorityOf(other) >= priorityOf(this.pod)) ?? none;
	}
}
