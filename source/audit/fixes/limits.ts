// What a fix must leave alone, since the change would not hold or would do harm that no forecast shows.
import {claimsOf, isActive} from '../../api/pods.ts';
import type {Budget, Pod} from '../../api/records.ts';
import {troubleOf} from '../../api/trouble.ts';
import {message, type Message} from '../../base/message.ts';
import {isSingleAttach} from '../../placement/claims.ts';
import {customOwnerOf, isOperatorManaged, setsOf} from '../../state/operated.ts';
import {autoscalersOf} from '../../state/pod-autoscalers.ts';
import type {ClusterState} from '../../state/state.ts';
import {describeUnready} from '../../state/unready.ts';

/** Whether an operator decides what becomes of a pod. Argo Rollouts leaves budgets to the user. */
export function isOperated(state: ClusterState, pod: Pod): boolean {
	return customOwnerOf(state, pod)?.kind !== 'Rollout' && isOperatorManaged(state, pod);
}

/** Not every operator signs its budgets, and one that guards its pods is there to keep their data safe. */
export const isOperatorsBudget = (state: ClusterState, budget: Budget): boolean =>
	budget.owner !== undefined ||
	isOperatorManaged(state, budget) ||
	state.podsMatching(budget.namespace, budget.spec.selector).some((pod) => isOperated(state, pod));

/** Who would put back a change to a workload, if anyone. */
export function keeperOf(state: ClusterState, pod: Pod): Message | undefined {
	const controller = state.workload(pod.workload);
	const owner = controller?.owner ?? customOwnerOf(state, pod);
	if (owner) {
		return message('kept-by-owner', owner.kind, owner.name);
	}

	const isKept = controller && (isOperatorManaged(state, controller) || isOperatorManaged(state, pod));
	return isKept ? message('kept-by-operator') : undefined;
}

/** Why the pod's workload cannot simply be given another replica. */
export function scalingBarOf(state: ClusterState, pod: Pod): Message | undefined {
	const controller = state.workload(pod.workload);
	const [autoscaler, rival] = autoscalersOf(state, pod.workload);
	const hasOwnDisk = controller?.spec.volumeClaimTemplates !== undefined && claimsOf(pod).length > 0;
	const failing = state.podsOf(pod.workload).find((each) => isActive(each) && troubleOf(each));
	const bars = [
		failing && message('mend-before-scaling', describeUnready(state, failing)),
		keeperOf(state, pod),
		autoscaler?.owner && message('kept-by-owner', autoscaler.owner.kind, autoscaler.owner.name),
		rival && message('bar-autoscalers'),
		setsOf(pod).some(({rule}) => rule.quorum) && message('bar-quorum'),
		isSingleAttach(state, pod) && message('bar-single-attach'),
		controller?.spec.strategy?.type === 'Recreate' && message('bar-recreate'),
		hasOwnDisk && controller.spec.replicas === 1 && message('bar-lone-disk'),
	];
	return bars.find((bar) => typeof bar === 'object');
}
