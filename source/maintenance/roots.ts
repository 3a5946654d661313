// Why a workload is short of pods, or a node unfit for them, in the words of `why --node`.
import {isNodeReady} from '../api/nodes.ts';
import type {Pod} from '../api/records.ts';
import {pendingAmong, unreadyAmong, whyMissing, whyNoNode} from '../audit/stuck/roots.ts';
import {stepsFor} from '../audit/stuck/steps.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {creationFailureOf} from '../forecast/fates.ts';
import type {ClusterState} from '../state/state.ts';
import {complaintOf, describeUnready} from '../state/unready.ts';

const mostNamed = 3;

/** The pods that are failing come before those that are only starting. */
const whyUnready = (state: ClusterState, pods: readonly Pod[]): Sayable[] =>
	unreadyAmong(pods)
		.toSorted((a, b) => Number(!complaintOf(state, a)) - Number(!complaintOf(state, b)))
		.slice(0, mostNamed)
		.map((pod) => describeUnready(state, pod));

function whyOneIsShort(cluster: Cluster, workload: string): Sayable[] {
	const {state, identity} = cluster;
	const pods = state.podsOf(workload);
	const pending = pendingAmong(pods);
	const links = [
		...(pending ? [whyNoNode(state, pending, pending.key)] : []),
		...whyUnready(state, pods),
		...whyMissing(cluster, state, pods, stepsFor(identity)).links,
	];
	const refusal = creationFailureOf(state, workload);
	const otherwise = refusal ? message('new-pods-refused', workload, refusal) : message('no-replacement-yet', workload);
	return links.length > 0 ? links : [otherwise];
}

export const whyShort = (cluster: Cluster, workloads: readonly string[]): Sayable[] =>
	workloads.slice(0, mostNamed).flatMap((workload) => whyOneIsShort(cluster, workload));

/** What is wrong with a node's kubelet, or else with its pods. */
export function whyAiling(state: ClusterState, name: string): Sayable[] {
	const node = state.get('Node', name);
	if (!node || isNodeReady(node)) {
		return whyUnready(state, state.podsOn(name));
	}

	return [node.ready === 'False' ? message('kubelet-unready', node.conditions) : message('kubelet-unheard')];
}
