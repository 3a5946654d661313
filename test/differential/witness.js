// Works out the verdict that a real disruption deserved, without any of the forecast's own code.
import {groupBy} from '../../source/base/collections.ts';
import {isDaemon, isHealthy} from '../../source/api/pods.ts';

/** Ready pods by workload, leaving out workloads with none. */
export function readyCounts(pods) {
	const ready = pods.filter((pod) => isHealthy(pod));
	return Object.fromEntries([...groupBy(ready, (pod) => pod.workload)].map(([name, group]) => [name, group.length]));
}

/** Watches from now on. The function that it returns stops, and lists the harm that was done. */
export function witness(live, {type, nodes, objects = []}) {
	const {state} = live;
	const counted = () =>
		state.all('Pod').filter((pod) => !(type === 'drain' && isDaemon(pod) && nodes.includes(pod.node)));
	const initial = readyCounts(counted());
	const bare = state.all('Pod').filter((pod) => !pod.owner);
	const budgets = state.all('PodDisruptionBudget');
	const harms = new Set();
	const stop = live.subscribe(({before, after}) => {
		if (before?.kind !== 'Pod' || !isHealthy(before) || (after && isHealthy(after))) {
			return;
		}

		if (initial[before.workload] && !readyCounts(counted())[before.workload]) {
			harms.add(`${before.workload} dropped to zero`);
		}

		for (const {key, namespace, spec, status} of type === 'drain' ? [] : budgets) {
			const covered = state.podsMatching(namespace, spec.selector);
			const isCovered = spec.selector.matchLabels.app === before.labels.app;
			if (isCovered && covered.filter((pod) => isHealthy(pod)).length < status.desiredHealthy) {
				harms.add(`budget ${key} was broken`);
			}
		}
	});

	return () => {
		stop();
		const final = readyCounts(counted());
		return [
			...harms,
			...objects
				.filter(({metadata, spec}) => final[`default/Deployment/${metadata.name}`] !== spec.replicas)
				.map(({metadata}) => `${metadata.name} did not start in full`),
			...bare.filter(({key}) => !state.get('Pod', key)).map(({key}) => `${key} was lost`),
			...Object.keys(initial)
				.filter((workload) => (final[workload] ?? 0) < initial[workload])
				.map((workload) => `${workload} ended less ready`),
		];
	};
}
