import {groupBy} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import {domainOf, zoneKeyOf} from '../api/nodes.ts';
import type {Node} from '../api/records.ts';
import {compareText} from '../base/text.ts';
import type {ClusterState} from '../state/state.ts';

function groupedBy(zoneKey: string, nodes: readonly Node[]): Array<[string, Node[]]> {
	return [...groupBy(nodes, (node) => domainOf(node, zoneKey) ?? '')].toSorted(([a], [b]) => compareText(a, b));
}

/** Some of a cluster's nodes, in the order of their zones' names. Those without a zone are under `''`. */
export const byZone = (state: ClusterState, nodes: readonly Node[]): Map<string, Node[]> =>
	new Map(groupedBy(zoneKeyOf(state.nodes()), nodes));

/** The names of the nodes in each zone, in the order of the zones' names. Nodes without a zone are in none. */
export const zonesOf = memoize((nodes: readonly Node[]): ReadonlyMap<string, readonly string[]> => {
	const zones = groupedBy(zoneKeyOf(nodes), nodes).filter(([zone]) => zone !== '');
	return new Map(zones.map(([zone, own]) => [zone, own.map(({name}) => name)]));
});
