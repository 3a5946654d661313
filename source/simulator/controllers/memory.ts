import type {Reference} from '../../api/kinds.ts';
import {isFinished} from '../../api/pods.ts';
import {parseAmount, parseResources, sumResources, type Resources} from '../../api/quantity.ts';
import type {Pod} from '../../api/records.ts';
import type {ClusterState} from '../../state/state.ts';

/** Tells the simulated kubelet how much memory a pod's first container uses. */
const usageAnnotation = 'kubedrill.dev/memory-usage';

function memoryOf(pod: Pod): number | undefined {
	const quantity = pod.annotations[usageAnnotation];
	try {
		return quantity === undefined ? undefined : parseAmount('memory', quantity);
	} catch {
		// Like any annotation, it may hold anything in a cluster that was copied.
		return undefined;
	}
}

function limitOf({spec}: Pod): number {
	return parseResources({...spec.resources?.limits, ...spec.containers[0]?.resources?.limits}).memory ?? Infinity;
}

export function isOverLimit(pod: Pod): boolean {
	const memory = memoryOf(pod);
	return memory !== undefined && memory > limitOf(pod);
}

/** The memory that a pod, or a node's pods, are said to use. */
export function usageOf(state: ClusterState, reference: Reference): Resources | undefined {
	const record = state.find(reference);
	const pods = record?.kind === 'Pod' ? [record] : state.podsOn(record?.kind === 'Node' ? record.name : '/');
	const amounts = pods.flatMap((pod) => {
		const memory = pod.phase === 'Pending' || isFinished(pod) ? undefined : memoryOf(pod);
		return memory === undefined ? [] : {memory: Math.min(memory, limitOf(pod))};
	});
	return amounts.length > 0 ? sumResources(amounts) : undefined;
}
