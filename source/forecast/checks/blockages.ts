import {isActive} from '../../api/pods.ts';
import type {BudgetStatus, Pod} from '../../api/records.ts';
import {troubleOf} from '../../api/trouble.ts';
import {groupBy, unique} from '../../base/collections.ts';
import {isMessage, message, type Code, type Message, type Sayable} from '../../base/message.ts';
import type {Obstacle} from '../../operations/action.ts';
import {budgetStatusOf, hasFailed, lacksScale} from '../../placement/budgets.ts';
import type {ClusterState} from '../../state/state.ts';
import {because, describeUnready, isOnDeadNode} from '../../state/unready.ts';
import type {Cause} from '../causes.ts';
import {current, pendingCause, whyPending} from '../fates.ts';
import type {Rehearsal} from '../rehearse.ts';
import {about, keysOf, podsIn} from '../touched.ts';
import {blocked, type Check, type Diagnosis} from './check.ts';

const causesByFlag = new Map<string | undefined, Cause>([
	['--ignore-daemonsets', 'daemonset'],
	['--delete-emptydir-data', 'local-data'],
]);

export const refusalCauseOf = (flag: string | undefined): Cause => causesByFlag.get(flag) ?? 'no-controller';

const evictionHindrances = new Set<Cause>(['control-plane', 'webhook', 'operator']);

/** What hinders the first of these pods' workloads that anything hinders. */
const hindranceAmong = (pods: readonly Pod[], {cluster}: Rehearsal) =>
	unique(pods.map(({workload}) => workload))
		.map((workload) => cluster.hindranceOf(workload))
		.find(Boolean);

const demandsAll = (status?: BudgetStatus) =>
	status !== undefined && (status.desiredHealthy ?? 0) >= (status.expectedPods ?? 0);

/** A pod that the model made goes by the one that it replaces. */
export function nameIn({base, timeline}: Rehearsal, pod: Pod): Sayable {
	const move = current(base.present, pod)
		? undefined
		: timeline.moves.find((each) => each.replacement?.uid === pod.uid);
	return move ? message('replacement-of', move.pod.key) : pod.key;
}

const culpritsAmong = (pods: readonly Pod[], rehearsal: Rehearsal): Message[] =>
	pods
		.filter((pod) => isActive(pod) && pod.node && !pod.isReady)
		.map((pod) => describeUnready(rehearsal.cluster.state, pod, nameIn(rehearsal, pod)));

function whyUncounted(key: string, covered: readonly Pod[]): Message {
	const culprit = covered.find(({owner}) => owner && lacksScale(owner)) ?? covered.find(({owner}) => !owner);
	return culprit
		? message('budget-lacks-scale', key, culprit.key, culprit.owner?.kind)
		: message('budget-cannot-count', key);
}

/** Why a budget still allows no eviction when all has come to rest. */
function diagnoseBudget(key: string, pod: Pod, rehearsal: Rehearsal): Diagnosis {
	const {base, cluster} = rehearsal;
	const {state} = cluster;
	const budget = state.get('PodDisruptionBudget', key);
	const status = budget ? budgetStatusOf(state, budget, cluster.now()) : {};
	const {currentHealthy = 0, desiredHealthy = 0, expectedPods = 0} = status;
	const covered = budget ? state.podsMatching(budget.namespace, budget.spec.selector) : [];
	const pending = covered.find((each) => isActive(each) && !each.node);
	const hindrance = pending?.unscheduled ? undefined : hindranceAmong([pod, ...covered], rehearsal);
	// Under `minAvailable`, pods that were never made are not expected either, so only the start tells.
	const first = base.settled.state.get('PodDisruptionBudget', key)?.status;
	if (hindrance && (!demandsAll(first) || hindrance.cause === 'operator')) {
		const {cause, text} = hindrance;
		const culprits = culpritsAmong(
			covered.filter((each) => troubleOf(each)),
			rehearsal,
		);
		return [
			cause,
			budget ? because(message('budget-hindered', key, text), culprits) : message('pods-unevictable', [pod.key], text),
		];
	}

	// A budget that fails to count keeps its last figures.
	if (!budget || expectedPods === 0 || hasFailed(status)) {
		return ['closed-budget', whyUncounted(key, covered)];
	}

	const demand = message('budget-demand', key, desiredHealthy, expectedPods);
	const blame = (text: Message) => because(text, culpritsAmong(covered, rehearsal));
	if (desiredHealthy >= expectedPods) {
		return ['closed-budget', blame(message('budget-never-opens', demand))];
	}

	if (currentHealthy > desiredHealthy) {
		return ['timeout', message('budget-opens-late', demand)];
	}

	return pending
		? [pendingCause(state, pending), blame(message('budget-awaits-place', demand, whyPending(pending)))]
		: ['unready-pods', blame(message('budget-spent', demand, currentHealthy))];
}

