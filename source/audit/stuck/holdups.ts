// Why a pod that is not terminating is still on its node, going by a forecast of the rest of the drain.
import {isActive} from '../../api/pods.ts';
import {doNotEvictAnnotations} from '../../api/read/annotations.ts';
import type {Pod} from '../../api/records.ts';
import {unique} from '../../base/collections.ts';
import {message, type Message, type Sayable} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {nameIn, refusalCauseOf} from '../../forecast/checks/blockages.ts';
import {pendingCause, whyPending} from '../../forecast/fates.ts';
import type {Rehearsal} from '../../forecast/rehearse.ts';
import type {Risk} from '../../forecast/types.ts';
import type {DrainOptions, Obstacle} from '../../operations/action.ts';
import {classifyPods} from '../../operations/drain-filters.ts';
import {tryEvict} from '../../operations/evict.ts';
import {newRun} from '../../operations/run.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import {operatorIn, podsInSet, setsOf} from '../../state/operated.ts';
import type {ClusterState} from '../../state/state.ts';
import {because, complaintOf, describeUnready, isOnDeadNode, podsUnder} from '../../state/unready.ts';
import {pendingAmong, unreadyAmong, whyLingers, whyMissing, whyNoNode, type Answer} from './roots.ts';
import type {Steps} from './steps.ts';
import {whySurgeHolds} from './surge.ts';

export type Inquiry = {
	readonly cluster: Cluster;
	readonly rehearsal: Rehearsal;
	readonly risks: readonly Risk[];
	readonly drain: DrainOptions;
	readonly steps: Steps;
};

const chain = (...links: Sayable[]): Message => message('chain', links);

const coveredBy = (state: ClusterState, keys: readonly string[]) =>
	keys.flatMap((key) => state.get('PodDisruptionBudget', key) ?? []).flatMap((budget) => podsUnder(state, budget));

const mending = (pod: Pod | undefined, {cluster, steps}: Inquiry) =>
	pod ? (isOnDeadNode(cluster.state, pod) ? steps.revive(pod.node ?? '') : steps.mend(pod)) : [];

/** What an operator may be waiting for: the rest of the pod's set, or its own pods. */
const awaitedFor = (state: ClusterState, pod: Pod) =>
	setsOf(pod).flatMap((set) => [
		...podsInSet(state, set),
		...state.all('Pod').filter(({labels}) => operatorIn(labels) === set.operator),
	]);

/** The forecast's diagnosis, and the links that it leaves out. */
function followRisk(pod: Pod, {cause, text, budgets}: Risk, inquiry: Inquiry): Answer {
	const {cluster, rehearsal, steps} = inquiry;
	if (cause === 'never-terminates') {
		const answer = whyLingers(cluster, pod, steps);
		return answer.cause === cause ? answer : {cause, reason: text, fixes: []};
	}

	if (text.code === 'budget-lacks-scale' || text.code === 'budget-cannot-count') {
		return {cause, reason: text, fixes: steps.recount(budgets[0] ?? '')};
	}

	const keys = cause === 'overlapping-budgets' ? [] : budgets;
	const end = rehearsal.cluster.state;
	const covered = coveredBy(cluster.state, keys);
	const pending = pendingAmong(coveredBy(end, keys));
	const missing = whyMissing(cluster, end, covered, steps);
	const placing = pending ? [whyNoNode(end, pending, nameIn(rehearsal, pending))] : [];
	const suspects = cause === 'operator' ? [...covered, ...awaitedFor(cluster.state, pod)] : covered;
	const failing = suspects.find((each) => isActive(each) && complaintOf(cluster.state, each, cluster.now()));
	const sick = failing ?? (pending ? undefined : unreadyAmong(covered)[0]);
	return {
		cause,
		reason: chain(text, ...placing, ...missing.links),
		fixes: [...mending(sick, inquiry), ...missing.fixes],
	};
}

