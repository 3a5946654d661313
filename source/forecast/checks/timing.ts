import {isActive, isHealthy} from '../../api/pods.ts';
import {groupBy} from '../../base/collections.ts';
import {message} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {desiredOf} from '../../state/workloads.ts';
import {goesWithNode} from '../rehearse.ts';
import {about, keysOf, podsIn} from '../touched.ts';
import {degraded, unknown, type Check} from './check.ts';
import {diagnoseShortfall} from './workloads.ts';

/** A drain's timeout covers the wait for each pod to go, and nothing says how much of its grace period a pod uses. */
const checkTimeout: Check = ({stragglers}) =>
	[...groupBy(podsIn(stragglers), (pod) => pod.workload)].map(([workload, pods]) => {
		const grace = (pods[0]?.spec.terminationGracePeriodSeconds ?? 0) * 1000;
		return unknown(['timeout', message('may-outlast-timeout', keysOf(pods), grace)], about(workload, pods));
	});

/** A workload that was on its way to more ready pods is harmed if it no longer gets them, though it loses none. */
const checkRecoveries: Check = (rehearsal, touched) =>
	(rehearsal.base.underWay?.workloads ?? []).flatMap((workload) => {
		const {base, cluster, nodesOut, bystanders} = rehearsal;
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

		const pending = cluster.state.podsOf(workload).find((pod) => isActive(pod) && pod.unscheduled);
		const [cause, why] = diagnoseShortfall(rehearsal, workload, pending);
		const text = message('recovery-stopped', workload, ready, owed, why);
		return degraded([cause, text], about(workload, podsIn(endings)), true);
	});

export const checkTiming: Check = (rehearsal, touched) => [
	...checkTimeout(rehearsal, touched),
	...checkRecoveries(rehearsal, touched),
];
