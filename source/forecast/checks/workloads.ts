// What workloads suffer: the loss of pods, data, claims and readiness, and broken budgets.
import {minBy} from 'es-toolkit';
import {idOf, splitWorkloadId} from '../../api/kinds.ts';
import {domainOf, zoneKeyOf} from '../../api/nodes.ts';
import {traitsOf} from '../../api/owners.ts';
import {claimsOf, hasEmptyDirectory, isDaemon, isFinished, isHealthy} from '../../api/pods.ts';
import type {AnyRecord, Pod} from '../../api/records.ts';
import {troubleOf} from '../../api/trouble.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {message, type Sayable} from '../../base/message.ts';
import type {ClusterState} from '../../state/state.ts';
import {describeUnready} from '../../state/unready.ts';
import {controllerOf, desiredOf} from '../../state/workloads.ts';
import type {Cause} from '../causes.ts';
import {creationFailureOf, pendingCause, whyPending, type PodOutcome} from '../fates.ts';
import {isLive, type Rehearsal} from '../rehearse.ts';
import {about, keysOf, podsIn, type Touched} from '../touched.ts';
import type {Risk} from '../types.ts';
import {degraded, type Check, type Diagnosis} from './check.ts';
import {jobFailureIn} from './jobs.ts';

type Damage = (touched: Touched, rehearsal: Rehearsal) => Risk | false;

const lostPods: Damage = ({workload, endings}, rehearsal) => {
	const lost = podsIn(endings.filter(({fate}) => fate === 'lost'));
	// A Job that fails has a controller, and its own check says why.
	const pods = lost.length > 0 && jobFailureIn(rehearsal, workload) ? [] : lost;
	const cause = pods.some((pod) => isDaemon(pod)) ? 'daemonset' : 'no-controller';
	const isOwned = pods.some((pod) => pod.owner);
	const areAgents = pods.every((pod) => isDaemon(pod) && controllerOf(rehearsal.cluster.state, pod));
	const text = () => message(areAgents ? 'agents-stopped' : 'pods-lost', keysOf(pods));
	return pods.length > 0 && degraded([cause, text()], about(workload, pods), isOwned);
};

const lostData: Damage = ({workload, endings}, {actions}) => {
	const isWaived = ({node = ''}: Pod) =>
		actions.some(
			(each) =>
				each.type === 'drain' &&
				each.options.deleteEmptydirData &&
				!each.options.isUnasked &&
				each.nodes.includes(node),
		);
	const pods = podsIn(endings.filter(({pod, move}) => move && hasEmptyDirectory(pod) && !isWaived(pod)));
	return pods.length > 0 && degraded(['local-data', message('data-lost', keysOf(pods))], about(workload, pods));
};

function diagnoseZero({workload, desired}: Touched, {base, isRoll}: Rehearsal): Diagnosis {
	const before = base.settled.state;
	const ready = before.podsOf(workload).filter((pod) => isHealthy(pod));
	const nodes = unique(ready.map((pod) => pod.node ?? ''));
	const zoneKey = zoneKeyOf(before.nodes());
	const [zone, ...otherZones] = unique(nodes.map((node) => domainOf(before.get('Node', node), zoneKey)));
	if (desired === 1) {
		return ['single-replica', message('zero-single-replica', workload)];
	}

	if (nodes.length === 1) {
		return ['one-node', message('zero-one-node', workload, nodes[0] ?? '')];
	}

	if (isRoll) {
		return ['all-replicas', message('zero-in-roll', workload)];
	}

	return zone !== undefined && otherZones.length === 0
		? ['one-zone', message('zero-one-zone', workload, zone)]
		: ['all-replicas', message('zero-together', workload, ready.length)];
}

const dropToZero: Damage = (touched, rehearsal) => {
	const {workload, initialReady, minReady, agentsOut, endings} = touched;
	// The loss of a pod without a controller says it all.
	const isZero =
		initialReady > agentsOut && minReady === 0 && !endings.some(({pod, fate}) => fate === 'lost' && !pod.owner);
	// A Job serves no one meanwhile: what matters is whether it runs again, and what work it loses.
	const isServing = () => !traitsOf(splitWorkloadId(workload)).runsToCompletion;
	return isZero && isServing() && degraded(diagnoseZero(touched, rehearsal), about(workload, podsIn(endings)));
};

