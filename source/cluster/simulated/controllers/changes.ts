import {isWorkloadKind, type Kind} from '../../../model/kinds.ts';
import {isActive, isHealthy} from '../../../model/pods.ts';
import type {AnyRecord, Pod, RecordOf, Workload} from '../../../model/records.ts';

type Side = AnyRecord | undefined;

/** One side of a change, if it is of that kind. */
export const ofKind = <Of extends Kind>(kind: Of, record: Side): RecordOf<Of> | undefined =>
	record?.kind === kind ? (record as RecordOf<Of>) : undefined;

/** Whether an object was created, or its spec changed. */
export const hasNewSpec = (before: Side, after: AnyRecord): boolean =>
	!before || before.generation !== after.generation;

/** The pod as it was, if this change ended its time as a replica. */
export function leaverOf(before: Side, after: Side): Pod | undefined {
	return before?.kind === 'Pod' && isActive(before) && !(after?.kind === 'Pod' && isActive(after)) ? before : undefined;
}

/** The pod, if the change matters to those who count pods: its being placed, say, does not. */
export function recountedPodOf(before: Side, after: Side): Pod | undefined {
	const [old, pod] = [ofKind('Pod', before), ofKind('Pod', after)];
	const isSame =
		old && pod && isActive(old) === isActive(pod) && isHealthy(old) === isHealthy(pod) && old.labels === pod.labels;
	return isSame ? undefined : (pod ?? old);
}

export const isWorkload = (record: AnyRecord): record is AnyRecord & Workload => isWorkloadKind(record.kind);
