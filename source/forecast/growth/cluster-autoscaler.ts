import {maxBy, uniqBy} from 'es-toolkit';
import {lastingTaintsOf, nodePoolOf} from '../../api/node-pools.ts';
import {domainOf, isNodeReady, zoneKeyOf} from '../../api/nodes.ts';
import {isDaemon, priorityOf} from '../../api/pods.ts';
import type {Node} from '../../api/records.ts';
import {requestedBy} from '../../api/requests.ts';
import {message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {zonesOf} from '../zones.ts';
import type {Autoscaler} from './prospect.ts';

export const nodeGroupsIn = (state: ClusterState) =>
	state.get('ConfigMap', 'kube-system/cluster-autoscaler-status')?.nodeGroups ?? [];

/** On GKE a group's name is an address. */
const shortName = (group: string) => group.slice(group.lastIndexOf('/') + 1);

const mentions = (group: string, word: string) =>
	`-${group}-`.replaceAll(/[./_]/g, '-').includes(`-${word.replaceAll(/[./_]/g, '-')}-`);

/** The status lists no members, but a cloud names its nodes after their group, or the group after their pool. */
function membersOf(state: ClusterState, group: string): readonly Node[] {
	const all = state.nodes();
	const stem = shortName(group).replace(/-grp$/, '-');
	const namesakes = /(-|vmss)$/.test(stem) ? all.filter(({name}) => name.startsWith(stem)) : [];
	const pools = [...new Set(all.map((node) => nodePoolOf(node) ?? ''))].filter((pool) =>
		mentions(shortName(group), pool),
	);
	const pool = maxBy(pools, ({length}) => length);
	const [, inZone] = [...zonesOf(all)].find(([zone]) => zone.includes('-') && mentions(group, zone)) ?? [];
	const pooled = all.filter((node) => pool && nodePoolOf(node) === pool && (inZone?.includes(node.name) ?? true));
	return namesakes.length > 0 ? namesakes : pooled;
}

/** What a new one has left once its DaemonSets are running. */
function roomOn(state: ClusterState, {name, allocatable}: Node) {
	const taken = requestedBy(state.podsOn(name).filter((pod) => isDaemon(pod)));
	return Object.fromEntries(
		Object.entries(allocatable).map(([resource, all]) => [resource, all - (taken[resource] ?? 0)]),
	);
}

/** The figures are the defaults of `--expendable-pods-priority-cutoff` and of the two flags on unready nodes. */
export const clusterAutoscaler: Autoscaler = (state, pod, models) => {
	const unready = state.nodes().filter((node) => !isNodeReady(node)).length;
	const zoneKey = zoneKeyOf(state.nodes());
	const usable = new Set(models);
	return nodeGroupsIn(state).flatMap(({name, target, maxSize, isHealthy, isBackingOff}) => {
		const bar = [
			priorityOf(pod) < -10 && message('growth-expendable'),
			unready > 3 && unready > 0.45 * state.count('Node') && message('growth-halted'),
			target >= maxSize && message('growth-at-size'),
			(!isHealthy || isBackingOff) && message('growth-failing'),
		].find((each) => each !== false);
		const group = message('growth-group', shortName(name), target, maxSize);
		const members = membersOf(state, name).filter((node) => usable.has(node));
		return uniqBy(members, (node) => domainOf(node, zoneKey)).map((model) => {
			const shape = {labels: model.labels, taints: lastingTaintsOf(model), allocatable: roomOn(state, model)};
			return {...shape, model, group, minutes: [3, 5] as const, bar};
		});
	});
};
