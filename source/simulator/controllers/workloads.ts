import {createHash} from 'node:crypto';
import {idOf, kinds} from '../../api/kinds.ts';
import type {Owner, PodTemplate} from '../../api/objects.ts';
import {isHealthy} from '../../api/pods.ts';
import type {Meta, Pod, Workload} from '../../api/records.ts';
import {filterRuns} from '../../base/collections.ts';
import {intern} from '../../base/intern.ts';
import {memoize} from '../../base/memo.ts';
import {podWorkloadOf} from '../../state/workloads.ts';
import {ControllerMemory, type Notice, type Task, type World} from '../world.ts';
import {hasNewSpec} from './changes.ts';

export const ownerFor = memoize(({kind, name, uid}: Workload): Owner =>
	intern({apiVersion: kinds[kind].apiVersion, kind, name, uid}),
);

export const isOwnedBy = ({owner}: Pick<Meta, 'owner'>, {kind, name, uid}: Meta): boolean =>
	owner?.name === name && owner.kind === kind && (owner.uid === uid || !owner.uid || !uid);

/** Its own pods, among those of any other set of its Deployment. */
export function podsNear({state}: World, workload: Workload): readonly Pod[] {
	const [own, shared] = [state.podsOf(idOf(workload)), state.podsOf(podWorkloadOf(workload))];
	return own === shared || own.length === 0 ? shared : [...shared, ...own];
}

export const podsOwnedBy = (world: World, workload: Workload): readonly Pod[] =>
	filterRuns(
		podsNear(world, workload),
		(a, b) => a.owner === b.owner,
		(pod) => isOwnedBy(pod, workload),
	);

/** Ready for long enough. If it only has to wait, the task runs again when it has. */
export function isAvailable(world: World, pod: Pod, workload: Workload, task: Task): boolean {
	const at = (pod.readinessChangedAt ?? 0) + (workload.spec.minReadySeconds ?? 0) * 1000;
	const isEarly = isHealthy(pod) && Boolean(workload.spec.minReadySeconds) && at > world.now;
	if (isEarly && !world.hasTimer(task, idOf(workload))) {
		world.setTimer(task, idOf(workload), at);
	}

	return isHealthy(pod) && !isEarly;
}

/** By workload UID, for those whose template was written here: a real controller's hashes cannot be reproduced. */
const revisions = new ControllerMemory<string>();

export const revisionLabel = 'controller-revision-hash';

export const hashOf = memoize((template: PodTemplate) =>
	createHash('sha256').update(JSON.stringify(template)).digest('hex').slice(0, 9),
);

/** A task that goes by a workload's id, and does nothing if that has gone or is being deleted. */
export function syncFor<Of extends Workload>(run: (world: World, workload: Of, id: string) => void): Task {
	return (world, id) => {
		const workload = world.state.workload(id);
		if (workload && workload.deletesAt === undefined) {
			run(world, workload as Of, id);
		}
	};
}

/** Runs `sync` for a workload that is new or changed, and notes a new template as a revision. */
export function syncOnNewSpec(sync: Task): Notice<Workload> {
	return (world, old, after) => {
		if (after && hasNewSpec(old, after)) {
			const isRevised = old ? old.spec.template !== after.spec.template : after.kind === 'StatefulSet';
			if (isRevised && after.kind !== 'Job') {
				revisions.in(world).write(after.uid, hashOf(after.spec.template));
			}

			world.enqueue(sync, idOf(after));
		}
	};
}

export const revisionOf = (world: World, workload: Workload): string | undefined =>
	revisions.in(world).get(workload.uid) ?? workload.status.updateRevision;

/** Whether a pod was made from its controller's present template, as far as anyone can tell. */
export function isCurrent(world: World, workload: Workload, pod: Pod): boolean {
	const revision = revisionOf(world, workload);
	return revision === undefined || pod.labels[revisionLabel] === revision;
}
