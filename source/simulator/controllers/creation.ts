import {copyPod} from '../../api/copy.ts';
import {ApiError} from '../../base/errors.ts';
import {keyOf} from '../../api/kinds.ts';
import {workloadOf} from '../../api/read/pod.ts';
import type {Workload} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import {podWorkloadOf} from '../../state/workloads.ts';
import {checkNamespace} from '../admission/namespace.ts';
import {admitPod} from '../admission/pod.ts';
import {inform, warn} from '../events.ts';
import type {World} from '../world.ts';
import {newPodOf, modelFor, type NewPod, type Particulars} from './new-pods.ts';
import {ailments, doubtHealth, type Ailment} from './health.ts';
import {forgetPredecessor} from './predecessors.ts';
import {retryLater, standingRefusals, type Retry} from './refusals.ts';
import {noteOrigin} from './returns.ts';

const mostNewPods = 5000;

/** Whether a workload lacks more pods than the simulation makes, as after a slip of the finger. If so, it says so. */
export function lacksTooMany(world: World, workload: Workload, missing: number): boolean {
	if (missing > mostNewPods) {
		const id = podWorkloadOf(workload);
		world.doubt({text: message('too-many-to-simulate', id, missing, mostNewPods), workload: id});
	}

	return missing > mostNewPods;
}

/** Admits and stores a pod. Throws if it is refused. `expected` is how many its workload should have at a time. */
export function submitPod(world: World, newPod: NewPod, ailment: Ailment | undefined, expected: number): void {
	const pod = copyPod({
		kind: 'Pod',
		key: keyOf(newPod),
		namespace: newPod.namespace,
		name: newPod.name,
		uid: world.newUid(),
		resourceVersion: '',
		generation: 1,
		createdAt: world.now,
		deletesAt: undefined,
		finalizers: undefined,
		labels: newPod.labels,
		annotations: newPod.annotations,
		owner: newPod.owner,
		workload: workloadOf(newPod),
		spec: newPod.spec,
		node: newPod.node,
		nominatedNode: undefined,
		phase: 'Pending',
		isReady: false,
		readinessChangedAt: undefined,
		startedAt: undefined,
		unscheduled: undefined,
		disruption: undefined,
		restarts: 0,
		waitingReason: undefined,
		terminationReason: undefined,
	});
	checkNamespace(world, pod);
	const spec = admitPod(world, pod);
	if (ailment) {
		ailments.in(world).write(pod.key, ailment);
		doubtHealth(world, pod);
	}

	const count = (world.creations.get(pod.workload) ?? 0) + 1;
	world.creations.set(pod.workload, count);
	world.isLooping ||= count > 20 + 10 * expected;
	world.put(pod, {spec});
}

/** Makes one pod for a workload. If it is refused, returns why, and runs `retry` when that may have changed. */
export function createPod(world: World, workload: Workload, retry: Retry, particulars: Particulars = {}) {
	const standing = standingRefusals.in(world).get(workload.uid);
	if (standing !== undefined) {
		return standing;
	}

	const {replaced, model, ailment} = modelFor(world, workload, particulars);
	const newPod = newPodOf(world, workload, model, particulars);
	const expected = workload.spec.replicas ?? workload.spec.parallelism ?? world.state.count('Node');
	try {
		submitPod(world, newPod, ailment, expected);
	} catch (error) {
		if (!(error instanceof ApiError)) {
			throw error;
		}

		warn(world, workload, 'FailedCreate', `Error creating: ${error.message}`);
		retryLater(world, workload.namespace, retry);
		return error.message;
	}

	if (replaced) {
		forgetPredecessor(world, replaced);
		noteOrigin(world, newPod, replaced);
	}

	inform(world, workload, 'SuccessfulCreate', `Created pod: ${newPod.name}`);
	return undefined;
}
