import {groupBy} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import {domainOf, zoneKeyOf} from '../api/nodes.ts';
import type {Node} from '../api/records.ts';
import {compareText} from '../base/text.ts';

/** The names of the nodes in each zone, in the order of the zones' names. Nodes without a zone are in none. */
export const zonesOf = memoize((nodes: readonly Node[]): ReadonlyMap<string, readonly string[]> => {
	const zoneKey = zoneKeyOf(nodes);
	const zones = [...groupBy(nodes, (node) => domainOf(node, zoneKey) ?? '')].filter(([zone]) => zone !== '');
	zones.sort(([a], [b]) => compareText(a, b));
	return new Map(zones.map(([zone, own]) => [zone, own.map(({name}) => name)]));
});
