import {copyPod} from '../../api/copy.ts';
import {keyOf} from '../../api/kinds.ts';
import {isMirror} from '../../api/pods.ts';
import type {Meta, Pod} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {podWorkloadOf} from '../../state/workloads.ts';
import {noteExemptions} from '../admission/pod-security.ts';
import {ControllerMemory, hindrances, type Controller, type World} from '../world.ts';
import {adopt} from './kubelet.ts';
import {refusalKeeper} from './refusals.ts';
import {isOwnedBy} from './workloads.ts';

/** The keys of the pods that wait for a ConfigMap or a Secret. */
const waiting = new ControllerMemory<true>();

function clearHindrance(world: World, {workload}: Pod): void {
	const cause = hindrances.in(world).get(workload)?.cause;
	if (cause === 'pod-security' || cause === 'missing-reference') {
		hindrances.in(world).write(workload, undefined);
	}
}

function holdsStart(world: World, pod: Pod): string | undefined {
	const {namespace, spec, phase, workload} = pod;
	const references = phase === 'Pending' && !isMirror(pod) ? spec.configReferences : undefined;
	const lacked = references?.find(({kind, name}) => world.state.lacks(kind, keyOf({namespace, name})));
	if (!lacked) {
		return undefined;
	}

	const text = message('reference-holds', lacked.kind, keyOf({namespace, name: lacked.name}), workload);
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

/** Whatever was refused is tried again, as after a change of priority class. */
function noticeRule(world: World): void {
	refusalKeeper.onPriorityClass?.(world, undefined, undefined);
}

/** A pod's labels tell only of a Deployment or a Rollout. For any other owner, it takes the ReplicaSet to tell. */
function gatherReplicaSets({state}: World): void {
	for (const set of state.all('ReplicaSet').filter(({owner}) => owner && owner.kind !== 'Deployment')) {
		const workload = podWorkloadOf(set);
		for (const pod of state.podsMatching(set.namespace, set.spec.selector)) {
			if (pod.workload !== workload && isOwnedBy(pod, set)) {
				// The indexes take a pod's workload to be for life.
				state.remove('Pod', pod.key);
				state.put(copyPod({...pod, workload}));
			}
		}
	}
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
	onNamespace: noticeRule,
	onServiceAccount: noticeRule,
	onRuntimeClass: noticeRule,
	resume(world) {
		gatherReplicaSets(world);
		noteExemptions(world);
	},
};
