import {once} from 'es-toolkit';
import {hostnameLabel} from '../api/nodes.ts';
import type {PodSpec, Selector, SpreadConstraint, Toleration} from '../api/objects.ts';
import {isActive} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {matches, requirementsOf} from '../api/selector.ts';
import {cordonTaint} from '../api/taints.ts';
import {unique} from '../base/collections.ts';
import {intern} from '../base/intern.ts';
import {memoize, memoizePair} from '../base/memo.ts';
import {addTo} from '../state/long-list.ts';
import type {NodeOrder} from '../state/node-order.ts';
import {letsIn, membersOf, nodeRulesOf} from './node-selector.ts';
import type {Subject} from './subject.ts';

export const isHardSpread = ({whenUnsatisfiable}: SpreadConstraint): boolean => whenUnsatisfiable !== 'ScheduleAnyway';

export const hardSpreadsOf = memoize((spec: PodSpec) => spec.topologySpreadConstraints?.filter(isHardSpread) ?? []);

/** Which nodes count for a constraint, and by what they are grouped. Interned, so that workloads share the work. */
const scopeOf = memoizePair((constraint: SpreadConstraint, spec: PodSpec) => {
	const {topologyKey, nodeAffinityPolicy, nodeTaintsPolicy} = constraint;
	const peers = spec.topologySpreadConstraints?.filter((other) => isHardSpread(other) === isHardSpread(constraint));
	return intern({
		topologyKey,
		isByNode: topologyKey === hostnameLabel && !isHardSpread(constraint),
		labels: peers?.map((other) => other.topologyKey) ?? [],
		rules: nodeAffinityPolicy === 'Ignore' ? [] : nodeRulesOf(spec),
		// By default a cordoned or dead node counts.
		tolerations: nodeTaintsPolicy === 'Honor' ? (spec.tolerations ?? []) : undefined,
	});
});

type Scope = ReturnType<typeof scopeOf>;

const toleratesAll = (tolerations: readonly Toleration[], node: Node) =>
	letsIn(node.isCordoned ? [cordonTaint, ...node.taints] : node.taints, tolerations);

function newTopology(
	{topologyKey, isByNode, labels, rules, tolerations}: Scope,
	order: NodeOrder,
	nodes: readonly Node[],
) {
	const column = order.column(topologyKey);
	const required = labels.map((key) => order.column(key));
	const isMember = rules.length > 0 ? membersOf(order, rules) : undefined;
	const isLabelled = (place: number) => required.every((values) => values[place] !== undefined);
	const isCounted = (place: number) =>
		isLabelled(place) && isMember?.[place] !== false && (!tolerations || toleratesAll(tolerations, nodes[place]!));
	const domainAt = (place: number) => (isByNode ? order.nodes[place]!.name : column[place]);
	return {
		column,
		isByNode,
		/** Whether the node at a place has the label of this constraint and of each that goes with it. */
		isLabelled,
		/** Whether its pods and its domain count. */
		isCounted,
		domainAt,
		domains: once(() => unique(column.filter((_, place): _ is string => isCounted(place)))),
		domainOf(pod: Pod) {
			const place = isActive(pod) ? order.placeOf(pod.node) : undefined;
			return place !== undefined && isCounted(place) ? domainAt(place) : undefined;
		},
	};
}

export type Topology = ReturnType<typeof newTopology>;

/** For the scopes that heed taints, which change more often than the order. */
const topologiesIn = memoize((_nodes: readonly Node[]) => new Map<Scope, Topology>());

/** The nodes as one of the pod's constraints sees them. */
export function topologyFor({state, order, pod}: Subject, constraint: SpreadConstraint): Topology {
	const scope = scopeOf(constraint, pod.spec);
	if (!scope.tolerations) {
		return order.keep(scope, () => newTopology(scope, order, []));
	}

	const known = topologiesIn(state.nodes());
	return known.get(scope) ?? known.set(scope, newTopology(scope, order, state.nodes())).get(scope)!;
}

const noCounts = new Map<string, number>();

/** How many of the other pods that a selector counts are in each domain. An empty selector counts none. */
export function countsIn({state, pod}: Subject, {domainOf}: Topology, selector: Selector | undefined) {
	const isCounting = selector && requirementsOf(selector).length > 0;
	const counts = isCounting ? state.tallyMatching(pod.namespace, selector, domainOf) : noCounts;
	const self = pod.node === undefined ? undefined : state.get('Pod', pod.key);
	if (!isCounting || !self || self.node !== pod.node || !matches(selector, self.labels)) {
		return counts;
	}

	const others = new Map(counts);
	addTo(others, domainOf(self), -1);
	return others;
}
