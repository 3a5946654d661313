import {hasEmptyDirectory, isDaemon, isFinished, isMirror} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {matches} from '../api/selector.ts';
import type {ClusterState} from '../state/state.ts';
import {controllerOf} from '../state/workloads.ts';
import type {DrainOptions, Obstacle} from './action.ts';

export type Classification = {
	readonly evict: Pod[];
	readonly skipped: Array<{readonly pod: Pod; readonly reason: string}>;
	/** One of these means that nothing is evicted from the node. */
	readonly refused: Obstacle[];
};

type Verdict = {readonly skip: string} | {readonly refuse: string; readonly flag: string} | undefined;

function daemonFilter(state: ClusterState, pod: Pod, options: DrainOptions): Verdict {
	if (!isDaemon(pod) || isFinished(pod)) {
		return undefined;
	}

	// Where no DaemonSet could be read, a missing one has not been shown to be gone.
	if (!controllerOf(state, pod) && state.count('DaemonSet') > 0 && !state.gaps.has('DaemonSet')) {
		return options.force ? undefined : {refuse: 'its DaemonSet no longer exists', flag: '--force'};
	}

	const reason = 'it is managed by a DaemonSet';
	return options.ignoreDaemonsets ? {skip: reason} : {refuse: reason, flag: '--ignore-daemonsets'};
}

function lossFilter(pod: Pod, options: DrainOptions): Verdict {
	if (isFinished(pod)) {
		return undefined;
	}

	if (hasEmptyDirectory(pod) && !options.deleteEmptydirData) {
		return {refuse: 'its emptyDir data would be lost', flag: '--delete-emptydir-data'};
	}

	return pod.owner || options.force ? undefined : {refuse: 'no controller would recreate it', flag: '--force'};
}

function overdueFilter({deletesAt}: Pod, {skipWaitForDeleteSeconds: seconds = 0}: DrainOptions, now: number): Verdict {
	return seconds > 0 && deletesAt !== undefined && now - deletesAt > seconds * 1000
		? {skip: 'it has been terminating for too long'}
		: undefined;
}

/** Sorts a node's pods with kubectl's filters, in kubectl's order. */
export function classifyPods(state: ClusterState, node: string, options: DrainOptions, now = 0): Classification {
	const {namespace, podSelector = {}} = options;
	const classification: Classification = {evict: [], skipped: [], refused: []};
	for (const pod of state.podsOn(node)) {
		if (pod.namespace !== (namespace ?? pod.namespace) || !matches(podSelector, pod.labels)) {
			continue;
		}

		const verdict =
			overdueFilter(pod, options, now) ??
			daemonFilter(state, pod, options) ??
			(isMirror(pod) ? {skip: 'it mirrors a static pod'} : lossFilter(pod, options));
		if (!verdict) {
			classification.evict.push(pod);
		} else if ('skip' in verdict) {
			classification.skipped.push({pod, reason: verdict.skip});
		} else {
			const {refuse, flag} = verdict;
			classification.refused.push({pod, cause: 'refused', reason: `${refuse} (${flag} overrides this)`, flag});
		}
	}

	return classification;
}
