import {keyOf} from '../../api/kinds.ts';
import {isMirror} from '../../api/pods.ts';
import type {Meta, Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {referencesOf} from '../../placement/claims.ts';
import {noteExemptions} from '../admission/pod-security.ts';
import {ControllerMemory, hindrances, type Controller, type World} from '../world.ts';
import {adopt} from './kubelet.ts';
import {isForOtherSystem} from './operating-systems.ts';
import {refusalKeeper, retryRefused} from './refusals.ts';

/** The keys of the pods that wait for a ConfigMap or a Secret. */
const waiting = new ControllerMemory<true>();

function clearHindrance(world: World, {workload}: Pod): void {
	const cause = hindrances.in(world).get(workload)?.cause;
	if (cause === 'pod-security' || cause === 'missing-reference') {
		hindrances.in(world).write(workload, undefined);
	}
}

function holdsStart(world: World, pod: Pod): string | undefined {
	const {state} = world;
	const {phase, workload, node = ''} = pod;
	if (phase !== 'Pending' || isMirror(pod)) {
		return undefined;
	}

	// A real kubelet fails the pod, and the scheduler sends the next one the same way, without end.
	if (isForOtherSystem(pod, state.get('Node', node))) {
		return 'PodOSNotSupported';
	}

	const lacked = referencesOf(state, pod).find((each) => state.lacks(each.kind, keyOf(each)));
	if (!lacked) {
		return undefined;
	}

	const text = message('reference-holds', lacked.kind, keyOf(lacked), workload);
	hindrances.in(world).write(workload, {cause: 'missing-reference', text});
	waiting.in(world).write(pod.key, true);
	return 'CreateContainerConfigError';
}

function noticeConfig(world: World, before: Meta | undefined): void {
	for (const key of before ? [] : [...waiting.in(world).keys()]) {
		const pod = world.state.get('Pod', key);
		waiting.in(world).write(key, undefined);
		if (pod) {
			clearHindrance(world, pod);
			adopt(world, pod);
		}
	}
}

function noticeAccount(world: World, _before: Meta | undefined, after: Meta | undefined): void {
	retryRefused(world, after?.namespace ?? '');
}

/** Looks after what new pods need: admission refuses some, and the kubelet holds others. */
export const needsKeeper: Controller = {
	holdsStart,
	onPod(world, before, after) {
		if (after && !before) {
			clearHindrance(world, after);
		}
	},
	onConfigMap: noticeConfig,
	onSecret: noticeConfig,
	onServiceAccount: noticeAccount,
	onNamespace(world, _before, after) {
		retryRefused(world, after?.name ?? '');
	},
	// Either kind of class may let pods be made in any namespace.
	onRuntimeClass: (world) => refusalKeeper.onPriorityClass?.(world, undefined, undefined),
	resume: noteExemptions,
};
