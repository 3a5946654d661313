// The states that a pod can be told to show, and those that a kubelet's admission gives it.
import {priorityOf} from '../../api/pods.ts';
import type {Explanation, Fault, Pod} from '../../api/records.ts';
import {evictionReasons, pullReasons} from '../../api/trouble.ts';
import {Sieve} from '../../placement/filters/index.ts';
import {Subject} from '../../placement/subject.ts';
import type {World} from '../world.ts';

/** Holds what kubectl's STATUS column is to show. */
const stateAnnotation = 'kubedrill.dev/state';

export const stagedStateOf = (pod: Pod | undefined): string | undefined => pod?.annotations[stateAnnotation];

const exitCodes = new Map([
	['OOMKilled', 137],
	['Error', 1],
	['Completed', 0],
]);

const startErrors = /^(?:Create|Run|Pre|Post)\w*Error$/;
const rejections = /^OutOf|^Node(?:Affinity|Name|Ports|Shutdown)$|^TaintToleration$|^PodOS|^Sysctl|^AppArmor$|Error$/;

export const faultIn = ({spec}: Pod, fields: Partial<Fault>): Fault => ({
	container: (fields.isInit ? spec.initContainers : spec.containers)?.[0]?.name ?? 'init',
	isInit: false,
	isStopped: false,
	exitCode: undefined,
	startedAt: undefined,
	finishedAt: undefined,
	detail: undefined,
	...fields,
});

const failed = (failure: Explanation) => ({phase: 'Failed', waitingReason: undefined, failure});
const rejected = (reason: string, why: string) => failed({reason, message: `Pod was rejected: ${why}`});

/** The status for a staged state. Like any annotation it may hold anything, and an unknown word does nothing. */
export function stagedStatusOf(pod: Pod): Partial<Pod> | undefined {
	const state = stagedStateOf(pod);
	if (state === undefined) {
		return undefined;
	}

	const reason = state.replace(/^Init:/, '');
	const isInit = reason !== state;
	const phase = isInit ? 'Pending' : 'Running';
	const exitCode = exitCodes.get(reason);
	if (exitCode !== undefined) {
		const isFinal = pod.spec.restartPolicy === 'Never' || (exitCode === 0 && pod.spec.restartPolicy === 'OnFailure');
		return {
			phase: isFinal ? (exitCode === 0 ? 'Succeeded' : 'Failed') : phase,
			waitingReason: undefined,
			terminationReason: exitCode === 0 ? undefined : reason,
			fault: faultIn(pod, {isInit, exitCode, isStopped: true}),
		};
	}

	if (reason === 'CrashLoopBackOff') {
		const fault = faultIn(pod, {isInit, exitCode: 1});
		return {phase, waitingReason: reason, terminationReason: 'Error', fault, restarts: pod.restarts + 1};
	}

	if (pullReasons.test(reason) || startErrors.test(reason)) {
		const fault = isInit ? faultIn(pod, {isInit}) : undefined;
		return {phase: pod.phase, waitingReason: reason, terminationReason: undefined, fault};
	}

	if (evictionReasons.has(reason)) {
		const message = reason === 'Evicted' ? 'The node was low on resource: memory.' : '';
		return {...failed({reason, message}), disruption: {reason: 'TerminationByKubelet', message}};
	}

	return rejections.test(reason) ? rejected(reason, reason) : undefined;
}

/** The kubelet makes room for such a pod instead. */
const criticalPriority = 2_000_000_000;

/** A pod that names its node skips the scheduler, but the kubelet still checks its room, selectors and ports. */
export function rejectionOf({state}: World, pod: Pod): Partial<Pod> | undefined {
	const sieve = new Sieve(new Subject(state, pod));
	const site = priorityOf(pod) < criticalPriority && sieve.sites.find(({node}) => node.name === pod.node);
	for (const {reason} of site ? sieve.everyRejection(site) : []) {
		const resource = reason === 'Too many pods' ? 'pods' : /^Insufficient (.+)/.exec(reason)?.[1];
		// An extended resource that the node does not list is left to others.
		if (resource && site && resource in site.node.allocatable) {
			return rejected(`OutOf${resource}`, `Node didn't have enough resource: ${resource}`);
		}

		const rule = reason.includes('node affinity/selector')
			? 'NodeAffinity'
			: reason.includes('free ports') && 'NodePorts';
		if (rule) {
			return rejected(rule, `Predicate ${rule} failed: ${reason}`);
		}
	}

	return undefined;
}
