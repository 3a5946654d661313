import type {Pod} from '../../api/records.ts';
import {forbidden} from '../api/statuses.ts';
import {hindrances, type Hindrance, type World} from '../world.ts';

/** The server's answer to a pod that it will not have. Notes why against the pod's workload. */
export function refusal(world: World, pod: Pod, reason: string, hindrance: Hindrance): Error {
	hindrances.in(world).write(pod.workload, hindrance);
	return forbidden(pod, reason);
}
