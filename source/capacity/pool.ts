// Which nodes go and which come, for a pool to reach a count.
import {mapValues, minBy, omit, omitBy, sortBy} from 'es-toolkit';
import {handLabelled} from '../api/hand-labels.ts';
import {poolNameOf} from '../api/node-pools.ts';
import {isNodeReady} from '../api/nodes.ts';
import type {Resources} from '../api/quantity.ts';
import type {Node} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {groupBy} from '../base/collections.ts';
import {byZone} from '../forecast/zones.ts';
import {freeNamesAfter} from '../operations/new-node.ts';
import type {ClusterState} from '../state/state.ts';

export type Pool = {
	readonly state: ClusterState;
	/** In the order in which they would go. */
	readonly nodes: readonly Node[];
	/** `cpu`, `memory` or `pods` of the machines that replace them all. Without it, the machines stay as they are. */
	readonly size?: Resources;
};

export type Change = {
	readonly added: ReadonlyArray<{readonly name: string; readonly model: Node}>;
	readonly removed: readonly string[];
};

export const takesPods = (node: Node): boolean => isNodeReady(node) && !node.isCordoned;

/** Nodes that take no pods go first. Then zones stay level, and in each the harmless and the emptiest go first. */
export function inLeavingOrder(state: ClusterState, nodes: readonly Node[], harmful: ReadonlySet<string>): Node[] {
	const load = ({name}: Node) => requestedBy(state.podsOn(name)).cpu ?? 0;
	const easiestFirst = sortBy(nodes, [({name}) => Number(harmful.has(name)), load]);
	const ranks = new Map(easiestFirst.map((node, index) => [node, index]));
	const open = easiestFirst.filter((node) => takesPods(node));
	const places = [...byZone(state, open).values()].flatMap((own) =>
		own.map((node, index) => ({node, left: own.length - index})),
	);
	const levelled = sortBy(places, [({left}) => -left, ({node}) => ranks.get(node)]).map(({node}) => node);
	return [...easiestFirst.filter((node) => !takesPods(node)), ...levelled];
}

/** What the cloud will call a machine of another size is not known. */
const machineLabel = /\/instance-(?:type|size|cpu|memory)$/;

/** The system keeps as much of the new machine as of the old one, or as large a share, whichever is more. */
function resized(node: Node, size: Resources = {}): Node {
	const forPods = (whole: number, resource: string) => {
		const old = node.capacity?.[resource];
		const kept = old ? (old - (node.allocatable[resource] ?? 0)) * Math.max(1, whole / old) : 0;
		return Math.max(0, whole - Math.ceil(kept));
	};

	const labels = (size.cpu ?? size.memory) ? omitBy(node.labels, (_, key) => machineLabel.test(key)) : node.labels;
	return {...node, labels: labels as Node['labels'], allocatable: {...node.allocatable, ...mapValues(size, forPods)}};
}

/** A new node has its pool's labels, and none that were set by hand. Nodes that name no pool show no template. */
function asTemplates(nodes: readonly Node[]): Node[] {
	const marked = [...groupBy(nodes, poolNameOf)].flatMap(([name, own]) => (name ? handLabelled(own) : []));
	const keys = new Map(marked.map(({node, keys}) => [node, keys]));
	return nodes.map((node) => ({...node, labels: omit(node.labels, keys.get(node) ?? [])}));
}

/** Each joins the zone that has the fewest, and is like one of the nodes there. */
function newNodes({state, nodes, size}: Pool, count: number): Change['added'] {
	const zones = [...byZone(state, asTemplates(nodes)).values()].map((models) => ({
		models,
		count: size ? 0 : models.length,
	}));
	const largestFirst = sortBy(zones, [({models}) => -models.length]);
	const stem = poolNameOf(nodes[0]!)?.toLowerCase().replaceAll('_', '-') ?? 'node';
	return freeNamesAfter(state, stem, 'new', count).map((name) => {
		const zone = minBy(largestFirst, (each) => each.count)!;
		return {name, model: resized(zone.models[zone.count++ % zone.models.length]!, size)};
	});
}

export function changeTo(pool: Pool, count: number): Change {
	const {nodes, size} = pool;
	const kept = size ? 0 : Math.min(count, nodes.length);
	return {added: newNodes(pool, count - kept), removed: nodes.slice(0, nodes.length - kept).map(({name}) => name)};
}
