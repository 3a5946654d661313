import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {release} from '../api/removal.ts';
import {inform, warn} from '../events.ts';
import {startTimeOf, stopsAt} from '../pod-times.ts';
import {taskFor, type Controller, type World} from '../world.ts';
import {ailments, isDead} from './health.ts';
import {isOverLimit} from './memory.ts';

const timeToFillMemory = 2000;
const backOffAfter = (restarts: number) => Math.min(10_000 * 2 ** restarts, 300_000);

const whileRunning = (run: (world: World, pod: Pod) => void) =>
	taskFor('Pod', (world, pod) => {
		if (isActive(pod) && !isDead(world, pod.node)) {
			run(world, pod);
		}
	});

const start = whileRunning((world, pod) => {
	const startedAt = pod.startedAt ?? world.now;
	const held = world.options.settings.controllers.map((each) => each.holdsStart?.(world, pod)).find(Boolean);
	if (held) {
		world.put(pod, {startedAt, waitingReason: held});
		return;
	}

	const ailment = ailments.in(world).get(pod.key);
	if (ailment) {
		const {phase, waitingReason, terminationReason} = ailment;
		world.put(pod, {startedAt, phase, waitingReason, terminationReason});
		return;
	}

	const running = {startedAt, phase: 'Running', waitingReason: undefined};
	inform(world, pod, 'Started', `Started container ${pod.spec.containers[0]?.name}`);
	if (isOverLimit(pod)) {
		const isRestart = pod.waitingReason === 'CrashLoopBackOff';
		world.put(pod, {...running, restarts: pod.restarts + Number(isRestart)});
		world.setTimer(killForMemory, pod.key, world.now + timeToFillMemory, isRestart);
	} else {
		world.put(pod, {isReady: true, readinessChangedAt: world.now, ...running});
	}
});

const killForMemory = whileRunning((world, pod) => {
	const killed = {isReady: false, terminationReason: 'OOMKilled'};
	if (pod.spec.restartPolicy === 'Never') {
		world.put(pod, {...killed, phase: 'Failed'});
		return;
	}

	world.put(pod, {...killed, waitingReason: 'CrashLoopBackOff'});
	warn(world, pod, 'BackOff', `Back-off restarting failed container ${pod.spec.containers[0]?.name}`);
	world.setTimer(start, pod.key, world.now + backOffAfter(pod.restarts), true);
});

const stop = taskFor('Pod', (world, pod) => {
	if (!isDead(world, pod.node) && isTerminating(pod)) {
		release(world, pod);
	}
});

/** Plans what a pod's kubelet does next, on first seeing it or on coming back to life. It has been at it `since`. */
export function adopt(world: World, pod: Pod, since = world.now): void {
	if (pod.node === undefined || isDead(world, pod.node)) {
		return;
	}

	if (pod.deletesAt !== undefined) {
		world.cancelTimer(start, pod.key);
		world.setTimer(stop, pod.key, stopsAt(world, pod, pod.deletesAt, since));
	} else if (!pod.isReady && !isFinished(pod)) {
		const time = startTimeOf(world, pod);
		const at = Math.max(since + time, world.now + Math.min(time, world.timings.podStart));
		world.setTimer(start, pod.key, at, pod.waitingReason === 'CrashLoopBackOff');
	}
}

/** When a pod of the copied cluster began to stop, or else to start. */
const busySince = ({deletesAt, spec, scheduledAt, startedAt}: Pod) =>
	deletesAt === undefined ? (scheduledAt ?? startedAt) : deletesAt - spec.terminationGracePeriodSeconds * 1000;

export const kubelet: Controller = {
	onPod(world, old, pod) {
		if (pod && (pod.node !== old?.node || pod.deletesAt !== old?.deletesAt)) {
			adopt(world, pod);
		} else if (old && !pod) {
			// A StatefulSet's next pod has the same key.
			for (const task of [start, killForMemory, stop]) {
				world.cancelTimer(task, old.key);
			}
		}
	},
	resume(world, {unhealthy}) {
		const isHeld = (pod: Pod) => isFinished(pod) && pod.finalizers !== undefined;
		for (const pod of unhealthy.filter((pod) => !ailments.in(world).get(pod.key) && !isHeld(pod))) {
			adopt(world, pod, Math.min(busySince(pod) ?? world.now, world.now));
		}
	},
};
