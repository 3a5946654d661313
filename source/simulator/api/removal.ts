import type {Reference} from '../../api/kinds.ts';
import {isFinished, isTerminating} from '../../api/pods.ts';
import type {AnyRecord, Explanation, Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import type {RemovalOptions} from '../../cluster/cluster.ts';
import type {World} from '../world.ts';
import {checkUid, existing, forbidden} from './statuses.ts';

const permanentNamespaces = new Set(['default', 'kube-system', 'kube-public']);

// Kubernetes' own controllers take these off by themselves.
const ownFinalizer = /^(batch\.)?kubernetes\.io\/|^foregroundDeletion$/;

export const holdersOf = (record: AnyRecord): string[] =>
	record.finalizers?.filter((finalizer) => !ownFinalizer.test(finalizer)) ?? [];

/** Removes an object that has nothing left to wait for, unless a finalizer holds it. */
export function release(world: World, record: AnyRecord): void {
	const [holder] = holdersOf(record);
	if (holder === undefined) {
		world.remove(record);
		return;
	}

	const concern = record.kind === 'Pod' && {workload: record.workload, pod: record.key};
	world.doubt({text: message('held-by-finalizer', record.kind, record.key, holder), ...concern});
	const held = {...record, deletesAt: record.deletesAt ?? world.now};
	world.put(held.kind === 'Pod' && !isFinished(held) ? {...held, phase: 'Failed', isReady: false} : held);
}

/** Starts a pod's termination. Its kubelet ends it, unless there is no grace period or nothing to stop. */
export function deletePod(
	world: World,
	pod: Pod,
	{gracePeriodSeconds, disruption = pod.disruption}: {gracePeriodSeconds?: number; disruption?: Explanation} = {},
): void {
	const isRunning = pod.node !== undefined && !isFinished(pod);
	const grace = isRunning ? (gracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds) : 0;
	const deletesAt = world.now + (grace < 0 ? 1 : grace) * 1000;
	const terminating = deletesAt < (pod.deletesAt ?? Infinity) ? world.put(pod, {deletesAt, disruption}) : pod;
	if (grace === 0 && !(isTerminating(pod) && isFinished(pod) && holdersOf(pod).length > 0)) {
		release(world, terminating);
	}
}

export function deleteRecord(world: World, record: AnyRecord, gracePeriodSeconds?: number): void {
	if (record.kind === 'Pod') {
		deletePod(world, record, {gracePeriodSeconds});
	} else if (record.deletesAt === undefined && record.kind === 'Namespace') {
		world.put(record, {deletesAt: world.now});
	} else if (record.deletesAt === undefined) {
		release(world, record);
	}
}

export function deleteObject(world: World, reference: Reference & {uid?: string}, options: RemovalOptions): void {
	const record = existing(world, reference);
	checkUid(record, reference.uid);
	if (record.kind === 'Namespace' && permanentNamespaces.has(record.name)) {
		throw forbidden(record, 'this namespace may not be deleted');
	}

	if (!options.isDryRun) {
		deleteRecord(world, record, options.gracePeriodSeconds);
	}
}
