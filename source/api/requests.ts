import {memoize} from '../base/memo.ts';
import type {Container, PodSpec} from './objects.ts';
import {isFinished} from './pods.ts';
import {maxResources, parseResources, sumResources, type Resources} from './quantity.ts';
import type {Pod} from './records.ts';

export const isSidecar = (initContainer: Container): boolean => initContainer.restartPolicy === 'Always';

/** The most that a pod needs at any moment of its life, from each container's share and the pod-level amounts. */
export function podTotal(spec: PodSpec, field: 'requests' | 'limits', unset: Resources = {}): Resources {
	const shareOf = (container: Container) => ({...unset, ...parseResources(container.resources?.[field])});
	const sidecars: Resources[] = [];
	const startUps = (spec.initContainers ?? []).map((container) => {
		const startUp = sumResources([...sidecars, shareOf(container)]);
		if (isSidecar(container)) {
			sidecars.push(shareOf(container));
		}

		return startUp;
	});
	const running = sumResources([...sidecars, ...spec.containers.map((container) => shareOf(container))]);
	const total = {...maxResources([running, ...startUps]), ...parseResources(spec.resources?.[field])};
	// Overhead raises a limit only where there is one.
	const overhead = Object.entries(parseResources(spec.overhead)).filter(
		([name]) => field === 'requests' || total[name],
	);
	return sumResources([total, Object.fromEntries(overhead)]);
}

export const requestsOf = memoize((spec: PodSpec) => podTotal(spec, 'requests'));
export const limitsOf = memoize((spec: PodSpec) => podTotal(spec, 'limits'));

/** What a node's pods take from its allocatable, the count of `pods` included. */
export const requestedBy = memoize((pods: readonly Pod[]): Resources => {
	const holders = pods.filter((pod) => !isFinished(pod));
	return {...sumResources(holders.map((pod) => requestsOf(pod.spec))), pods: holders.length};
});

export function qosOf(spec: PodSpec): 'Guaranteed' | 'Burstable' | 'BestEffort' {
	const needs = spec.resources
		? [spec.resources]
		: [...spec.containers, ...(spec.initContainers ?? [])].map((container) => container.resources);
	const pairs = needs.flatMap((need) =>
		['cpu', 'memory'].map((name) => ({
			request: parseResources(need?.requests)[name] ?? 0,
			limit: parseResources(need?.limits)[name] ?? 0,
		})),
	);
	if (pairs.every(({request, limit}) => request === 0 && limit === 0)) {
		return 'BestEffort';
	}

	return pairs.every(({request, limit}) => limit > 0 && request === limit) ? 'Guaranteed' : 'Burstable';
}
