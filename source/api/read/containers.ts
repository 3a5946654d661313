// Of all a pod's containers, a record keeps the status of the one that says most about its health.
import type {Container} from '../objects.ts';
import type {Fault, FieldsOf, Pod} from '../records.ts';
import {readTime, writeTime} from './meta.ts';

type RawStatus = NonNullable<FieldsOf<'Pod'>['status']>;
type Status = NonNullable<RawStatus['containerStatuses']>[number];
type Spec = Partial<Record<'containers' | 'initContainers', readonly Container[]>> & {readonly restartPolicy?: string};
type Summary = Pick<Pod, 'restarts' | 'waitingReason' | 'terminationReason' | 'fault'>;

/** What a container waits for when all is well. */
export const startingReasons = new Set([undefined, 'ContainerCreating', 'PodInitializing']);

/** Other messages may quote a command, a log or a signed address. */
const missingObject = /^(?:secret|configmap) "[\w.-]+" not found$/;

function culpritAmong(main: readonly Status[], init: readonly Status[], spec: Spec, phase: string | undefined) {
	const isSidecar = ({name}: Status) => spec.initContainers?.some((each) => each.name === name && each.restartPolicy);
	const mustRun = (status: Status) =>
		phase === 'Running' &&
		(spec.restartPolicy ?? 'Always') === 'Always' &&
		(main.includes(status) || isSidecar(status));
	const hasFailed = ({state}: Status) => {
		const {exitCode = 0, reason = 'Completed'} = state?.terminated ?? {};
		return phase !== 'Succeeded' && (exitCode !== 0 || reason !== 'Completed');
	};

	const all = [...main, ...init];
	const restarted = all.filter(({state, lastState}) => lastState?.terminated && !state?.terminated);
	return (
		all.find(({state}) => !startingReasons.has(state?.waiting?.reason)) ??
		all.find((status) => hasFailed(status)) ??
		all.find((status) => status.state?.terminated && mustRun(status)) ??
		restarted.find(({ready}) => !ready) ??
		restarted[0]
	);
}

function faultOf({name = '', state, lastState}: Status, isInit: boolean, spec: Spec): Fault | undefined {
	const stop = state?.terminated ?? lastState?.terminated;
	const said = state?.waiting?.message ?? '';
	const fault = {
		container: name,
		isInit,
		isStopped: state?.terminated !== undefined,
		exitCode: stop?.exitCode,
		startedAt: readTime(stop?.startedAt),
		finishedAt: readTime(stop?.finishedAt),
		detail: missingObject.test(said) ? said : undefined,
	};
	const isFirst = name === spec.containers?.[0]?.name;
	return isFirst && !fault.isStopped && (fault.exitCode ?? fault.finishedAt ?? fault.detail) === undefined
		? undefined
		: fault;
}

function reasonsOf({state, lastState}: Status, othersWait: string | undefined) {
	const stopReason = (state?.terminated ?? lastState?.terminated)?.reason;
	return {
		waitingReason: state?.terminated ? undefined : (state?.waiting?.reason ?? othersWait),
		terminationReason: stopReason === 'Completed' ? undefined : stopReason,
	};
}

const none: readonly Status[] = [];

export function readContainers(status: RawStatus, spec: Spec): Summary {
	const {containerStatuses: main = none, initContainerStatuses: init = none} = status;
	let restarts = 0;
	let waitingReason: string | undefined;
	let isEventful = false;
	for (const {restartCount = 0, state, lastState} of init.length > 0 ? [...init, ...main] : main) {
		restarts += restartCount;
		waitingReason ??= state?.waiting?.reason;
		isEventful ||= (state?.waiting ?? state?.terminated ?? lastState?.terminated) !== undefined;
	}

	const culprit = isEventful ? culpritAmong(main, init, spec, status.phase) : undefined;
	return culprit
		? {restarts, ...reasonsOf(culprit, waitingReason), fault: faultOf(culprit, init.includes(culprit), spec)}
		: {restarts, waitingReason, terminationReason: undefined, fault: undefined};
}

export function writeContainers({spec, restarts, waitingReason, terminationReason, fault}: Pod): RawStatus {
	if (restarts === 0 && !(waitingReason ?? terminationReason ?? fault)) {
		return {};
	}

	const {exitCode, startedAt, finishedAt, isStopped, isInit} = fault ?? {};
	const terminated = {
		reason: terminationReason,
		exitCode,
		startedAt: writeTime(startedAt),
		finishedAt: writeTime(finishedAt),
	};
	const waiting = waitingReason === undefined ? undefined : {waiting: {reason: waitingReason, message: fault?.detail}};
	const status = {
		name: fault?.container ?? spec.containers[0]?.name,
		restartCount: restarts,
		state: isStopped ? {terminated} : waiting,
		lastState:
			isStopped === true || (terminationReason ?? exitCode ?? finishedAt) === undefined ? undefined : {terminated},
	};
	return isInit ? {initContainerStatuses: [status]} : {containerStatuses: [status]};
}