const surgeCauses = new Map<Code | false, Cause>([
	['surge-pod-refused', 'not-replaced'],
	['surge-failing', 'unready-pods'],
	['surge-rolling-out', 'unready-pods'],
	['surge-starting', 'timeout'],
]);

export const surgeCauseOf = (state: ClusterState, {reason, unplaced}: Pick<Obstacle, 'reason' | 'unplaced'>): Cause =>
	unplaced ? pendingCause(state, unplaced) : (surgeCauses.get(isMessage(reason) && reason.code) ?? 'rejected');

function diagnoseSurge(obstacle: Obstacle, pods: Pod[], rehearsal: Rehearsal): Diagnosis {
	const {reason, unplaced} = obstacle;
	const hindrance = unplaced ? undefined : hindranceAmong(pods, rehearsal);
	const why = hindrance ? message('hindered', hindrance.text) : reason;
	return [
		hindrance?.cause ?? surgeCauseOf(rehearsal.cluster.state, obstacle),
		message('surge-holds', keysOf(pods), why),
	];
}

function diagnose(obstacle: Obstacle, pods: Pod[], rehearsal: Rehearsal): Diagnosis {
	const {pod, cause, reason, flag, budgets = []} = obstacle;
	if (cause === 'surge') {
		return diagnoseSurge(obstacle, pods, rehearsal);
	}

	if (cause === 'budget') {
		return diagnoseBudget(budgets[0] ?? '', pod, rehearsal);
	}

	if (cause === 'overlap') {
		return ['overlapping-budgets', message('budgets-overlap-on', budgets, pod.workload)];
	}

	if (isMessage(reason) && reason.code === 'annotation-holds-pod') {
		return ['do-not-disrupt', message('pods-unevictable', keysOf(pods), reason)];
	}

	// What only keeps a replacement from starting holds up no eviction.
	const hindrance = cause === 'failed' && hindranceAmong([pod], rehearsal);
	if (hindrance && evictionHindrances.has(hindrance.cause)) {
		return [hindrance.cause, message('pods-unevictable', keysOf(pods), message('hindered', hindrance.text))];
	}

	if (cause === 'terminating') {
		const down = isOnDeadNode(rehearsal.cluster.state, pod) ? [message('node-is-down', pod.node ?? '')] : [];
		return pods.some((each) => current(rehearsal.cluster.state, each))
			? ['never-terminates', because(message('pods-never-end', keysOf(pods)), down)]
			: ['timeout', message('pods-end-late', keysOf(pods))];
	}

	return cause === 'refused'
		? [refusalCauseOf(flag), message('drain-would-refuse', keysOf(pods), reason)]
		: ['rejected', message('pods-unevictable', keysOf(pods), reason)];
}

/** What keeps the actions from completing. */
export const checkBlockages: Check = (rehearsal, touched) => {
	const {base, obstacles, rejection} = rehearsal;
	const groups = groupBy(obstacles, ({pod, cause, flag}) => `${pod.workload} ${cause} ${flag}`);
	const risks = [...groups.values()].map((group) => {
		const [first] = group as [Obstacle];
		const {pod, cause, budgets = []} = first;
		// A budget that is shut from the start stays so, whatever replaces the pods.
		const awaitsReplacement =
			cause === 'budget' &&
			(budgets.some((key) => base.present.get('PodDisruptionBudget', key)?.status.disruptionsAllowed) ||
				touched.some(({workload, endings}) => workload === pod.workload && endings.some(({move}) => move)));
		const pods = podsIn(group);
		return blocked(diagnose(first, pods, rehearsal), about(pod.workload, pods, budgets), awaitsReplacement);
	});
	return rejection ? [blocked(['rejected', message('server-would-refuse', rejection)]), ...risks] : risks;
};