/** A budget is shut now, and the forecast does not find that it stays so. */
function shutForNow(pod: Pod, key: string, inquiry: Inquiry): Answer {
	const {cluster, rehearsal, steps} = inquiry;
	const {state} = cluster;
	const budget = state.get('PodDisruptionBudget', key);
	const status = budget && budgetStatusOf(state, budget, cluster.now());
	const {desiredHealthy = 0, expectedPods = 0, currentHealthy = 0} = status ?? {};
	const covered = coveredBy(state, [key]);
	const [pending, unready] = [pendingAmong(covered), unreadyAmong(covered)];
	const missing = whyMissing(cluster, state, covered, steps);
	const spent = message('budget-spent', message('budget-demand', key, desiredHealthy, expectedPods), currentHealthy);
	const opensAt = rehearsal.timeline.moves.find((move) => move.pod.uid === pod.uid)?.at;
	const links = [
		because(
			spent,
			unready.map((each) => describeUnready(state, each)),
		),
		...(pending ? [whyNoNode(state, pending, pending.key), whyPending(pending)] : []),
		...missing.links,
		...(opensAt === undefined ? [] : [message('opens-by-itself')]),
	];
	const sick = unready.find((each) => complaintOf(state, each));
	return {
		cause: pending?.unscheduled
			? pendingCause(state, pending)
			: desiredHealthy < expectedPods
				? 'unready-pods'
				: 'closed-budget',
		reason: chain(...links),
		until: opensAt,
		fixes: [...(opensAt === undefined ? missing.fixes : steps.wait()), ...mending(sick, inquiry)],
	};
}

/** The API server would let it go, so it is whoever drains that holds back. */
function whyUnasked(pod: Pod, {cluster, drain, risks, steps}: Inquiry): Answer {
	const {node = '', annotations, key} = pod;
	const {refused} = classifyPods(cluster.state, node, drain, cluster.now());
	const own = refused.find((each) => each.pod.uid === pod.uid);
	const fixes = steps.drain(node, unique(refused.flatMap(({flag}) => flag ?? [])));
	if (own) {
		return {cause: refusalCauseOf(own.flag), reason: message('drain-would-refuse', [key], own.reason), fixes};
	}

	const returning = risks.find((risk) => risk.cause === 'returns-to-node' && risk.workload === pod.workload);
	if (returning) {
		return {cause: returning.cause, reason: returning.text, fixes: []};
	}

	const plea = Object.keys(doNotEvictAnnotations).find((name) => annotations[name] === doNotEvictAnnotations[name]);
	const others = refused.map((each) => each.pod.key);
	return plea
		? {
				cause: 'do-not-disrupt',
				reason: message('asks-to-stay', `${plea}=${annotations[plea]}`),
				fixes: [...steps.spare(pod), ...fixes],
			}
		: {cause: 'none', reason: message('nothing-holds', others), fixes};
}

/** The risk that keeps a pod where it is, or that may. */
export const blockageOf = ({key}: Pod, risks: readonly Risk[]): Risk | undefined =>
	risks.find(
		({verdict, cause, pods}) =>
			pods.includes(key) && (verdict === 'blocked' || (verdict === 'unknown' && cause === 'operator')),
	);

/** `answered` is what the API server really told a drain of ours. */
export async function whyHeld(pod: Pod, inquiry: Inquiry, answered?: Obstacle): Promise<Answer> {
	const {rehearsal, risks, drain, steps} = inquiry;
	const surging = whySurgeHolds(inquiry.cluster.state, pod, steps, answered);
	if (surging) {
		return surging;
	}

	const risk = blockageOf(pod, risks);
	if (answered?.cause === 'failed' && risk?.cause !== 'webhook' && risk?.cause !== 'operator') {
		const isWebhook = typeof answered.reason === 'string' && answered.reason.includes('webhook');
		const reason = message('pods-unevictable', [pod.key], answered.reason);
		return {cause: isWebhook ? 'webhook' : 'rejected', reason, fixes: []};
	}

	if (risk) {
		return followRisk(pod, risk, inquiry);
	}

	// Only a copy is asked: even a dry run reaches webhooks, which may act on it.
	const copy = rehearsal.base.settled.fork({isUnwatched: true});
	const refusal = await tryEvict({cluster: copy, run: newRun('why', copy.now()), isRehearsal: true}, pod, drain);
	if (refusal) {
		return refusal.cause === 'budget'
			? shutForNow(pod, refusal.budgets?.[0] ?? '', inquiry)
			: {cause: 'rejected', reason: message('pods-unevictable', [pod.key], refusal.reason), fixes: []};
	}

	const gap = copy.state.gaps.get('PodDisruptionBudget');
	if (gap !== undefined) {
		return {cause: 'incomplete-view', reason: message('forecast-with-gap', 'PodDisruptionBudget', gap), fixes: []};
	}

	const webhook = copy.doubts.find(({text}) => text.code.startsWith('webhook-'));
	return webhook
		? {cause: 'webhook', reason: chain(message('no-budget-holds'), webhook.text), fixes: steps.askWebhook(pod)}
		: whyUnasked(pod, inquiry);
}
