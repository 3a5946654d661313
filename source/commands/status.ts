import type {Cluster} from '../cluster/cluster.ts';
import {groupBy, tally} from '../base/collections.ts';
import {isNodeReady, nodeStatusOf, rolesOf, zoneKeyOf} from '../api/nodes.ts';
import {isActive} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {labelOf} from '../api/selector.ts';
import {formatTaint} from '../api/taints.ts';
import {compareText, counted, listed} from '../base/text.ts';
import {countHealthy, desiredOf} from '../state/workloads.ts';
import {journalOf} from '../operations/journal.ts';
import {tableLines} from '../report/columns.ts';
import {defineCommand} from './command.ts';
import {namespaceFlags, outputFlags, sourceFlags} from './flags.ts';
import {printResult} from './output.ts';
import {openCluster} from './source.ts';

type View = {readonly namespace?: string; readonly groupBy?: string};

const sortedGroups = <Item>(items: readonly Item[], keyOf: (item: Item) => string) =>
	[...groupBy(items, keyOf)].toSorted(([a], [b]) => compareText(a, b));

const countBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string) =>
	Object.fromEntries([...tally(items, keyOf)].toSorted(([a], [b]) => compareText(a, b)));

function statusOf({identity, state}: Cluster, {namespace, groupBy: groupKey = zoneKeyOf(state.nodes())}: View) {
	const isShown = (pod: Pod) => pod.namespace === (namespace ?? pod.namespace);
	const zoneOf = (node: Node | undefined) => node && labelOf(node.labels, groupKey);
	const pods = state.all('Pod').filter((pod) => isShown(pod));
	const nodes = state.nodes().map((node) => ({
		name: node.name,
		zone: zoneOf(node),
		status: nodeStatusOf(node),
		ready: isNodeReady(node),
		cordoned: node.isCordoned,
		roles: rolesOf(node),
		taints: node.taints.map((taint) => formatTaint(taint)),
		requested: requestedBy(state.podsOn(node.name)),
		allocatable: node.allocatable,
		pods: state.podsOn(node.name).filter((pod) => isShown(pod)).length,
	}));
	return {
		cluster: {mode: identity.mode, name: identity.name, version: identity.version, basis: identity.basis},
		totals: {nodes: state.count('Node'), pods: state.count('Pod')},
		groupBy: groupKey,
		zones: sortedGroups(nodes, (node) => node.zone ?? '').map(([name, members]) => ({
			name: name || undefined,
			nodes: members.map((node) => node.name),
			pods: members.reduce((sum, node) => sum + node.pods, 0),
		})),
		nodes,
		workloads: sortedGroups(pods, (pod) => pod.workload).map(([workload, members]) => {
			const placed = members.filter((pod) => pod.node && isActive(pod));
			return {
				workload,
				desired: desiredOf(state, workload),
				ready: countHealthy(members),
				zones: countBy(placed, (pod) => zoneOf(state.get('Node', pod.node ?? '')) ?? ''),
				nodes: countBy(placed, (pod) => pod.node ?? ''),
			};
		}),
		pending: state
			.unscheduledPods()
			.filter((pod) => isShown(pod) && isActive(pod))
			.map((pod) => ({pod: pod.key, reason: pod.unscheduled?.message})),
		changesToUndo: journalOf(state).flatMap((run) => run.changes),
		unread: [...state.gaps].map(([kind, reason]) => ({kind, reason})),
	};
}

type Status = ReturnType<typeof statusOf>;

function nodeRow(node: Status['nodes'][number]): string[] {
	const share = (resource: string) => {
		const allocatable = node.allocatable[resource];
		return allocatable ? `${Math.round((100 * (node.requested[resource] ?? 0)) / allocatable)}%` : '-';
	};

	const roles = node.roles.join(',') || '-';
	const taints = node.taints.join(', ') || '-';
	return [node.zone ?? '-', node.name, node.status, roles, share('cpu'), share('memory'), String(node.pods), taints];
}

const spread = (counts: Record<string, number>) =>
	listed(Object.entries(counts).map(([name, count]) => `${name || '-'} ${count}`));

const titled = (header: string[], rows: string[][]) => (rows.length > 0 ? ['', ...tableLines([header, ...rows])] : []);

function statusLines({cluster, totals, groupBy, nodes, workloads, pending, changesToUndo}: Status): string[] {
	const header = [
		`${cluster.mode.toUpperCase()} ${cluster.name} ${cluster.version}`.trim(),
		`${totals.nodes} nodes  ${totals.pods} pods`,
		pending.length > 0 && `${pending.length} pending`,
		changesToUndo.length > 0 && `${counted(changesToUndo.length, 'change')} to undo (see "kubedrill undo --list")`,
	];
	const group = groupBy.slice(groupBy.indexOf('/') + 1).toUpperCase();
	return [
		header.filter(Boolean).join('  '),
		...(cluster.basis ? [`Based on ${cluster.basis}`] : []),
		...titled(
			[group, 'NODE', 'STATUS', 'ROLES', 'CPU', 'MEMORY', 'PODS', 'TAINTS'],
			nodes.toSorted((a, b) => compareText(a.zone ?? '', b.zone ?? '')).map((node) => nodeRow(node)),
		),
		...titled(
			['WORKLOAD', 'READY', `BY ${group}`, 'BY NODE'],
			workloads.map((row) => [row.workload, `${row.ready}/${row.desired}`, spread(row.zones), spread(row.nodes)]),
		),
		...titled(
			['PENDING', 'REASON'],
			pending.map(({pod, reason}) => [pod, reason ?? 'not scheduled yet']),
		),
	];
}

/** Also what the console prints when it has no terminal. */
export function printStatus(cluster: Cluster, flags: View & {readonly output?: string}): void {
	const status = statusOf(cluster, flags);
	printResult(flags.output, status, () => statusLines(status));
}

export const statusFlags = {
	groupBy: {value: 'LABEL', description: 'Group nodes by this label (default: the zone)'},
	...namespaceFlags,
	...sourceFlags,
	...outputFlags,
} as const;

export default defineCommand({
	usage: ['status'],
	description: 'Prints nodes, zones, taints and pod distribution once.',
	flags: statusFlags,
	examples: ['status', 'status --context prod -n shop', 'status --demo -o json'],
	async run({flags, signal}) {
		printStatus(await openCluster(flags, {signal}), flags);
		return 0;
	},
});