/** Why a workload lacks ready pods, given one of them that waits for a place and one that was never replaced. */
export function diagnoseShortfall(
	{cluster}: Rehearsal,
	workload: string,
	pending?: Pod,
	missing?: PodOutcome,
): [Cause, Sayable] {
	const hindrance = cluster.hindranceOf(workload);
	if (hindrance && !pending?.unscheduled) {
		return [hindrance.cause, message('hindered', hindrance.text)];
	}

	if (pending) {
		return [pendingCause(cluster.state, pending), whyPending(pending)];
	}

	const failing = cluster.state.podsOf(workload).find((pod) => troubleOf(pod));
	const unready = failing
		? message('already-failing', describeUnready(cluster.state, failing))
		: message('new-pods-unready');
	const fallback = missing ? message('short-of-pod', missing.pod.key, missing.reason) : unready;
	return ['not-replaced', creationFailureOf(cluster.state, workload) ?? fallback];
}

/** An earlier refusal excuses only a request for the same pods, and no more of them. */
function isNewlyRefused({workload, desired}: Touched, before: ClusterState, after: ClusterState): boolean {
	const wasRefused =
		creationFailureOf(before, workload) !== undefined &&
		desired <= desiredOf(before, workload) &&
		before.workload(workload)?.spec.template === after.workload(workload)?.spec.template;
	return !wasRefused && creationFailureOf(after, workload) !== undefined;
}

const shortfall: Damage = (touched, rehearsal) => {
	const {workload, desired, initialReady, finalReady, agentsOut, endings} = touched;
	const lost = endings.filter(({fate}) => fate === 'lost').length;
	const isLess = finalReady < Math.min(initialReady - agentsOut - lost, desired);
	// Pods that an action asks for and never gets are no success either, though nothing that ran is lost.
	const isHeld = (pod?: Pod) => pod && !pod.isReady && !isFinished(pod) && rehearsal.cluster.hindranceOf(workload);
	const isUnmet =
		endings.some(
			({fate, move, successor}) =>
				!move && (fate === 'pending' || isHeld(successor) || (successor && troubleOf(successor))),
		) || isNewlyRefused(touched, rehearsal.base.settled.state, rehearsal.cluster.state);
	// An agent that had no place on an old node has none on the new one.
	const isAsBefore = rehearsal.isRoll && finalReady >= initialReady && endings.every(({pod}) => isDaemon(pod));
	if (isAsBefore || (!isLess && !isUnmet)) {
		return false;
	}

	const pending = endings.find(({fate, successor}) => fate === 'pending' && successor)?.successor;
	const missing = endings.find(({pod, fate, successor}) => fate !== 'blocked' && pod.isReady && !successor?.isReady);
	const [cause, why] = diagnoseShortfall(rehearsal, workload, pending, missing);
	const pods = podsIn(endings.filter(({fate, successor}) => fate !== 'blocked' && !successor?.isReady));
	const text =
		finalReady < desired
			? message('ends-short', workload, finalReady, desired, why)
			: message('cannot-start-pods', workload, why);
	return degraded([cause, text], about(workload, pods), true);
};

const damages = [lostPods, lostData, dropToZero, shortfall];

export const checkWorkloads: Check = (rehearsal, touched) =>
	touched.flatMap((each) => damages.map((damage) => damage(each, rehearsal)).filter((risk) => risk !== false));

/** Only an eviction asks a budget: taints, outages and deletions can break one. */
export const checkBudgets: Check = ({breaches}) =>
	[...groupBy(breaches, ({budget}) => budget)].flatMap(([budget, all]) => {
		const text = message('budget-broken', budget, all[0]!.needed, minBy(all, ({healthy}) => healthy)!.healthy);
		const byWorkload = [...groupBy(podsIn(all), (pod) => pod.workload)];
		return byWorkload.map(([workload, pods]) => degraded(['broken-budget', text], about(workload, pods, [budget])));
	});

/** A StatefulSet with `whenScaled: Delete` takes the claims of the replicas that go. */
export const checkClaims: Check = ({base, cluster, deletedClaims}) => {
	const [before, after] = [base.settled.state, cluster.state];
	const usersOf = ({namespace, name}: AnyRecord) =>
		before.inNamespace('Pod', namespace).filter((pod) => claimsOf(pod).includes(name));
	// Only a run's own namespace is ever deleted, and what is in it is meant to go.
	const isDeleted = (name: string) => isLive(before.get('Namespace', name)) && !isLive(after.get('Namespace', name));
	const lost = deletedClaims.filter(({namespace}) => !isDeleted(namespace));
	return [...groupBy(lost, (claim) => usersOf(claim)[0]?.workload ?? idOf(claim))].map(([workload, claims]) => {
		const pods = claims.flatMap((claim) => usersOf(claim));
		return degraded(['deleted-claims', message('claims-deleted', keysOf(claims).toSorted())], about(workload, pods));
	});
};
