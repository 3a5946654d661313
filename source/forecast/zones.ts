import {groupBy} from '../model/collections.ts';
import {memoize} from '../model/memo.ts';
import {zoneKeyOf} from '../model/nodes.ts';
import type {Node} from '../model/records.ts';
import {labelOf} from '../model/selector.ts';
import {compareText} from '../model/text.ts';

/** The names of the nodes in each zone, in the order of the zones' names. Nodes without a zone are in none. */
export const zonesOf = memoize((nodes: readonly Node[]): ReadonlyMap<string, readonly string[]> => {
	const zoneKey = zoneKeyOf(nodes);
	const zones = [...groupBy(nodes, (node) => labelOf(node.labels, zoneKey) ?? '')].filter(([zone]) => zone !== '');
	return new Map(
		zones.toSorted(([a], [b]) => compareText(a, b)).map(([zone, own]) => [zone, own.map(({name}) => name)]),
	);
});
