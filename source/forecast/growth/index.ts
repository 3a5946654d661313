// What a node autoscaler would likely do for a pod left Pending. Clouds run out, so it is a note, and decides nothing.
import {domainOf, hostnameLabel, isNodeReady, zoneKeyOf} from '../../api/nodes.ts';
import {isActive} from '../../api/pods.ts';
import type {Node, Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {intern} from '../../base/intern.ts';
import {memoize} from '../../base/memo.ts';
import {message, type Message} from '../../base/message.ts';
import {Sieve} from '../../placement/filters/index.ts';
import {Subject} from '../../placement/subject.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Risk} from '../types.ts';
import {clusterAutoscaler, nodeGroupsIn} from './cluster-autoscaler.ts';
import {karpenter} from './karpenter.ts';
import type {Prospect} from './prospect.ts';

const zoneIn = (state: ClusterState, node: Pick<Node, 'labels'>) => domainOf(node, zoneKeyOf(state.nodes()));

/** Those that the scheduler would put the pod on. */
function fitting(state: ClusterState, pod: Pod, prospects: readonly Prospect[]): Prospect[] {
	const grown = state.fork();
	// No real node has such a name.
	const nameOf = (index: number) => `+${index}`;
	for (const [index, {model, labels, taints, allocatable}] of prospects.entries()) {
		const name = nameOf(index);
		const fresh = {name, key: name, isCordoned: false, ready: 'True', taints, allocatable};
		grown.put({...model, ...fresh, labels: intern({...labels, [hostnameLabel]: name})});
	}

	const sieve = new Sieve(new Subject(grown, pod));
	const sites = new Map(sieve.sites.map((site) => [site.node.name, site]));
	return prospects.filter((_, index) => {
		const site = sites.get(nameOf(index));
		return site && !sieve.refusal && sieve.verdict(site).length === 0;
	});
}

export const isAboutPlace = ({cause}: Pick<Risk, 'cause'>): boolean =>
	cause === 'no-room' || cause === 'placement-rules' || cause === 'pinned-volume';

/** Undefined where no group that can be seen would help. */
export function growthFor(state: ClusterState, workload: string): Message | undefined {
	const isAutoscaled = state.count('NodePool') + nodeGroupsIn(state).length > 0;
	const pod = isAutoscaled && state.podsOf(workload).find((each) => isActive(each) && !each.node && each.unscheduled);
	if (!pod) {
		return undefined;
	}

	const zonesUp = new Set(state.nodes().flatMap((node) => (isNodeReady(node) ? [zoneIn(state, node)] : [])));
	const models = state.nodes().filter((node) => zonesUp.has(zoneIn(state, node)));
	const prospects = [karpenter, clusterAutoscaler].flatMap((autoscaler) => autoscaler(state, pod, models));
	const useful = fitting(state, pod, prospects);
	const open = useful.filter(({bar}) => !bar);
	const [best = useful[0]] = open;
	if (!best || best.bar) {
		return best?.bar && message('growth-barred', workload, best.group, best.bar);
	}

	const zones = unique(open.map((each) => zoneIn(state, each)));
	return message('growth-likely', workload, best.group, zones.length === 1 ? zones[0] : undefined, best.minutes);
}

const hasAutoscaler = memoize((pods: readonly Pod[]) =>
	pods.some(({name}) => /cluster-autoscaler|karpenter/.test(name)),
);
const autoscaledLabel = /^(karpenter\.sh\/|cloud\.google\.com\/gke-nodepool|kubernetes\.azure\.com\/agentpool)/;

const mayGrow = memoize(
	(state: ClusterState) =>
		nodeGroupsIn(state).length > 0 ||
		hasAutoscaler(state.all('Pod')) ||
		state.nodes().some(({labels}) => Object.keys(labels).some((key) => autoscaledLabel.test(key))),
);

const mostWorkloads = 5;

/** For the workloads that these risks leave without a place. `after` is the state that they end in. */
export function growthNotes(before: ClusterState, after: ClusterState, risks: readonly Risk[]): Message[] {
	const unplaced = risks.filter((risk) => isAboutPlace(risk));
	const workloads = unique(unplaced.map(({workload}) => workload)).slice(0, mostWorkloads);
	const notes = workloads.flatMap((workload) => growthFor(after, workload) ?? []);
	// All of Karpenter's pools are in view, whereas a group with no node shows nothing of its machines.
	const isSeen = notes.length > 0 || after.count('NodePool') > 0;
	const isVague = !isSeen && unplaced.some(({cause}) => cause !== 'pinned-volume') && mayGrow(before);
	return isVague ? [message('autoscaler-may-help')] : notes;
}
