import {isActive, isHealthy} from '../../api/pods.ts';
import {groupBy} from '../../base/collections.ts';
import {message, type Sayable} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {desiredOf} from '../../state/workloads.ts';
import type {Cause} from '../causes.ts';
import {creationFailureOf, pendingCause, whyPending} from '../fates.ts';
import {goesWithNode, type Rehearsal} from '../rehearse.ts';
import {about, keysOf, podsIn} from '../touched.ts';
import {degraded, unknown, type Check} from './check.ts';

/** A drain's timeout covers the wait for each pod to go, and nothing says how much of its grace period a pod uses. */
const checkTimeout: Check = ({stragglers}) =>
	[...groupBy(podsIn(stragglers), (pod) => pod.workload)].map(([workload, pods]) => {
		const grace = (pods[0]?.spec.terminationGracePeriodSeconds ?? 0) * 1000;
		return unknown(['timeout', message('may-outlast-timeout', keysOf(pods), grace)], about(workload, pods));
	});

function diagnose(workload: string, cluster: Rehearsal['cluster']): [Cause, Sayable] {
	const pending = cluster.state.podsOf(workload).find((pod) => isActive(pod) && pod.unscheduled);
	if (pending) {
		return [pendingCause(cluster.state, pending), whyPending(pending)];
	}

	const hindrance = cluster.hindranceOf(workload);
	return hindrance
		? [hindrance.cause, message('hindered', hindrance.text)]
		: ['not-replaced', creationFailureOf(cluster.state, workload) ?? message('new-pods-unready')];
}

/** A workload that was on its way to more ready pods is harmed if it no longer gets them, though it loses none. */
const checkRecoveries: Check = ({base, cluster, nodesOut, bystanders}, touched) =>
	(base.underWay?.workloads ?? []).flatMap((workload) => {
		if (bystanders?.has(workload)) {
			return [];
		}

		const readyIn = (state: ClusterState) =>
			state.podsOf(workload).filter((pod) => isHealthy(pod) && !goesWithNode(pod, nodesOut)).length;
		const desired = desiredOf(cluster.state, workload);
		const [ready, owed] = [readyIn(cluster.state), Math.min(readyIn(base.alone.state), desired)];
		// `checkWorkloads` reports the pods that are lost, and an end below the start.
		const endings = touched.find((each) => each.workload === workload)?.endings ?? [];
		if (ready >= owed || ready < readyIn(base.settled.state) || endings.some(({fate}) => fate === 'lost')) {
			return [];
		}

		const [cause, why] = diagnose(workload, cluster);
		const text = message('recovery-stopped', workload, ready, owed, why);
		return degraded([cause, text], about(workload, podsIn(endings)), true);
	});

export const checkTiming: Check = (rehearsal, touched) => [
	...checkTimeout(rehearsal, touched),
	...checkRecoveries(rehearsal, touched),
];
