import {isActive, isHealthy} from '../../api/pods.ts';
import type {Meta, Pod} from '../../api/records.ts';

/** Whether an object was created, or its spec changed. */
export const hasNewSpec = (before: Meta | undefined, after: Meta): boolean =>
	!before || before.generation !== after.generation;

/** The pod as it was, if this change ended its time as a replica. */
export const leaverOf = (old: Pod | undefined, pod: Pod | undefined): Pod | undefined =>
	old && isActive(old) && !(pod && isActive(pod)) ? old : undefined;

/** The pod, if the change matters to those who count pods: its being placed, say, does not. */
export function recountedPodOf(old: Pod | undefined, pod: Pod | undefined): Pod | undefined {
	const isSame =
		old && pod && isActive(old) === isActive(pod) && isHealthy(old) === isHealthy(pod) && old.labels === pod.labels;
	return isSame ? undefined : (pod ?? old);
}
