import type {PodSpec} from '../model/api.ts';
import {memoize} from '../model/memo.ts';
import {isFinished, priorityOf} from '../model/pods.ts';
import type {Pod} from '../model/records.ts';
import {podTotal, requestsOf} from '../model/requests.ts';

/** The amounts that every placement reads, in fields of a fixed shape, which are much faster than a map's. */
export type Load = {
	readonly cpu: number;
	readonly memory: number;
	/** For scoring, a container without a request counts as a small one. */
	readonly scoredCpu: number;
	readonly scoredMemory: number;
};

export type Usage = Load & {
	/** Those that hold a place: all but the finished. */
	readonly pods: readonly Pod[];
	readonly lowestPriority: number;
};

const unsetRequests = {cpu: 100, memory: 200 * 1024 ** 2};

export const loadOf = memoize((spec: PodSpec): Load => {
	const {cpu = 0, memory = 0} = requestsOf(spec);
	const scored = podTotal(spec, 'requests', unsetRequests);
	return {cpu, memory, scoredCpu: scored.cpu ?? 0, scoredMemory: scored.memory ?? 0};
});

export const usageOf = memoize((all: readonly Pod[]): Usage => {
	const pods = all.filter((pod) => !isFinished(pod));
	const usage = {pods, cpu: 0, memory: 0, scoredCpu: 0, scoredMemory: 0, lowestPriority: Infinity};
	for (const pod of pods) {
		const load = loadOf(pod.spec);
		usage.cpu += load.cpu;
		usage.memory += load.memory;
		usage.scoredCpu += load.scoredCpu;
		usage.scoredMemory += load.scoredMemory;
		usage.lowestPriority = Math.min(usage.lowestPriority, priorityOf(pod));
	}

	return usage;
});
