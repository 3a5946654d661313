import type {Owner} from '../../api/objects.ts';
import {filterRuns} from '../../base/collections.ts';
import {idOf, kinds} from '../../api/kinds.ts';
import {intern} from '../../base/intern.ts';
import {memoize} from '../../base/memo.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Meta, Pod, Workload} from '../../api/records.ts';
import {podWorkloadOf} from '../../state/workloads.ts';
import type {Task, World} from '../world.ts';

export const ownerFor = memoize(({kind, name, uid}: Workload): Owner =>
	intern({apiVersion: kinds[kind].apiVersion, kind, name, uid}),
);

export const isOwnedBy = ({owner}: Meta, {kind, name, uid}: Meta): boolean =>
	owner?.name === name && owner.kind === kind && (owner.uid === uid || !owner.uid || !uid);

export function podsOwnedBy({state}: World, workload: Workload): readonly Pod[] {
	const [own, shared] = [state.podsOf(idOf(workload)), state.podsOf(podWorkloadOf(workload))];
	return filterRuns(
		own === shared || own.length === 0 ? shared : [...shared, ...own],
		(a, b) => a.owner === b.owner,
		(pod) => isOwnedBy(pod, workload),
	);
}

/** Ready for long enough. If it only has to wait, the task runs again when it has. */
export function isAvailable(world: World, pod: Pod, workload: Workload, task: Task): boolean {
	const at = (pod.readinessChangedAt ?? 0) + (workload.spec.minReadySeconds ?? 0) * 1000;
	const isEarly = isHealthy(pod) && Boolean(workload.spec.minReadySeconds) && at > world.now;
	if (isEarly && !world.hasTimer(task, workload.key)) {
		world.setTimer(task, workload.key, at);
	}

	return isHealthy(pod) && !isEarly;
}
