// The one drain, as a platform runs it: which pods it asks to go, and how long it goes on asking.
import {isActive, isHealthy} from '../api/pods.ts';
import type {Labels} from '../api/objects.ts';
import type {Pod} from '../api/records.ts';
import {matches, parseSelector} from '../api/selector.ts';
import {isTolerated} from '../api/taints.ts';
import {memoize} from '../base/memo.ts';
import {parseDuration} from '../base/duration.ts';
import {message} from '../base/message.ts';
import {current} from '../forecast/fates.ts';
import type {DrainOptions, Obstacle, Progress} from '../operations/action.ts';
import {classifyPods} from '../operations/drain-filters.ts';
import {describeClosed} from '../operations/drain-reasons.ts';
import {Evacuation} from '../operations/evacuation.ts';
import {shutBudgetOf} from '../state/awaited.ts';
import {strangerOver} from '../state/operated.ts';
import type {ClusterState} from '../state/state.ts';
import {hardTaintOf} from './machines.ts';
import type {Play} from './play-state.ts';
import type {Roll} from './types.ts';

const rulesOf = memoize((roll: Roll) => {
	const {barePods, leaves, maxGrace, retryEvery = '5s'} = roll.platform.drain;
	const [taint, left] = [hardTaintOf(roll), leaves === undefined ? undefined : parseSelector(leaves)];
	const options: DrainOptions = {
		ignoreDaemonsets: true,
		deleteEmptydirData: true,
		force: barePods !== 'refuse',
		mostGraceSeconds: maxGrace === undefined ? undefined : Math.ceil(parseDuration(maxGrace) / 1000),
		pollInterval: Math.max(1000, parseDuration(retryEvery)),
	};
	const isLeft = ({owner, labels, spec}: Pod) =>
		(barePods === 'leave' && !owner) ||
		(left !== undefined && matches(left, labels)) ||
		(taint !== undefined && isTolerated(taint, spec.tolerations));
	return {options, isLeft};
});

/** The annotation by which a pod or a node holds the platform back, as `key=value`. */
export const blockerOn = ({platform}: Roll, {annotations}: {annotations: Labels}): string | undefined =>
	Object.entries(platform.drain.blockers ?? {})
		.find(([key, value]) => annotations[key] === value)
		?.join('=');

/** The pods of a node that the platform asks to go, and those that it waits for without asking. */
export function occupantsFor(state: ClusterState, roll: Roll, node: string) {
	const {options, isLeft} = rulesOf(roll);
	const {evict, refused} = classifyPods(state, node, options, 0);
	const pinned = state.podsOn(node).flatMap((pod): Obstacle[] => {
		const blocker = isActive(pod) && blockerOn(roll, pod);
		return blocker ? [{pod, cause: 'failed', reason: message('annotation-holds-pod', blocker)}] : [];
	});
	const asked = evict.filter((pod) => !isLeft(pod) && !pinned.some((each) => each.pod === pod));
	return {asked, unasked: [...refused, ...pinned]};
}

/** What keeps a platform that looks first from choosing a node. */
export function obstaclesOn(state: ClusterState, roll: Roll, node: string): Obstacle[] {
	const {asked, unasked} = occupantsFor(state, roll, node);
	const shut = asked.flatMap((pod): Obstacle[] => {
		const covering = isHealthy(pod) ? state.budgetsCovering(pod) : [];
		const [budget, another] = covering;
		if (!budget || (!another && budget.status.disruptionsAllowed)) {
			return [];
		}

		const {desiredHealthy: needed = 0, currentHealthy: healthy = 0} = budget.status;
		const budgets = covering.map(({key}) => key);
		return another
			? [{pod, cause: 'overlap', reason: message('budgets-overlap-on', budgets, pod.workload), budgets}]
			: [{pod, cause: 'budget', reason: describeClosed(budget, {needed, healthy}), budgets}];
	});
	return [...unasked, ...shut];
}

/** What lies past a budget that an unknown operator may lift has to be played too. The doubt is kept. */
export function releaseByStrangers({cluster, releases}: Play, pods: readonly Pod[]): boolean {
	const {state} = cluster;
	const held = pods.flatMap((pod) => {
		const budget = shutBudgetOf(state, pod);
		const operator = budget && (strangerOver(state, budget) ?? strangerOver(state, pod));
		return operator && !releases.some((each) => each.pod.uid === pod.uid) ? {pod, budget: budget.key, operator} : [];
	});
	if (held.length > 0) {
		releases.push(...held);
		cluster.suppose(held.map(({pod}) => pod.key));
	}

	return held.length > 0;
}

/** Tells of each node as it empties. Resolves with what is left on the others at the timeout, or for ever. */
export async function empty(play: Play, roll: Roll, nodes: readonly string[], onEmpty: (node: string) => void) {
	const {cluster} = play;
	const {state} = cluster;
	const deadline = roll.timeout > 0 ? cluster.now() + roll.timeout : Infinity;
	// No kubelet will say that the pods of a dead node have gone.
	const hasDead = nodes.some((name) => state.get('Node', name)?.ready !== 'True');
	const options = {...rulesOf(roll).options, skipWaitForDeleteSeconds: Number(hasDead)};
	const left = new Map(nodes.map((node) => [node, new Set(state.podsOn(node).map(({uid}) => uid))]));
	function release(node: string): void {
		if (left.get(node)?.size === 0) {
			left.delete(node);
			onEmpty(node);
		}
	}

	function report({type, pod}: Progress & {pod?: Pod}): void {
		if (pod?.node && (type === 'gone' || type === 'skipped')) {
			left.get(pod.node)?.delete(pod.uid);
			release(pod.node);
		}
	}

	/** A pod that has come since is not chased. */
	function lookAt(node: string) {
		const isOld = ({uid}: Pod) => left.get(node)!.has(uid);
		const found = occupantsFor(state, roll, node);
		const [asked, unasked] = [found.asked.filter((pod) => isOld(pod)), found.unasked.filter(({pod}) => isOld(pod))];
		left.set(node, new Set([...asked, ...unasked.map(({pod}) => pod)].map(({uid}) => uid)));
		release(node);
		return {asked, unasked};
	}

	releaseByStrangers(
		play,
		nodes.flatMap((node) => occupantsFor(state, roll, node).asked),
	);
	for (;;) {
		const looks = [...left.keys()].map((node) => lookAt(node));
		const pods = looks.flatMap(({asked}) => asked);
		const held = await new Evacuation({...play.actor, report}, pods, options).run(deadline);
		if (left.size === 0 || cluster.now() >= deadline || !(await play.awaitNews(deadline))) {
			const obstacles = [...looks.flatMap(({unasked}) => unasked), ...held].filter(({pod}) => current(state, pod));
			for (const node of [...left.keys()].filter((name) => !obstacles.some(({pod}) => pod.node === name))) {
				onEmpty(node);
			}

			return obstacles;
		}
	}
}
