import {poolNameOf} from '../../api/node-pools.ts';
import {domainOf, rolesOf} from '../../api/nodes.ts';
import type {Node} from '../../api/records.ts';
import {groupBy} from '../../base/collections.ts';
import {compareText} from '../../base/text.ts';
import {words} from '../../words/console/tables.ts';
import {markOf, nodeName, shareOf, taintsOf} from '../looks/node.ts';
import type {Scene} from '../shell/scene.ts';
import {joined, line, type Line} from '../text/line.ts';
import {age, faint, gauge, markLabel, percent} from '../text/theme.ts';
import type {Listing} from './view.tsx';

function requested(node: Node, scene: Scene, resource: 'cpu' | 'memory', width: number): Line {
	const share = shareOf(scene.state, node, resource);
	return line(width >= 110 && line(gauge(share, 8), ' '), percent(share).padStart(4));
}

const podCount = ({name, allocatable}: Node, {filter, state}: Scene) =>
	line(String(filter.podsOn(state, name).length), faint(`/${allocatable.pods ?? 0}`));

export const nodeListing: Listing<Node> = {
	name: 'nodes',
	...words.nodes,
	items: ({filter, state}) => filter.nodes(state),
	keyOf: (node) => node.name,
	target: (node) => ({node}),
	// What the columns shorten, or leave out on a narrow screen.
	below: (node) => [joined([faint(node.name), ...taintsOf(node)])],
	columns: [
		[words.columns.name, (node, scene) => nodeName(node, scene, false)],
		[words.columns.status, (node, scene) => markLabel(markOf(node, scene))],
		[words.columns.group, (node, {groupKey}) => domainOf(node, groupKey)],
		['POOL', (node) => poolNameOf(node) ?? faint('-')],
		['VERSION', (node) => faint(node.kubeletVersion)],
		['CPU', (node, scene, width) => requested(node, scene, 'cpu', width)],
		[words.columns.memory, (node, scene, width) => requested(node, scene, 'memory', width)],
		['PODS', podCount],
		['TAINTS', (node) => joined(taintsOf(node))],
		[words.columns.roles, (node) => rolesOf(node).join(',')],
		[words.columns.age, (node, {now}) => faint(age(node.createdAt, now))],
	],
};

type LabelUse = {readonly key: string; readonly values: readonly string[]};

/** The labels that nodes have, those that make a few groups first. */
export function labelListing(nodes: readonly Node[], choose: (use: LabelUse) => void): Listing<LabelUse> {
	const pairs = nodes.flatMap((node) => Object.entries(node.labels));
	const rank = ({values}: LabelUse) => (values.length > 1 ? values.length : Number.MAX_SAFE_INTEGER);
	const labels = [...groupBy(pairs, ([key]) => key)]
		.map(([key, uses]) => ({key, values: [...new Set(uses.map(([, value]) => value))].toSorted()}))
		.toSorted((a, b) => rank(a) - rank(b) || compareText(a.key, b.key));
	return {
		name: 'labels',
		...words.labels,
		items: () => labels,
		keyOf: ({key}) => key,
		choose,
		columns: [
			['LABEL', ({key}) => key],
			[words.columns.groups, ({values}) => String(values.length)],
			[words.columns.values, ({values}) => faint(values.slice(0, 20).join(', '))],
		],
	};
}
