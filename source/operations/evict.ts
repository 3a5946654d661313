import type {Cluster} from '../cluster/cluster.ts';
import {ApiError, hasStatus} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {mayReuseName, traitsOf} from '../api/owners.ts';
import type {Budget, Pod} from '../api/records.ts';
import type {Actor, DrainOptions, Obstacle} from './action.ts';

/** How many healthy pods a budget demands, and how many it counts. */
export type Tally = {readonly needed: number; readonly healthy: number};

/** Undefined when the pod is on its way out. An obstacle that is not final may clear. */
type Refusal = (Obstacle & {readonly isFinal: boolean; readonly tally?: Tally}) | undefined;

function refusalFrom(error: ApiError, pod: Pod, budgets: readonly Budget[]): Refusal {
	const {status, message: answer, details} = error;
	const keys = budgets.map((budget) => budget.key);
	const cause = (reason: string) => details.causes?.find((cause) => cause.reason === reason);
	if (status === 404) {
		return undefined;
	}

	if (status === 500 && answer.includes('more than one PodDisruptionBudget')) {
		return {pod, cause: 'overlap', reason: message('budgets-cover-pod', answer, keys), budgets: keys, isFinal: true};
	}

	const budgetCause = cause('DisruptionBudget');
	if (budgetCause) {
		const reason = `${answer} ${budgetCause.message ?? ''}`.trim();
		const counts = /needs (\d+) healthy pods and has (\d+)/.exec(reason);
		const tally = counts ? {needed: Number(counts[1]), healthy: Number(counts[2])} : undefined;
		return {pod, cause: 'budget', reason, budgets: keys, isFinal: false, tally};
	}

	if (status === 401 || (status === 403 && /cannot \w+ resource/.test(answer))) {
		throw error;
	}

	// A 409 is a pod that was replaced, which the state is about to show, or a budget that was too busy to write.
	const mayClear = status === 429 || status === 409 || cause('NamespaceTerminating') !== undefined;
	return {pod, cause: 'failed', reason: error.text, isFinal: !mayClear};
}

/**
The server spends a budget before it checks the UID, so evicting a pod whose name has been taken holds the budget for two
minutes. A read finds that out. A dry run would too, but a webhook could take it for the eviction itself.
*/
async function isReplaced(cluster: Cluster, pod: Pod): Promise<boolean> {
	if ((pod.owner && !mayReuseName(traitsOf(pod.owner))) || cluster.state.budgetsCovering(pod).length === 0) {
		return false;
	}

	try {
		const {metadata} = await cluster.fetch(pod);
		return metadata.uid !== pod.uid;
	} catch (error) {
		if (hasStatus(error, 404) || !(error instanceof ApiError)) {
			throw error;
		}

		return false;
	}
}

/** Asks once for a pod to go. */
export async function tryEvict(actor: Actor, pod: Pod, drain: DrainOptions = {}): Promise<Refusal> {
	const {cluster, signal, isRehearsal} = actor;
	signal?.throwIfAborted();
	try {
		if (!drain.disableEviction && !isRehearsal && (await isReplaced(cluster, pod))) {
			return {pod, cause: 'failed', reason: message('pod-name-taken'), isFinal: false};
		}

		const isCut = pod.spec.terminationGracePeriodSeconds > (drain.mostGraceSeconds ?? Infinity);
		const options = {gracePeriodSeconds: isCut ? drain.mostGraceSeconds : drain.gracePeriodSeconds, signal};
		await (drain.disableEviction ? cluster.delete(pod, options) : cluster.evict(pod, options));
		return undefined;
	} catch (error) {
		if (error instanceof ApiError) {
			return refusalFrom(error, pod, cluster.state.budgetsCovering(pod));
		}

		throw error;
	}
}
