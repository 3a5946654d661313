import type {RemovalOptions} from '../cluster/cluster.ts';
import {ApiError} from '../base/errors.ts';
import type {Budget, Pod} from '../api/records.ts';
import type {Actor, Obstacle} from './action.ts';

/** Undefined when the pod is on its way out. An obstacle that is not final may clear. */
export type Refusal = (Obstacle & {readonly isFinal: boolean}) | undefined;

function refusalFrom(error: ApiError, pod: Pod, budgets: readonly Budget[]): Refusal {
	const {status, message, details} = error;
	const keys = budgets.map((budget) => budget.key);
	const cause = (reason: string) => details.causes?.find((cause) => cause.reason === reason);
	if (status === 404) {
		return undefined;
	}

	if (status === 500 && message.includes('more than one PodDisruptionBudget')) {
		const reason = `${message} It is covered by ${keys.join(' and ')}.`;
		return {pod, cause: 'overlap', reason, budgets: keys, isFinal: true};
	}

	const budgetCause = cause('DisruptionBudget');
	if (budgetCause) {
		return {
			pod,
			cause: 'budget',
			reason: `${message} ${budgetCause.message ?? ''}`.trim(),
			budgets: keys,
			isFinal: false,
		};
	}

	if (status === 401 || (status === 403 && /cannot \w+ resource/.test(message))) {
		throw error;
	}

	// A 409 is a pod that was replaced, which the state is about to show, or a budget that was too busy to write.
	const mayClear = status === 429 || status === 409 || cause('NamespaceTerminating') !== undefined;
	return {pod, cause: 'failed', reason: message, isFinal: !mayClear};
}

/** Asks once for a pod to go. */
export async function tryEvict(
	{cluster, signal, isRehearsal}: Actor,
	pod: Pod,
	{gracePeriodSeconds, disableEviction}: Pick<RemovalOptions, 'gracePeriodSeconds'> & {disableEviction?: boolean} = {},
): Promise<Refusal> {
	signal?.throwIfAborted();
	const options = {gracePeriodSeconds, signal};
	try {
		if (disableEviction) {
			await cluster.delete(pod, options);
			return undefined;
		}

		// The server spends the budget before it checks the UID, and a StatefulSet reuses names. A dry run spends nothing.
		if (pod.owner?.kind === 'StatefulSet' && !isRehearsal) {
			await cluster.evict(pod, {...options, isDryRun: true});
		}

		await cluster.evict(pod, options);
		return undefined;
	} catch (error) {
		if (error instanceof ApiError) {
			return refusalFrom(error, pod, cluster.state.budgetsCovering(pod));
		}

		throw error;
	}
}
