import {createHash} from 'node:crypto';
import type {PodTemplate} from '../../api/objects.ts';
import {memoize} from '../../base/memo.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {ControllerMemory, type World} from '../world.ts';

export const revisionLabel = 'controller-revision-hash';

export const hashOf = memoize((template: PodTemplate) =>
	createHash('sha256').update(JSON.stringify(template)).digest('hex').slice(0, 9),
);

/** By workload UID, for those whose template was written here: a real controller's hashes cannot be reproduced. */
const revisions = new ControllerMemory<string>();

export function noteRevision(world: World, old: Workload | undefined, after: Workload): void {
	if (old?.spec.template !== after.spec.template && (old ?? after.kind === 'StatefulSet')) {
		revisions.in(world).write(after.uid, hashOf(after.spec.template));
	}
}

export const revisionOf = (world: World, workload: Workload): string | undefined =>
	revisions.in(world).get(workload.uid) ?? workload.status.updateRevision;

/** Whether a pod was made from its controller's present template, as far as anyone can tell. */
export function isCurrent(world: World, workload: Workload, pod: Pod): boolean {
	const revision = revisionOf(world, workload);
	return revision === undefined || pod.labels[revisionLabel] === revision;
}
