// The last links of a chain: why a pod does not end, has no node, or is not ready.
import {minBy} from 'es-toolkit';
import {traitsOf} from '../../api/owners.ts';
import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {message, type Message, type Sayable} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import type {Cause} from '../../forecast/causes.ts';
import {creationFailureOf} from '../../forecast/fates.ts';
import {explain} from '../../placement/explain.ts';
import {holdersOf} from '../../simulator/api/removal.ts';
import type {ClusterState} from '../../state/state.ts';
import {because, isOnDeadNode} from '../../state/unready.ts';
import type {Step, Steps} from './steps.ts';

export type Answer = {
	/** A forecast's, or one of three that no forecast counts as a risk. */
	readonly cause: Cause | 'grace-period' | 'do-not-disrupt' | 'none';
	/** The whole chain. It holds no running count, so it changes only when the answer does. */
	readonly reason: Message;
	/** When the wait should be over, if it ends by itself. */
	readonly until?: number;
	/** The least harmful first. */
	readonly fixes: readonly Step[];
};

export const pendingAmong = (pods: readonly Pod[]) => pods.find((pod) => isActive(pod) && !pod.node);
export const unreadyAmong = (pods: readonly Pod[]) => pods.filter((pod) => isActive(pod) && pod.node && !pod.isReady);

/** How long a kubelet may take to report a pod gone. */
const reportingTime = 10_000;

/** For a pod that is terminating, or would be once evicted. */
export function whyLingers(cluster: Cluster, pod: Pod, steps: Steps): Answer {
	const {node = '', deletesAt = Infinity, spec} = pod;
	const isLate = cluster.now() > deletesAt + reportingTime;
	const holders = isLate || isFinished(pod) ? [...(pod.finalizers ?? [])] : holdersOf(pod);
	const isDead = isOnDeadNode(cluster.state, pod) && !isFinished(pod);
	const causes = [
		...(isDead ? [message('node-is-down', node)] : []),
		...(holders.length > 0 ? [message('finalizers-hold', holders)] : []),
	];
	const grace = message('in-grace', pod.key, deletesAt, (spec.preStopSeconds ?? 0) * 1000);
	const isInGrace = !isDead && !isFinished(pod) && !isLate;
	const state = isTerminating(pod) ? (isInGrace ? grace : message('still-terminating', pod.key)) : undefined;
	if (causes.length > 0) {
		const fixes = [...(isDead ? steps.revive(node) : []), ...holders.flatMap((name) => steps.finalize(pod, name))];
		return {cause: 'never-terminates', reason: because(state ?? message('pods-never-end', [pod.key]), causes), fixes};
	}

	return isLate
		? {cause: 'never-terminates', reason: message('past-grace', pod.key, deletesAt, node), fixes: steps.inspect(pod)}
		: {cause: 'grace-period', reason: grace, until: deletesAt, fixes: steps.wait()};
}

/** With what stands in its way on the node that comes nearest to taking it. */
export function whyNoNode(state: ClusterState, pod: Pod, name: Sayable): Message {
	const {nodes, fits} = explain(state, pod);
	const open = nodes.filter((node) => !state.get('Node', node.name)?.isCordoned);
	const isLack = (rule: string) => /^Insufficient|^Too many/.test(rule);
	const nearest = minBy(open, ({rules}) => rules.filter((rule) => !isLack(rule)).length * 100 + rules.length);
	return fits.length > 0
		? message('awaits-scheduler', name)
		: message('has-no-node', name, nearest?.name, [...(nearest?.reasons ?? [])]);
}

/** The pods that a budget lacks because they were never made: one of their name is still there, or they are refused. */
export function whyMissing(cluster: Cluster, end: ClusterState, covered: readonly Pod[], steps: Steps) {
	const lingering = covered
		.filter((pod) => isTerminating(pod) && traitsOf(pod.owner).replaces === 'once-gone')
		.map((pod) => whyLingers(cluster, pod, steps));
	const refusals = unique(covered.filter((pod) => isActive(pod)).map(({workload}) => workload)).flatMap((id) => {
		const failure = creationFailureOf(end, id);
		return failure ? message('new-pods-refused', id, failure) : [];
	});
	return {
		links: [...lingering.map(({reason}) => message('replaced-once-gone', reason)), ...refusals],
		fixes: lingering.flatMap(({fixes}) => fixes),
	};
}
