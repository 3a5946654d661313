// Works out the verdict that a real disruption deserved, without any of the forecast's own code.
import {groupBy} from '../../source/base/collections.ts';
import {isDaemon, isHealthy, isTerminating} from '../../source/api/pods.ts';

/** Ready pods by workload, leaving out workloads with none. */
export function readyCounts(pods) {
	const ready = pods.filter((pod) => isHealthy(pod));
	return Object.fromEntries([...groupBy(ready, (pod) => pod.workload)].map(([name, group]) => [name, group.length]));
}

/** Jobs that have failed, and indexes that have. */
async function jobFailures(cluster) {
	const jobs = await cluster.list('Job');
	return jobs.flatMap(({metadata: {name}, status: {conditions = [], failedIndexes}}) => [
		...(conditions.some(({type}) => type === 'FailureTarget') ? [`Job ${name} failed`] : []),
		...(failedIndexes ? [`Job ${name} failed at ${failedIndexes}`] : []),
	]);
}

/** Watches from now on. The function that it returns stops, and lists the harm that was done. */
export async function witness(cluster, live, {type, nodes, objects = [], workload: scaled}) {
	const {state} = live;
	const goesWithNode = (pod) =>
		isDaemon(pod) && (type === 'upgrade' || (['drain', 'outage'].includes(type) && nodes.includes(pod.node)));
	const counted = () => state.all('Pod').filter((pod) => !goesWithNode(pod));
	const initial = readyCounts(counted());
	const bare = state.all('Pod').filter((pod) => !pod.owner);
	const budgets = state.all('PodDisruptionBudget');
	const failedEarlier = await jobFailures(cluster);
	const replicas = () => state.workload(scaled).spec.replicas;
	const unplaced = () => replicas() - state.podsOf(scaled).filter(({node}) => node).length;
	const unplacedEarlier = scaled && unplaced();
	const harms = new Set();
	const stop = live.subscribe(({before, after}) => {
		if (before?.kind !== 'Pod' || !isHealthy(before) || (after && isHealthy(after))) {
			return;
		}

		// A Job serves no one, so a pause is no harm: failing, or not running again, is.
		const isServing = before.owner?.kind !== 'Job';
		if (isServing && initial[before.workload] && !readyCounts(counted())[before.workload]) {
			harms.add(`${before.workload} dropped to zero`);
		}

		for (const {key, namespace, spec, status} of type === 'drain' ? [] : budgets) {
			const covered = state.podsMatching(namespace, spec.selector);
			const isCovered = spec.selector.matchLabels.app === before.labels.app;
			// A budget that is relative to the replicas follows them down.
			const isFixed = !scaled || Number.isInteger(spec.minAvailable);
			if (isCovered && isFixed && covered.filter((pod) => isHealthy(pod)).length < status.desiredHealthy) {
				harms.add(`budget ${key} was broken`);
			}
		}
	});

	return async () => {
		stop();
		const failures = await jobFailures(cluster);
		const final = readyCounts(counted());
		return [
			...harms,
			...failures.filter((failure) => !failedEarlier.includes(failure)),
			...(scaled && unplaced() > unplacedEarlier ? [`${scaled} did not grow in full`] : []),
			...objects
				.filter(({metadata, spec}) => final[`default/Deployment/${metadata.name}`] !== spec.replicas)
				.map(({metadata}) => `${metadata.name} did not start in full`),
			...bare
				.filter(({key}) => !state.get('Pod', key) || isTerminating(state.get('Pod', key)))
				.map(({key}) => `${key} was lost`),
			...Object.keys(initial)
				.filter(
					(workload) =>
						(final[workload] ?? 0) < Math.min(initial[workload], workload === scaled ? replicas() : Infinity),
				)
				.map((workload) => `${workload} ended less ready`),
		];
	};
}
