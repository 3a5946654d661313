// What a kubelet says is wrong with a pod.
import {message, type Message} from '../base/message.ts';
import {isFinished, isTerminating} from './pods.ts';
import {startingReasons} from './read/containers.ts';
import type {Explanation, Pod} from './records.ts';

export type Trouble = {
	readonly kind: 'pull' | 'start' | 'crash' | 'exit' | 'restart' | 'rejected' | 'evicted' | 'failed';
	/** As kubectl has it: `Init:CrashLoopBackOff`, `OOMKilled`, `OutOfcpu`. */
	readonly label: string;
};

export const pullReasons = /Image|^RegistryUnavailable$|^SignatureValidationFailed$/;

/** For pressure, for a critical pod, or as the machine shuts down. */
export const evictionReasons = new Set(['Evicted', 'Preempting', 'Terminated', 'Shutdown']);

/** Admission has a reason for each rule and each resource, so it is the others that are listed. */
function kindOfFailure({reason, message: said}: Explanation): Trouble['kind'] {
	if (said.startsWith('Pod was rejected')) {
		return 'rejected';
	}

	if (evictionReasons.has(reason)) {
		return 'evicted';
	}

	return reason === 'DeadlineExceeded' || reason === 'NodeLost' ? 'failed' : 'rejected';
}

const stopLabelOf = ({terminationReason, fault}: Pod) => terminationReason ?? (fault?.exitCode ? 'Error' : 'Completed');

/** The kubelet notices a container's end a moment after it. */
const reportingDelay = 5000;

/** Whether it has not been ready since a container stopped. A reboot stops them all for an unknown reason. */
const isRestarting = ({fault, readinessChangedAt = 0, terminationReason}: Pod) =>
	fault !== undefined &&
	!terminationReason?.endsWith('Unknown') &&
	readinessChangedAt <= (fault.finishedAt ?? Infinity) + reportingDelay;

const shortRun = 120_000;
const lastRunOf = ({fault}: Pod) => (fault?.finishedAt ?? Infinity) - (fault?.startedAt ?? 0);

/** A kubelet shows CrashLoopBackOff for only a part of each round. */
const isLooping = (pod: Pod) => pod.restarts >= 2 && lastRunOf(pod) < shortRun;

/** With no readiness probe, a crash-looping pod is ready during each short run. Whether it is in one. */
export const isBetweenCrashes = (pod: Pod, now: number): boolean =>
	pod.isReady && isLooping(pod) && now - (pod.readinessChangedAt ?? 0) < lastRunOf(pod) + reportingDelay;

function containerTrouble(pod: Pod): Trouble | undefined {
	const {waitingReason: label, fault} = pod;
	if (label !== undefined && !startingReasons.has(label)) {
		return {kind: label === 'CrashLoopBackOff' ? 'crash' : pullReasons.test(label) ? 'pull' : 'start', label};
	}

	if (fault?.isStopped === true || (pod.phase === 'Failed' && pod.terminationReason)) {
		return {kind: isLooping(pod) && !isFinished(pod) ? 'crash' : 'exit', label: stopLabelOf(pod)};
	}

	return isRestarting(pod) ? {kind: isLooping(pod) ? 'crash' : 'restart', label: stopLabelOf(pod)} : undefined;
}

/** Undefined for a pod that is well, only starting, failing its probe, or on its way out. A ready one is judged only given the time. */
export function troubleOf(pod: Pod, now = Infinity): Trouble | undefined {
	if (pod.failure) {
		return {kind: kindOfFailure(pod.failure), label: pod.failure.reason};
	}

	if (isTerminating(pod) || pod.phase === 'Succeeded') {
		return undefined;
	}

	if (pod.isReady) {
		return isBetweenCrashes(pod, now) ? {kind: 'crash', label: 'CrashLoopBackOff'} : undefined;
	}

	const trouble = containerTrouble(pod);
	if (trouble && pod.fault?.isInit) {
		return {kind: trouble.kind, label: `Init:${trouble.label}`};
	}

	return trouble ?? (isFinished(pod) ? {kind: 'failed', label: pod.phase} : undefined);
}

/** What follows a pod's name: `keeps crashing (CrashLoopBackOff): …`. */
export function describeTrouble(pod: Pod, {kind, label}: Trouble): Message {
	const {spec, fault, failure, restarts, terminationReason} = pod;
	const containers = [...spec.containers, ...(spec.initContainers ?? [])];
	const {
		name = '',
		image = '',
		restartPolicy,
	} = containers.find(({name}) => name === fault?.container) ?? containers[0] ?? {};
	const role = fault?.isInit ? (restartPolicy ? 'sidecar' : 'init') : 'main';
	const container = message(`container-${role}`, name);
	const end = message('container-end', terminationReason === 'OOMKilled', fault?.exitCode, restarts);
	if (kind === 'pull') {
		return message('trouble-pull', label, container, image);
	}

	if (kind === 'start') {
		return message('trouble-start', label, container, fault?.detail);
	}

	return kind === 'crash' || kind === 'exit' || kind === 'restart'
		? message(`trouble-${kind}`, label, container, end)
		: message(`trouble-${kind}`, label, failure?.message.replace(/^Pod was rejected: /, '').replace(/[. ]+$/, ''));
}
