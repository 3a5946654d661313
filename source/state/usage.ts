import type {PodSpec} from '../api/objects.ts';
import {memoize} from '../base/memo.ts';
import {isFinished, priorityOf} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {podTotal, requestsOf} from '../api/requests.ts';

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
	/** Their number, which spares every placement a look at the list. */
	readonly count: number;
	/** How many others are on the node. */
	readonly finished: number;
	readonly lowestPriority: number;
	/** How many pods rank that low. */
	readonly lowestCount: number;
};

// The largest that a priority can be, so that the field stays a small integer.
const aboveEveryPriority = 2 ** 31 - 1;

const unsetRequests = {cpu: 100, memory: 200 * 1024 ** 2};

export const loadOf = memoize((spec: PodSpec): Load => {
	const {cpu = 0, memory = 0} = requestsOf(spec);
	const scored = podTotal(spec, 'requests', unsetRequests);
	return {cpu, memory, scoredCpu: scored.cpu ?? 0, scoredMemory: scored.memory ?? 0};
});

type Tally = {-readonly [Field in keyof Usage]: Usage[Field]};

function charge(usage: Tally, pod: Pod | undefined, sign: 1 | -1): void {
	if (pod && isFinished(pod)) {
		usage.finished += sign;
	} else if (pod) {
		const load = loadOf(pod.spec);
		usage.count += sign;
		usage.cpu += sign * load.cpu;
		usage.memory += sign * load.memory;
		usage.scoredCpu += sign * load.scoredCpu;
		usage.scoredMemory += sign * load.scoredMemory;
		if (priorityOf(pod) < usage.lowestPriority) {
			usage.lowestPriority = priorityOf(pod);
			usage.lowestCount = 0;
		}

		usage.lowestCount += priorityOf(pod) === usage.lowestPriority ? sign : 0;
	}
}

function withoutFinished(usage: Tally): Usage {
	usage.pods = usage.finished > 0 ? usage.pods.filter((pod) => !isFinished(pod)) : usage.pods;
	return usage;
}

export function usageOf(pods: readonly Pod[]): Usage {
	const usage = {
		pods,
		count: 0,
		finished: 0,
		cpu: 0,
		memory: 0,
		scoredCpu: 0,
		scoredMemory: 0,
		lowestPriority: aboveEveryPriority,
		lowestCount: 0,
	};
	for (const pod of pods) {
		charge(usage, pod, 1);
	}

	return withoutFinished(usage);
}

/** The usage of `pods`, which differ from those that `old` counted only in that one left, or came, or both. */
export function usageAfter(old: Usage, pods: readonly Pod[], left: Pod | undefined, came: Pod | undefined): Usage {
	const {count, finished, cpu, memory, scoredCpu, scoredMemory, lowestPriority, lowestCount} = old;
	const usage = {pods, count, finished, cpu, memory, scoredCpu, scoredMemory, lowestPriority, lowestCount};
	charge(usage, left, -1);
	charge(usage, came, 1);
	return usage.lowestCount > 0 ? withoutFinished(usage) : usageOf(pods);
}
