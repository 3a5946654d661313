import type {Reference} from '../../api/kinds.ts';
import {isNodeReady} from '../../api/nodes.ts';
import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {AnyRecord, Budget, BudgetStatus, Explanation, Pod} from '../../api/records.ts';
import {toleratedSeconds} from '../../api/taints.ts';
import {ApiError} from '../../base/errors.ts';
import {message} from '../../base/message.ts';
import type {RemovalOptions} from '../../cluster/cluster.ts';
import {budgetStatusOf} from '../../placement/budgets.ts';
import {hasWebhooks} from '../../state/webhooks.ts';
import {ailments, doubtHealth} from '../controllers/health.ts';
import {retryLater} from '../controllers/refusals.ts';
import {taskFor, type World} from '../world.ts';
import {checkAvailable, checkNamespace, checkUid, closedBudget, existing, forbidden} from './statuses.ts';

const permanentNamespaces = new Set(['default', 'kube-system', 'kube-public']);

// Kubernetes' own controllers take these off by themselves.
const ownFinalizer = /^(batch\.)?kubernetes\.io\/|^foregroundDeletion$/;

export const holdersOf = (record: AnyRecord): string[] =>
	record.finalizers?.filter((finalizer) => !ownFinalizer.test(finalizer)) ?? [];

/** Removes an object that has nothing left to wait for, unless a finalizer holds it. */
export function release(world: World, record: AnyRecord): void {
	const [holder] = holdersOf(record);
	if (holder === undefined) {
		world.remove(record);
		return;
	}

	const concern = record.kind === 'Pod' && {workload: record.workload, pod: record.key};
	world.doubt({text: message('held-by-finalizer', record.kind, record.key, holder), ...concern});
	const held = {...record, deletesAt: record.deletesAt ?? world.now};
	world.put(held.kind === 'Pod' && !isFinished(held) ? {...held, phase: 'Failed', isReady: false} : held);
}

const byTaint = {reason: 'DeletionByTaintManager', message: 'Taint manager: deleting due to NoExecute taint'};

const retryTaintEviction = taskFor('Pod', (world, pod) => {
	const taints = world.state.get('Node', pod.node ?? '')?.taints ?? [];
	if (toleratedSeconds(taints, pod.spec.tolerations) !== Infinity) {
		deletePod(world, pod, {disruption: byTaint});
	}
});

/** A webhook can refuse the taint manager its deletion, and before that the node controller a failed node's taint. */
function isTaintEvictionRefused(world: World, pod: Pod): boolean {
	const node = world.state.get('Node', pod.node ?? '');
	const untainted = node && !isNodeReady(node) ? world.refusalOf({operation: 'UPDATE', record: node}) : undefined;
	return (untainted ?? world.refusalOf({operation: 'DELETE', record: pod})) !== undefined;
}

/** Starts a pod's termination. Its kubelet ends it, unless there is no grace period or nothing to stop. */
export function deletePod(
	world: World,
	pod: Pod,
	{gracePeriodSeconds, disruption = pod.disruption}: {gracePeriodSeconds?: number; disruption?: Explanation} = {},
): void {
	if (
		disruption?.reason === byTaint.reason &&
		!isTerminating(pod) &&
		hasWebhooks(world.state) &&
		isTaintEvictionRefused(world, pod)
	) {
		retryLater(world, pod, retryTaintEviction);
		return;
	}

	const isRunning = pod.node !== undefined && !isFinished(pod);
	const grace = isRunning ? (gracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds) : 0;
	const deletesAt = world.now + (grace < 0 ? 1 : grace) * 1000;
	const terminating = deletesAt < (pod.deletesAt ?? Infinity) ? world.put(pod, {deletesAt, disruption}) : pod;
	if (grace === 0 && !(isTerminating(pod) && isFinished(pod) && holdersOf(pod).length > 0)) {
		release(world, terminating);
	}
}

export function deleteRecord(world: World, record: AnyRecord, gracePeriodSeconds?: number): void {
	if (record.kind === 'Pod') {
		deletePod(world, record, {gracePeriodSeconds});
	} else if (record.deletesAt === undefined && record.kind === 'Namespace') {
		world.put(record, {deletesAt: world.now});
	} else if (record.deletesAt === undefined) {
		release(world, record);
	}
}

export function deleteObject(world: World, reference: Reference & {uid?: string}, options: RemovalOptions): void {
	checkAvailable(world);
	const record = existing(world, reference);
	checkUid(record, reference.uid);
	world.admit({operation: 'DELETE', record});
	if (record.kind === 'Namespace' && permanentNamespaces.has(record.name)) {
		throw forbidden(record, 'this namespace may not be deleted');
	}

	if (!options.isDryRun) {
		deleteRecord(world, record, options.gracePeriodSeconds);
	}
}

const evicted = {reason: 'EvictionByEvictionAPI', message: 'Eviction API: evicting'};

function isSpared(pod: Pod, budget: Budget, {currentHealthy = 0, desiredHealthy = 0}: BudgetStatus): boolean {
	const isAlwaysAllowed = budget.spec.unhealthyPodEvictionPolicy === 'AlwaysAllow';
	return !pod.isReady && (isAlwaysAllowed || (currentHealthy >= desiredHealthy && desiredHealthy > 0));
}

/** The budget that pays for the pod's eviction, if one has to. Throws if it cannot. */
function payerOf(world: World, pod: Pod): Budget | undefined {
	if (!isActive(pod) || pod.phase === 'Pending') {
		return undefined;
	}

	world.relyOn(['PodDisruptionBudget'], pod.namespace);
	const [budget, another] = world.state.budgetsCovering(pod);
	if (another) {
		const message = 'This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.';
		throw new ApiError(500, message);
	}

	const status = budget && budgetStatusOf(world.state, budget, world.now);
	if (!status || isSpared(pod, budget, status)) {
		return undefined;
	}

	if (!status.disruptionsAllowed) {
		const isAnyAiling = ailments.in(world).size > 0;
		for (const covered of isAnyAiling ? world.state.podsMatching(budget.namespace, budget.spec.selector) : []) {
			doubtHealth(world, covered);
		}

		const {desiredHealthy = 0, currentHealthy = 0} = status;
		const message = `The disruption budget ${budget.name} needs ${desiredHealthy} healthy pods and has ${currentHealthy} currently`;
		throw closedBudget(message);
	}

	return budget;
}

export function evictPod(world: World, target: Pod, {isDryRun, gracePeriodSeconds}: RemovalOptions): void {
	checkAvailable(world);
	checkNamespace(world, target);
	const pod = existing(world, target);
	world.admit({operation: 'CREATE', record: pod, subresource: 'eviction'});
	const payer = payerOf(world, pod);
	// The server spends the budget before it looks at the UID, and the entry then stands until it times out.
	if (payer && !isDryRun && target.uid !== pod.uid) {
		const disruptedPods = {...payer.status.disruptedPods, [pod.name]: new Date(world.now).toISOString()};
		world.put(payer, {status: {...payer.status, disruptedPods}});
	}

	checkUid(pod, target.uid);
	if (!isDryRun) {
		deletePod(world, pod, {gracePeriodSeconds, disruption: evicted});
	}
}
