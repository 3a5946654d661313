import type {Cluster} from '../cluster/cluster.ts';
import {groupBy, tally} from '../base/collections.ts';
import {versionOneKinds} from '../api/kinds.ts';
import {domainOf, isNodeReady, nodeStatusOf, rolesOf, zoneKeyOf} from '../api/nodes.ts';
import {poolNameOf} from '../api/node-pools.ts';
import {isActive} from '../api/pods.ts';
import type {Node, Pod} from '../api/records.ts';
import {requestedBy} from '../api/requests.ts';
import {formatTaint} from '../api/taints.ts';
import {compareText} from '../base/text.ts';
import {countHealthy, desiredOf} from '../state/workloads.ts';
import {journalOf} from '../operations/journal.ts';
import {planOn} from '../maintenance/standing.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/status.ts';
import {say} from '../words/say.ts';
import {table, type Blocks} from './blocks.ts';
import {failingBlocks, failingOf} from './failing.ts';
import {runningPlanBlocks, runningPlanJson} from './running-plan.ts';

export type Scope = {readonly namespace?: string; readonly groupBy?: string};

const sortedGroups = <Item>(items: readonly Item[], keyOf: (item: Item) => string) =>
	[...groupBy(items, keyOf)].toSorted(([a], [b]) => compareText(a, b));

const countBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string) =>
	Object.fromEntries([...tally(items, keyOf)].toSorted(([a], [b]) => compareText(a, b)));

export function statusOf(cluster: Cluster, {namespace, groupBy: groupKey = zoneKeyOf(cluster.state.nodes())}: Scope) {
	const {identity, state} = cluster;
	const isShown = (pod: Pod) => pod.namespace === (namespace ?? pod.namespace);
	const zoneOf = (node: Node | undefined) => domainOf(node, groupKey);
	const pods = state.all('Pod').filter((pod) => isShown(pod));
	const nodes = state.nodes().map((node) => ({
		name: node.name,
		zone: zoneOf(node),
		pool: poolNameOf(node),
		kubeletVersion: node.kubeletVersion || undefined,
		status: nodeStatusOf(node),
		ready: isNodeReady(node),
		cordoned: node.isCordoned,
		roles: rolesOf(node),
		taints: node.taints.map((taint) => formatTaint(taint)),
		requested: requestedBy(state.podsOn(node.name)),
		allocatable: node.allocatable,
		pods: state.podsOn(node.name).filter((pod) => isShown(pod)).length,
	}));
	const plan = planOn(cluster);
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
		failing: failingOf(pods, cluster.now()),
		changesToUndo: journalOf(state).flatMap((run) => run.changes),
		plan: plan && runningPlanJson(plan),
		unread: [...state.gaps]
			.filter(([kind]) => versionOneKinds.includes(kind))
			.map(([kind, reason]) => ({kind, reason})),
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
	const load = [share('cpu'), share('memory'), String(node.pods)];
	const build = [node.pool ?? '-', node.kubeletVersion ?? '-'];
	return [node.zone ?? '-', node.name, node.status, roles, ...load, taints, ...build];
}

const spread = (counts: Record<string, number>) =>
	words.listed(Object.entries(counts).map(([name, count]) => `${name || '-'} ${count}`));

const workloadRow = ({workload, ready, desired, zones, nodes}: Status['workloads'][number]) =>
	[workload, `${ready}/${desired}`, spread(zones), spread(nodes)] as const;

const titled = <Item>(header: string[], items: Item[], rowOf: (item: Item) => readonly string[]) =>
	items.length > 0 ? ['', table(header, items.map(rowOf))] : [];

export function statusBlocks(
	{cluster, totals, groupBy, nodes, workloads, pending, failing, changesToUndo}: Status,
	live: Cluster,
): Blocks {
	const plan = planOn(live);
	const header = [
		`${common.modes[cluster.mode]} ${cluster.name} ${cluster.version}`.trim(),
		words.totals(totals.nodes, totals.pods),
		pending.length > 0 && words.pending(pending.length),
		changesToUndo.length > 0 && words.toUndo(changesToUndo.length),
	];
	const group = groupBy.slice(groupBy.indexOf('/') + 1).toUpperCase();
	const byZone = nodes.toSorted((a, b) => compareText(a.zone ?? '', b.zone ?? ''));
	return [
		header.filter(Boolean).join('  '),
		cluster.basis && common.basedOn(say(cluster.basis)),
		...(plan ? runningPlanBlocks(plan, live.now()) : []),
		...titled(words.nodeColumns(group), byZone, nodeRow),
		...titled(words.workloadColumns(group), workloads, workloadRow),
		...titled(words.pendingColumns, pending, ({pod, reason}) => [pod, reason ?? words.unscheduled]),
		...failingBlocks(failing),
	];
}
