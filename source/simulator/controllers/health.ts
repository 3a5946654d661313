import {isActive} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {startingReasons} from '../../api/read/containers.ts';
import {isBetweenCrashes, troubleOf} from '../../api/trouble.ts';
import {message} from '../../base/message.ts';
import {latestStartOf, learnTimes, probeDelayOf, usualStartOf} from '../pod-times.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {isOverLimit} from './memory.ts';
import {stagedStatusOf} from './staged.ts';

/** The nodes whose kubelet does nothing: switched off, removed, or not ready when the cluster was copied. */
export const deadNodes = new ControllerMemory<true>();

export const isDead = (world: World, node: string | undefined): boolean =>
	node !== undefined && deadNodes.in(world).get(node) === true;

/** How a pod fails to get ready. The model cannot know why, so it lasts, and passes to the pod's replacement. */
export type Ailment = Pick<Pod, 'phase' | 'waitingReason' | 'terminationReason' | 'fault'> & {
	/** The pod was young, and may only have been waiting for its readiness probe. */
	readonly isDoubtful: boolean;
};

/** By pod key. */
export const ailments = new ControllerMemory<Ailment>();

const longestStart = 5 * 60_000;

/** Whether a running pod is no older than its probes, or its siblings, show that it takes to get ready. */
function isWarmingUp(world: World, pod: Pod, age: number): boolean {
	const {time, source} = usualStartOf(world, pod);
	const isKnownSlow = probeDelayOf(pod) > 0 || (source === 'observed' && time > world.timings.podStart);
	return isKnownSlow && age < latestStartOf(world, pod);
}

/** At whatever point of its round a crash loop was caught. */
const loopOf = ({phase, terminationReason, fault}: Pod): Ailment => ({
	phase,
	waitingReason: 'CrashLoopBackOff',
	terminationReason,
	fault: fault && {...fault, isStopped: false},
	isDoubtful: false,
});

function diagnose(world: World, pod: Pod): Ailment | undefined {
	const {phase, waitingReason, terminationReason, fault} = pod;
	const hasSymptom = pod.restarts > 0 || troubleOf(pod) !== undefined;
	const age = world.now - (pod.startedAt ?? world.now);
	const isYoung = age < longestStart + probeDelayOf(pod);
	const isExplained = isDead(world, pod.node)
		? startingReasons.has(waitingReason)
		: !hasSymptom && ((phase === 'Pending' && isYoung) || isWarmingUp(world, pod, age));
	if (isExplained || isOverLimit(pod) || stagedStatusOf(pod)) {
		return undefined;
	}

	return troubleOf(pod)?.kind === 'crash'
		? loopOf(pod)
		: {
				phase,
				waitingReason,
				terminationReason,
				fault,
				isDoubtful: isYoung && !hasSymptom && pod.startedAt !== undefined,
			};
}

const isYetToStart = (world: World, pod: Pod) => pod.phase === 'Pending' && !ailments.in(world).get(pod.key);

/** What a pod with no predecessor may expect: the ailment of its siblings, if all that have had their chance have one. */
export function commonAilment(
	world: World,
	pods: readonly Pod[],
	isSibling: (pod: Pod) => boolean,
): Ailment | undefined {
	const hasTried = (pod: Pod) => isSibling(pod) && isActive(pod) && !isYetToStart(world, pod);
	const known = ailments.in(world);
	const first = pods.find((pod) => hasTried(pod));
	return first && pods.every((pod) => !hasTried(pod) || known.get(pod.key)) ? known.get(first.key) : undefined;
}

/** Says so if an outcome rests on a pod that may only have been starting. */
export function doubtHealth(world: World, pod: Pod, ailment = ailments.in(world).get(pod.key)): void {
	if (ailment?.isDoubtful) {
		world.doubt({text: message('may-be-starting', pod.workload), workload: pod.workload});
	}
}

export const healthKeeper: Controller = {
	onPod(world, before, after) {
		if (before && !after && ailments.in(world).get(before.key)) {
			ailments.in(world).write(before.key, undefined);
		}
	},
	resume(world, {unhealthy, restarted}) {
		learnTimes(world);
		for (const pod of restarted.filter((pod) => isBetweenCrashes(pod, world.now))) {
			ailments.in(world).write(pod.key, loopOf(pod));
		}

		const active = unhealthy.filter((pod) => isActive(pod));
		for (const pod of active.filter((pod) => pod.node !== undefined)) {
			ailments.in(world).write(pod.key, diagnose(world, pod));
		}

		for (const pod of active.filter((pod) => isYetToStart(world, pod))) {
			const isSibling = (other: Pod) => other.owner === pod.owner;
			ailments.in(world).write(pod.key, commonAilment(world, world.state.podsOf(pod.workload), isSibling));
		}
	},
};
