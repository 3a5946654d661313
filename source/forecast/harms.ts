import {groupBy} from '../base/collections.ts';
import {hasEmptyDirectory, isDaemon} from '../api/pods.ts';
import type {Pod} from '../api/records.ts';
import {listed} from '../base/text.ts';
import type {Obstacle} from '../operations/action.ts';
import type {Cause} from './causes.ts';
import {diagnoseBudget, diagnoseZero, pendingCause, type Diagnosis} from './diagnose.ts';
import {creationFailureOf, whyPending} from './fates.ts';
import type {Rehearsal} from './rehearse.ts';
import {about, podsIn, type Touched} from './touched.ts';
import type {Harm} from './types.ts';

const named = (pods: readonly Pod[]) =>
	listed(
		pods.map(({key}) => key),
		3,
	);

const causesByFlag = new Map<string | undefined, Cause>([
	['--ignore-daemonsets', 'daemonset'],
	['--delete-emptydir-data', 'local-data'],
]);

function describeObstacle(obstacle: Obstacle, pods: Pod[], rehearsal: Rehearsal): Diagnosis & Pick<Harm, 'type'> {
	const {cause, reason, flag, budgets = []} = obstacle;
	switch (cause) {
		case 'refused': {
			const text = `The drain refuses ${named(pods)}: ${reason}`;
			return {type: 'drain-refused', cause: causesByFlag.get(flag) ?? 'no-controller', text};
		}

		case 'budget': {
			return {type: 'budget-blocks', ...diagnoseBudget(budgets[0] ?? '', rehearsal)};
		}

		case 'overlap': {
			const text = `Budgets ${listed(budgets)} all cover ${obstacle.pod.workload}, so its pods can never be evicted.`;
			return {type: 'budgets-overlap', cause: 'overlapping-budgets', text};
		}

		case 'terminating': {
			const isForGood = pods.some(({key, uid}) => rehearsal.cluster.state.get('Pod', key)?.uid === uid);
			const text = `${named(pods)} would not finish terminating${isForGood ? '' : ' before the timeout'}.`;
			return {type: 'never-terminates', cause: isForGood ? 'never-terminates' : 'timeout', text};
		}

		default: {
			return {type: 'rejected', cause: 'rejected', text: `${named(pods)} cannot be evicted: ${reason}`};
		}
	}
}

/** What keeps the actions from completing. */
export function blockagesOf(rehearsal: Rehearsal): Harm[] {
	const {obstacles, rejection} = rehearsal;
	const groups = groupBy(obstacles, ({pod, cause, flag}) => `${pod.workload} ${cause} ${flag}`);
	const harms = [...groups.values()].map((group): Harm => {
		const [first] = group as [Obstacle];
		const pods = podsIn(group);
		const concern = about(first.pod.workload, pods, first.budgets);
		return {verdict: 'blocked', ...concern, ...describeObstacle(first, pods, rehearsal)};
	});
	const text = `The API server would refuse it: ${rejection}`;
	return rejection ? [{verdict: 'blocked', type: 'rejected', cause: 'rejected', ...about(''), text}, ...harms] : harms;
}

export const breachesOf = ({breaches}: Rehearsal): Harm[] =>
	[...breaches].flatMap(([budget, {healthy, needed, pods}]) =>
		[...groupBy(pods, (pod) => pod.workload)].map(([workload, own]) => ({
			verdict: 'degraded',
			type: 'budget-broken',
			cause: 'broken-budget',
			...about(workload, own, [budget]),
			text: `Budget ${budget} is broken: it needs ${needed} ready, and falls to ${healthy}.`,
		})),
	);

type Damage = Diagnosis & Pick<Harm, 'type'> & {readonly pods: readonly Pod[]};

function lostPods({endings}: Touched): Damage | undefined {
	const pods = podsIn(endings.filter(({fate}) => fate === 'lost'));
	const cause = pods.some((pod) => isDaemon(pod)) ? 'daemonset' : 'no-controller';
	return pods.length > 0 ? {type: 'pod-lost', cause, pods, text: `Nothing recreates ${named(pods)}.`} : undefined;
}

function lostData({endings}: Touched, {actions}: Rehearsal): Damage | undefined {
	const isWaived = (pod: Pod) =>
		actions.some(
			(each) => each.type === 'drain' && each.options.deleteEmptydirData && each.nodes.includes(pod.node ?? ''),
		);
	const pods = podsIn(endings.filter(({pod, move}) => move && hasEmptyDirectory(pod) && !isWaived(pod)));
	return pods.length > 0
		? {type: 'data-lost', cause: 'local-data', pods, text: `The emptyDir data of ${named(pods)} is lost.`}
		: undefined;
}

function dropToZero(touched: Touched, {base}: Rehearsal): Damage | undefined {
	const {initialReady, minReady, agentsOut, endings} = touched;
	return initialReady > agentsOut && minReady === 0
		? {type: 'drops-to-zero', pods: podsIn(endings), ...diagnoseZero(touched, base.settled.state)}
		: undefined;
}

function diagnoseShortfall({workload, endings}: Touched, {cluster}: Rehearsal): Diagnosis {
	const pending = endings.find(({fate, successor}) => fate === 'pending' && successor)?.successor;
	if (pending) {
		return {cause: pendingCause(pending), text: whyPending(pending)};
	}

	const missing = endings.find(({pod, fate, successor}) => fate !== 'blocked' && pod.isReady && !successor?.isReady);
	const fallback = missing ? `${missing.pod.key} is ${missing.reason}` : 'its new pods do not become ready';
	return {cause: 'not-replaced', text: creationFailureOf(cluster.state, workload) ?? `${fallback}.`};
}

function shortfall(touched: Touched, rehearsal: Rehearsal): Damage | undefined {
	const {workload, desired, initialReady, finalReady, agentsOut, endings} = touched;
	const lost = endings.filter(({fate}) => fate === 'lost').length;
	const isLess = finalReady < Math.min(initialReady - agentsOut - lost, desired);
	// Pods that an action asks for and never gets are no success either, though nothing that ran is lost.
	const isUnmet =
		endings.some(({fate, move}) => fate === 'pending' && !move) ||
		(creationFailureOf(rehearsal.cluster.state, workload) !== undefined &&
			creationFailureOf(rehearsal.base.settled.state, workload) === undefined);
	if (!isLess && !isUnmet) {
		return undefined;
	}

	const {cause, text} = diagnoseShortfall(touched, rehearsal);
	const pods = podsIn(endings.filter(({fate, successor}) => fate !== 'blocked' && !successor?.isReady));
	const ending = finalReady < desired ? `ends with ${finalReady} of ${desired} ready` : 'cannot start its new pods';
	return {type: 'ends-less-ready', cause, pods, text: `${workload} ${ending}: ${text}`};
}

/** What one workload suffers. */
export function damageTo(touched: Touched, rehearsal: Rehearsal): Harm[] {
	const isBare = touched.endings.some(({pod}) => !pod.owner);
	// The loss of a pod without a controller says it all.
	const lost = lostPods(touched);
	const damages = [
		lost,
		lostData(touched, rehearsal),
		lost && isBare ? undefined : dropToZero(touched, rehearsal),
		shortfall(touched, rehearsal),
	];
	return damages
		.filter((damage) => damage !== undefined)
		.map((damage) => ({verdict: 'degraded', ...damage, ...about(touched.workload, damage.pods)}));
}
