import {sumBy, uniq} from 'es-toolkit';
import {parseDuration} from '../../base/duration.ts';
import {workloadKinds} from '../../api/kinds.ts';
import {isActive, isHealthy, isTerminating} from '../../api/pods.ts';
import {formatAmount, parseAmount} from '../../api/quantity.ts';
import {traitsOf} from '../../api/owners.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {limitsOf, qosOf, requestsOf} from '../../api/requests.ts';
import {matches, parseSelector} from '../../api/selector.ts';
import {troubleOf} from '../../api/trouble.ts';
import type {ClusterState} from '../../state/state.ts';
import {controllerOf, desiredOf, podWorkloadOf} from '../../state/workloads.ts';
import type {PodClaim} from '../schema/expectation.ts';
import {findWorkload, podsNamed, podTest} from '../targets.ts';
import {listOf} from '../variables.ts';
import {message, type Message} from '../../base/message.ts';
import {distinct, isWithin, together, unmet, type Observation, type Scene} from './observation.ts';
import {observePlacement} from './placement.ts';

/** The workloads that make such pods, even if they have made none. */
function workloadsOf({pods = '', workload, namespace}: PodClaim, {state, namespace: own}: Scene): string[] {
	if (workload !== undefined) {
		return [findWorkload(state, workload, namespace ?? own)];
	}

	const selector = parseSelector(pods);
	const makers = workloadKinds
		.flatMap((kind) => state.inNamespace(kind, namespace ?? own))
		.filter(({spec}) => matches(selector, spec.template.metadata.labels));
	return uniq(makers.map((maker) => podWorkloadOf(maker)));
}

/** Why pods are not being created: a quota, or an admission rule. */
const creationFailures = (claim: PodClaim, scene: Scene): string[] =>
	workloadsOf(claim, scene)
		.flatMap((id) => [scene.state.workload(id), ...scene.state.replicaSetsOf(id)])
		.flatMap((controller) => controller?.status.conditions ?? [])
		.flatMap(({type, status, message: why = ''}) => (type === 'ReplicaFailure' && status === 'True' ? why : []));

function isUpToDate(state: ClusterState, pod: Pod, {kind, spec, status, generation}: Workload): boolean {
	const {keeps} = traitsOf({kind});
	if (keeps === 'name') {
		return pod.labels['controller-revision-hash'] === status.updateRevision;
	}

	if (keeps === 'node') {
		return (pod.labels['pod-template-generation'] ?? String(generation)) === String(generation);
	}

	// Templates are interned, and a ReplicaSet's differs from its Deployment's by one label alone.
	const made = controllerOf(state, pod)?.spec.template;
	return (
		made?.spec === spec.template.spec &&
		made.metadata.annotations === spec.template.metadata.annotations &&
		matches({matchLabels: spec.template.metadata.labels}, made.metadata.labels)
	);
}

function observeWorkload(state: ClusterState, id: string, isExpected: boolean): Observation {
	const workload = state.workload(id);
	if (!workload || (workload.status.observedGeneration ?? 0) < (workload.generation ?? 0)) {
		return unmet(message('saw-unobserved', id));
	}

	const pods = state.podsOf(id).filter((pod) => isActive(pod));
	const current = pods.filter((pod) => isUpToDate(state, pod, workload));
	const ready = current.filter((pod) => isHealthy(pod)).length;
	const desired = desiredOf(state, id);
	const holds = (ready === desired && pods.length === desired) === isExpected;
	return {holds, saw: message('saw-rollout', ready, desired, pods.length - current.length)};
}

function observeRollout({state}: Scene, workloads: string[], isExpected: boolean): Observation {
	const each = workloads.map((id) => observeWorkload(state, id, isExpected));
	return each.length > 0 ? together(each) : unmet(message('saw-each', []));
}

function observeReason(words: string, pods: readonly Pod[], failures: string[]): Observation {
	const ofPods = pods.flatMap((pod) => [
		pod.unscheduled?.message,
		pod.waitingReason,
		pod.terminationReason,
		troubleOf(pod)?.label,
	]);
	const reasons = [...ofPods.filter((reason) => reason !== undefined), ...failures];
	const found = reasons.find((reason) => reason.toLowerCase().includes(words.toLowerCase()));
	return {holds: found !== undefined, saw: found ?? reasons[0] ?? message('saw-no-reason')};
}

