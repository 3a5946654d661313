import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {Pod} from '../../api/records.ts';
import {release} from '../api/removal.ts';
import {inform, warn} from '../events.ts';
import {startTimeOf, stopsAt} from '../pod-times.ts';
import {taskFor, type Controller, type World} from '../world.ts';
import {ailments, isDead, type Ailment} from './health.ts';
import {isOverLimit} from './memory.ts';
import {faultIn, rejectionOf, stagedStateOf, stagedStatusOf} from './staged.ts';

const timeToFillMemory = 2000;
const backOffAfter = (restarts: number) => Math.min(10_000 * 2 ** restarts, 300_000);

const whileRunning = (run: (world: World, pod: Pod) => void) =>
	taskFor('Pod', (world, pod) => {
		if (isActive(pod) && !isDead(world, pod.node)) {
			run(world, pod);
		}
	});

/** The times of a run are those of the pod that was copied, and say nothing of another. */
const statusWith = ({phase, waitingReason, terminationReason, fault}: Ailment) => ({
	phase,
	waitingReason,
	terminationReason,
	fault:
		fault?.finishedAt === undefined || (waitingReason ?? fault.isStopped) ? fault : {...fault, finishedAt: undefined},
});

function fail(world: World, pod: Pod, status: Partial<Pod>): void {
	world.put(pod, {...status, ...(pod.isReady && {isReady: false, readinessChangedAt: world.now})});
	if (status.failure) {
		warn(world, pod, status.failure.reason, status.failure.message);
	} else if (stagedStateOf(pod)?.endsWith('CrashLoopBackOff') && status.restarts) {
		world.setTimer(start, pod.key, world.now + backOffAfter(status.restarts), true);
	}
}

const admit = whileRunning((world, pod) => {
	const rejection = pod.phase === 'Pending' && rejectionOf(world, pod);
	if (rejection) {
		fail(world, pod, rejection);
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
	const status = stagedStatusOf(pod) ?? (ailment && statusWith(ailment));
	if (status) {
		fail(world, pod, {startedAt, ...status});
		return;
	}

	const fault = pod.fault?.finishedAt === undefined ? undefined : {...pod.fault, isStopped: false};
	const running = {startedAt, phase: 'Running', waitingReason: undefined, fault};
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
	const isStopped = pod.spec.restartPolicy === 'Never';
	const fault = faultIn(pod, {isStopped, exitCode: 137, finishedAt: world.now});
	const killed = {isReady: false, terminationReason: 'OOMKilled', fault};
	if (isStopped) {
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

const longestOverrun = 5 * 60_000;

/** A kubelet that has not ended a pod long after its grace period will not, short of a restart. */
const isWedged = (world: World, {deletesAt = Infinity}: Pod) => world.now > deletesAt + longestOverrun;

export const kubelet: Controller = {
	onPod(world, old, pod) {
		if (pod && (pod.node !== old?.node || pod.deletesAt !== old?.deletesAt)) {
			adopt(world, pod);
			if (!old && pod.node) {
				world.enqueue(admit, pod.key);
			}
		} else if (pod?.node && pod.annotations !== old?.annotations && stagedStateOf(pod) !== stagedStateOf(old)) {
			world.setTimer(start, pod.key, world.now);
		} else if (old && !pod) {
			// A StatefulSet's next pod has the same key.
			for (const task of [start, killForMemory, stop]) {
				world.cancelTimer(task, old.key);
			}
		}
	},
	resume(world, {unhealthy, restarted}) {
		// It was caught between two crashes.
		for (const {key} of restarted.filter((pod) => ailments.in(world).get(pod.key))) {
			world.enqueue(start, key);
		}

		const isHeld = (pod: Pod) => (isFinished(pod) && pod.finalizers !== undefined) || isWedged(world, pod);
		for (const pod of unhealthy.filter((pod) => !ailments.in(world).get(pod.key) && !isHeld(pod))) {
			adopt(world, pod, Math.min(busySince(pod) ?? world.now, world.now));
		}
	},
};
