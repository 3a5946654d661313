import {knownOperators, type SetRule} from '../../api/operators.ts';
import {isActive, isHealthy} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {memoizePair} from '../../base/memo.ts';
import {operatorIn, setsOf, type PodSet} from '../../state/operated.ts';
import type {Controller, Settings, Task, World} from '../world.ts';
import {
	admitWhileUpset,
	awaitedNodes,
	doubtRelease,
	noteLoss,
	reviewRelease,
	reviewUpset,
} from './operators/budgets.ts';
import {doubtDevices} from './operators/devices.ts';
import {admitByMigrating, admitByRolling, reviewMigration, reviewRoll} from './operators/moves.ts';
import {noteIdleOperators, noteOperatorPod, sets} from './operators/presence.ts';
import {reviewRoles} from './operators/switchover.ts';

type Behaviour = {
	/** Runs whenever one of the set's pods, or its node, changes. */
	readonly review: Task;
	readonly onLoss?: (world: World, set: PodSet, pod: Pod) => void;
	readonly onEviction?: (world: World, set: PodSet, pod: Pod) => void;
};

const recovery: Behaviour = {review: reviewUpset, onLoss: noteLoss, onEviction: admitWhileUpset};

// A quorum changes nothing that happens, so it is only a check.
const behaviours: ReadonlyArray<readonly [keyof SetRule, Behaviour]> = [
	['switchover', {review: reviewRoles}],
	['releasesBudget', {review: reviewRelease, onEviction: doubtRelease}],
	['oneDomain', recovery],
	['settles', recovery],
	['rollsOnEviction', {review: reviewRoll, onEviction: admitByRolling}],
	['migratesOnEviction', {review: reviewMigration, onEviction: doubtDevices}],
	['migratesOnEviction', {review: reviewMigration, onEviction: admitByMigrating}],
];

const behavioursOf = ({rule}: PodSet) => behaviours.filter(([field]) => rule[field]).map(([, behaviour]) => behaviour);

function review(world: World, pod: Pod, isLost = false): void {
	for (const set of setsOf(pod)) {
		sets.in(world).write(set.key, set);
		for (const behaviour of behavioursOf(set)) {
			world.enqueue(behaviour.review, set.key);
			if (isLost) {
				behaviour.onLoss?.(world, set, pod);
			}
		}
	}
}

const concernedOf = memoizePair((_operators: ReturnType<typeof knownOperators>, pods: readonly Pod[]) =>
	pods.filter((pod) => operatorIn(pod.labels) ?? setsOf(pod).length > 0),
);

/** Plays out what the operators' files say, beyond replacing pods. */
export const operatorController: Controller = {
	onPod(world, before, after) {
		if (after) {
			noteOperatorPod(world, after);
		}

		const isLost = before !== undefined && isHealthy(before) && !(after && isHealthy(after));
		review(world, isLost ? before : (after ?? before!), isLost);
		const waiting = !after && awaitedNodes.in(world).get(before?.node ?? '');
		if (waiting) {
			world.enqueue(reviewRelease, waiting);
		}
	},
	onNode(world, before, after) {
		if (
			after &&
			sets.in(world).size > 0 &&
			(before?.isCordoned !== after.isCordoned || before.taints !== after.taints || before.labels !== after.labels)
		) {
			for (const pod of world.state.podsOn(after.name)) {
				review(world, pod);
			}
		}
	},
	admit(world, {record, subresource}) {
		if (subresource === 'eviction' && record.kind === 'Pod' && isActive(record)) {
			for (const set of setsOf(record)) {
				for (const {onEviction} of behavioursOf(set)) {
					onEviction?.(world, set, record);
				}
			}
		}
	},
	resume(world) {
		noteIdleOperators(world);
		for (const pod of concernedOf(knownOperators(), world.state.all('Pod'))) {
			noteOperatorPod(world, pod);
			review(world, pod);
		}
	},
};

/** Whether an operator's file says what this webhook does with an eviction, which is then played out here. */
export const isKnownEvictionWebhook = ({controllers}: Settings, name: string): boolean =>
	controllers.includes(operatorController) &&
	knownOperators().some(({sets}) =>
		sets?.some((rule) => rule.rollsOnEviction?.webhook === name || rule.migratesOnEviction?.webhook === name),
	);
