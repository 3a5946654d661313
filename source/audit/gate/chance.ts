// Findings that come and go as the scheduler places pods, with no change to any manifest.
import {isActive} from '../../api/pods.ts';
import {requestsOf} from '../../api/requests.ts';
import {isSchedulable} from '../../api/nodes.ts';
import {zonesOf} from '../../forecast/zones.ts';
import {requiredTerms} from '../../placement/affinity-terms.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Finding} from '../findings.ts';
import {familyOf} from './identity.ts';

/** Whether the finding would go if the same pods were spread evenly. A rule that pins them is a finding of its own. */
export function isBadLuck(state: ClusterState, {cause, workload, budgets, nodes}: Finding): boolean {
	const pods = state.podsOf(workload).filter((pod) => isActive(pod));
	const open = state.nodes().filter((node) => isSchedulable(node));
	const places = nodes.length > 0 ? open.length : zonesOf(open).size;
	const isFree = pods.every(({spec}) => requiredTerms(spec.affinity?.podAffinity).length === 0);
	const bearsEvenLoss = (key: string) => {
		const {expectedPods = 0, desiredHealthy = 0} = state.get('PodDisruptionBudget', key)?.status ?? {};
		return Math.ceil(expectedPods / places) <= expectedPods - desiredHealthy;
	};

	if (cause === 'broken-budget') {
		return isFree && budgets.every((key) => bearsEvenLoss(key));
	}

	return cause === 'chance' || (familyOf(cause) === 'all-replicas' && isFree && places > 1 && pods.length > 1);
}

/** Where room is short, a pod may be left without in the place of one that asks for as much or more. */
export function mayStandIn(state: ClusterState, workload: string, other: string): boolean {
	const [own, others] = [workload, other].map((id) => state.podsOf(id)[0]).map((pod) => pod && requestsOf(pod.spec));
	return Boolean(own && others && Object.entries(own).every(([resource, amount]) => amount <= (others[resource] ?? 0)));
}
