import {knownKind, workloadId} from '../api/kinds.ts';
import type {RecordOf} from '../api/records.ts';
import {groupBy} from '../base/collections.ts';
import {memoize} from '../base/memo.ts';
import type {ClusterState} from './state.ts';

export type PodAutoscaler = RecordOf<'HorizontalPodAutoscaler'>;

/** The id of the workload that it scales. Empty for a custom resource. */
export const targetOf = ({namespace, spec: {scaleTargetRef: target}}: PodAutoscaler): string =>
	target && knownKind(target) ? workloadId(namespace, target.kind, target.name) : '';

const byTarget = memoize((all: readonly PodAutoscaler[]) => groupBy(all, targetOf));

export const autoscalersOf = (state: ClusterState, workload: string): readonly PodAutoscaler[] =>
	byTarget(state.all('HorizontalPodAutoscaler')).get(workload) ?? [];