/** There are pods, and `read` gives the same for each. */
function observeEach(pods: readonly Pod[], wanted: string, read: (pod: Pod) => string): Observation {
	const seen = uniq(pods.map((pod) => read(pod)));
	return {holds: seen.length === 1 && seen[0] === wanted, saw: message('saw-each', seen)};
}

function observeAmounts(claim: PodClaim, field: 'requests' | 'limits', pods: readonly Pod[]): Observation[] {
	const amountsOf = field === 'requests' ? requestsOf : limitsOf;
	return Object.entries(claim[field] ?? {}).map(([resource, quantity]) => {
		const format = (amount = 0) => `${field} ${resource} ${formatAmount(resource, amount)}`;
		const wanted = format(parseAmount(resource, String(quantity)));
		return observeEach(pods, wanted, (pod) => format(amountsOf(pod.spec)[resource]));
	});
}

function observeMoves(claim: PodClaim, {state, namespace, timeline, since}: Scene): Observation {
	const {moved = 0, cause, after = '0s', at} = claim;
	const isNamed = podTest(state, claim, namespace);
	const moves = timeline.moves.filter(
		(move) => move.at >= since && isNamed(move.pod) && (!at || listOf(at).includes(move.from)),
	);
	const counting = moves.filter(
		(move) => move.cause === (cause ?? move.cause) && move.at - since >= parseDuration(after),
	);
	const details = distinct(moves.map((move) => message('saw-move', move.cause, ((move.at - since) / 1000).toFixed(1))));
	return {holds: isWithin(moved, counting.length), saw: message('saw-moves', moves.length, details)};
}

/** From the timeline, as a nomination can be over in an instant. */
function observeNomination(node: string, pods: readonly Pod[], {timeline}: Scene): Observation {
	const keys = new Set(pods.map(({key}) => key));
	const nodes = timeline.entries.flatMap((entry) =>
		entry.type === 'note' && entry.verb === 'nominated' && keys.has(entry.subject) ? (entry.detail ?? []) : [],
	);
	return {holds: nodes.includes(node), saw: message('saw-nominated', uniq(nodes))};
}

function observeCounts(claim: PodClaim, pods: readonly Pod[], active: readonly Pod[]) {
	const counts = [
		[claim.count, 'saw-pods', active.length],
		[claim.ready, 'saw-ready', active.filter((pod) => isHealthy(pod)).length],
		[claim.pending, 'saw-pending', active.filter((pod) => !pod.node && pod.unscheduled).length],
		[claim.terminating, 'saw-terminating', pods.filter((pod) => isTerminating(pod)).length],
		[claim.restarts, 'saw-restarts', sumBy(active, (pod) => pod.restarts)],
	] as const;
	return counts.map(
		([asked, code, seen]) => asked !== undefined && {holds: isWithin(asked, seen), saw: message(code, seen)},
	);
}

function statusOf({name, node, waitingReason, unscheduled}: Pod): Message {
	if (!node) {
		return message('saw-pod-pending', name, unscheduled?.message);
	}

	return waitingReason ? message('saw-pod-status', name, waitingReason) : message('saw-pod-unready', name, node);
}

export function observePods(claim: PodClaim, scene: Scene): Observation {
	const {at, reason, rolledOut, qos, moved, nominated} = claim;
	const named = podsNamed(scene.state, claim, scene.namespace);
	const pods = named.filter((pod) => !at || listOf(at).includes(pod.node ?? ''));
	const active = pods.filter((pod) => isActive(pod));
	const observation = together([
		...observeCounts(claim, pods, active),
		...observePlacement(claim, active, scene),
		...observeAmounts(claim, 'requests', active),
		...observeAmounts(claim, 'limits', active),
		qos && observeEach(active, qos, (pod) => qosOf(pod.spec)),
		reason !== undefined && observeReason(reason, pods, creationFailures(claim, scene)),
		rolledOut !== undefined && observeRollout(scene, workloadsOf(claim, scene), rolledOut),
		moved !== undefined && observeMoves(claim, scene),
		nominated !== undefined && observeNomination(nominated, pods, scene),
	]);
	if (observation.holds || reason !== undefined) {
		return observation;
	}

	const straggler = active.find((pod) => pod.unscheduled) ?? active.find((pod) => !pod.isReady);
	const [clue] = straggler ? [statusOf(straggler)] : creationFailures(claim, scene);
	return clue ? unmet(message('saw-all', [observation.saw, clue])) : observation;
}
