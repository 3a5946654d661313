import type {PodSpec} from './api.ts';
import {memoize} from './memo.ts';
import {isFinished, priorityOf} from './pods.ts';
import type {Pod} from './records.ts';
import {podTotal, requestsOf} from './requests.ts';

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
	/** No pod ranks lower. One that has left may have ranked this low. */
	readonly lowestPriority: number;
};

const unsetRequests = {cpu: 100, memory: 200 * 1024 ** 2};

export const loadOf = memoize((spec: PodSpec): Load => {
	const {cpu = 0, memory = 0} = requestsOf(spec);
	const scored = podTotal(spec, 'requests', unsetRequests);
	return {cpu, memory, scoredCpu: scored.cpu ?? 0, scoredMemory: scored.memory ?? 0};
});

type Tally = {-readonly [Field in keyof Usage]: Usage[Field]};

const holdersIn = (all: readonly Pod[]) =>
	all.some((pod) => isFinished(pod)) ? all.filter((pod) => !isFinished(pod)) : all;

function charge(usage: Tally, pod: Pod | undefined, sign: 1 | -1): void {
	if (pod && !isFinished(pod)) {
		const load = loadOf(pod.spec);
		usage.cpu += sign * load.cpu;
		usage.memory += sign * load.memory;
		usage.scoredCpu += sign * load.scoredCpu;
		usage.scoredMemory += sign * load.scoredMemory;
		usage.lowestPriority = Math.min(usage.lowestPriority, priorityOf(pod));
	}
}

export function usageOf(all: readonly Pod[]): Usage {
	const usage = {pods: holdersIn(all), cpu: 0, memory: 0, scoredCpu: 0, scoredMemory: 0, lowestPriority: Infinity};
	for (const pod of all) {
		charge(usage, pod, 1);
	}

	return usage;
}

/** The usage of `all`, which differ from the pods of `old` only in that one left, or came, or both. */
export function usageAfter(old: Usage, all: readonly Pod[], left: Pod | undefined, came: Pod | undefined): Usage {
	const {cpu, memory, scoredCpu, scoredMemory, lowestPriority} = old;
	const usage = {pods: holdersIn(all), cpu, memory, scoredCpu, scoredMemory, lowestPriority};
	charge(usage, left, -1);
	charge(usage, came, 1);
	return usage;
}
