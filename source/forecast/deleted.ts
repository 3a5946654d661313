// Pods that go because they are no longer wanted have no fate, and do no harm. Whoever says yes should still hear of them.
import {isActive} from '../api/pods.ts';
import {compareText} from '../base/text.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {Action} from '../operations/action.ts';
import {current} from './fates.ts';
import {report, trialOn, type Trial} from './forecast.ts';
import {baseFor} from './rehearse.ts';
import type {DeletedPod, Forecast} from './types.ts';

function deletedIn({rehearsal: {base, actions, cluster, bystanders}, endings}: Trial): DeletedPod[] {
	// Only a change to objects unwants a pod, and this looks at every pod.
	if (actions.every((action) => 'nodes' in action || action.type === 'evict')) {
		return [];
	}

	const told = new Set(endings.map(({pod}) => pod.key));
	return base.settled.state
		.all('Pod')
		.filter((pod) => {
			const now = current(cluster.state, pod);
			const isDeleted = !now || now.deletesAt !== undefined;
			return isDeleted && isActive(pod) && !told.has(pod.key) && !bystanders?.has(pod.workload);
		})
		.map(({key, workload, node}) => ({pod: key, workload, from: node}))
		.toSorted((a, b) => compareText(a.pod, b.pod));
}

export const reportWithDeleted = (trial: Trial): Forecast => ({...report(trial), deletedPods: deletedIn(trial)});

export async function forecastWithDeleted(
	cluster: Cluster,
	actions: readonly Action[],
	signal?: AbortSignal,
): Promise<Forecast> {
	return reportWithDeleted(await trialOn(await baseFor(cluster, actions, signal), actions, {signal}));
}
