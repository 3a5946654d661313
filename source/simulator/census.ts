import {isActive, isHealthy} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {memoize} from '../base/memo.ts';

/** What one pass over all pods tells the controllers, so that a healthy cluster needs no closer look. */
export const censusOf = memoize((pods: readonly Pod[]) => {
	const unhealthy: Pod[] = [];
	const restarted: Pod[] = [];
	// How many active pods each controller has, by its UID.
	const replicas = new Map<string, number>();
	for (const pod of pods) {
		if (!isHealthy(pod)) {
			unhealthy.push(pod);
		} else if (pod.fault) {
			restarted.push(pod);
		}

		if (pod.owner && isActive(pod)) {
			replicas.set(pod.owner.uid, (replicas.get(pod.owner.uid) ?? 0) + 1);
		}
	}

	return {unhealthy, restarted, replicas};
});
