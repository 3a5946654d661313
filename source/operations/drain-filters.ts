import {message, type Message} from '../base/message.ts';
import {hasEmptyDirectory, isAgent, isDaemon, isFinished, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {matches} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {controllerOf} from '../state/workloads.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Action, DrainOptions, Obstacle} from './action.ts';

type Classification = {
	readonly evict: Pod[];
	readonly skipped: Array<{readonly pod: Pod; readonly reason: Message}>;
	/** One of these means that nothing is evicted from the node. */
	readonly refused: Obstacle[];
};

type Verdict = {readonly skip: Message} | {readonly refuse: Message; readonly flag: string} | undefined;

function daemonFilter(state: ClusterState, pod: Pod, options: DrainOptions): Verdict {
	if (!isDaemon(pod) || isFinished(pod)) {
		return undefined;
	}

	// Where no DaemonSet could be read, a missing one has not been shown to be gone.
	if (!controllerOf(state, pod) && state.count('DaemonSet') > 0 && !state.gaps.has('DaemonSet')) {
		return options.force ? undefined : {refuse: message('pod-lost-daemonset'), flag: '--force'};
	}

	const reason = message('pod-is-agent');
	return options.ignoreDaemonsets ? {skip: reason} : {refuse: reason, flag: '--ignore-daemonsets'};
}

function lossFilter(pod: Pod, options: DrainOptions): Verdict {
	if (isFinished(pod)) {
		return undefined;
	}

	if (hasEmptyDirectory(pod) && !options.deleteEmptydirData) {
		return {refuse: message('pod-has-local-data'), flag: '--delete-emptydir-data'};
	}

	return pod.owner || options.force ? undefined : {refuse: message('pod-is-bare'), flag: '--force'};
}

export const isOverdue = ({deletesAt}: Pod, {skipWaitForDeleteSeconds: seconds = 0}: DrainOptions, now: number) =>
	seconds > 0 && deletesAt !== undefined && now - deletesAt > seconds * 1000;

const isChosen = (pod: Pod, {namespace = pod.namespace, podSelector}: DrainOptions) =>
	pod.namespace === namespace && (!podSelector || matches(podSelector, pod.labels));

/** The pods, running or terminating, that a finished drain should not have left on the node. */
export function occupantsOf(state: ClusterState, node: string, options: DrainOptions, now: number): Pod[] {
	const mayStay = (pod: Pod) => isAgent(pod) || isFinished(pod) || isOverdue(pod, options, now);
	return state.podsOn(node).filter((pod) => isChosen(pod, options) && !mayStay(pod));
}

/** Sorts a node's pods with kubectl's filters, in kubectl's order. */
export function classifyPods(state: ClusterState, node: string, options: DrainOptions, now: number): Classification {
	const classification: Classification = {evict: [], skipped: [], refused: []};
	for (const pod of state.podsOn(node)) {
		if (!isChosen(pod, options)) {
			continue;
		}

		const verdict =
			(isOverdue(pod, options, now) ? {skip: message('pod-overdue')} : undefined) ??
			daemonFilter(state, pod, options) ??
			(isMirror(pod) ? {skip: message('pod-is-mirror')} : lossFilter(pod, options));
		if (!verdict) {
			classification.evict.push(pod);
		} else if ('skip' in verdict) {
			classification.skipped.push({pod, reason: verdict.skip});
		} else {
			const {refuse, flag} = verdict;
			classification.refused.push({pod, cause: 'refused', reason: message('flag-overrides', refuse, flag), flag});
		}
	}

	return classification;
}

/** Where kubectl cordons and then refuses, a caller that looks here first can leave the cluster as it is. */
export const refusalsOf = (cluster: Cluster, action: Action): Obstacle[] =>
	action.type === 'drain'
		? action.nodes.flatMap((node) => classifyPods(cluster.state, node, action.options, cluster.now()).refused)
		: [];
