import type {Labels, Owner, PodSpec} from '../../../model/api.ts';
import {ApiError} from '../../../model/errors.ts';
import {keyOf, kinds} from '../../../model/kinds.ts';
import {intern, memoize} from '../../../model/memo.ts';
import {isActive, isHealthy} from '../../../model/pods.ts';
import {readPodSpec} from '../../../model/read/pod-spec.ts';
import {workloadOf} from '../../../model/read/pod.ts';
import type {Meta, Pod, Workload} from '../../../model/records.ts';
import {idOf, podWorkloadOf} from '../../../model/workloads.ts';
import {checkNamespace} from '../admission/namespace.ts';
import {admitPod} from '../admission/pod.ts';
import {inform, warn} from '../events.ts';
import type {Task, World} from '../world.ts';
import {ailments, commonAilment, doubtHealth, type Ailment} from './health.ts';
import {specAfter} from './inheritance.ts';
import {forgetPredecessor, predecessorsOf} from './predecessors.ts';
import {retryLater, standingRefusals} from './refusals.ts';
import {isCurrent, revisionLabel, revisionOf} from './revisions.ts';

export const ownerFor = ({kind, name, uid}: Workload): Owner =>
	intern({apiVersion: kinds[kind].apiVersion, kind, name, uid});

export const isOwnedBy = ({owner}: Meta, {kind, name, uid}: Meta): boolean =>
	owner?.name === name && owner.kind === kind && (owner.uid === uid || !owner.uid || !uid);

export function podsOwnedBy({state}: World, workload: Workload): Pod[] {
	const [own, shared] = [idOf(workload), podWorkloadOf(workload)];
	const pods = own === shared ? state.podsOf(own) : [...state.podsOf(shared), ...state.podsOf(own)];
	return pods.filter((pod) => isOwnedBy(pod, workload));
}

/** Ready for long enough. If it only has to wait, the task runs again when it has. */
export function isAvailable(world: World, pod: Pod, workload: Workload, task: Task): boolean {
	const at = (pod.readinessChangedAt ?? 0) + (workload.spec.minReadySeconds ?? 0) * 1000;
	const isEarly = isHealthy(pod) && Boolean(workload.spec.minReadySeconds) && at > world.now;
	if (isEarly && !world.hasTimer(task, workload.key)) {
		world.setTimer(task, workload.key, at);
	}

	return isHealthy(pod) && !isEarly;
}

export function generateName(world: World, namespace: string, prefix: string): string {
	const name = `${`${prefix}-`.slice(0, 58)}${world.random.suffix(5)}`;
	return world.state.get('Pod', keyOf({namespace, name})) ? generateName(world, namespace, prefix) : name;
}

export type Draft = Pick<Pod, 'namespace' | 'name' | 'labels' | 'annotations' | 'owner' | 'spec' | 'node'>;

/** Admits and stores a pod. Throws if it is refused. `expected` is how many its workload should have at a time. */
export function submitPod(world: World, draft: Draft, ailment: Ailment | undefined, expected: number): void {
	const pod: Pod = {
		kind: 'Pod',
		key: keyOf(draft),
		namespace: draft.namespace,
		name: draft.name,
		uid: world.newUid(),
		resourceVersion: '',
		generation: 1,
		createdAt: world.now,
		deletesAt: undefined,
		finalizers: undefined,
		labels: draft.labels,
		annotations: draft.annotations,
		owner: draft.owner,
		workload: workloadOf(draft),
		spec: draft.spec,
		node: draft.node,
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
	};
	checkNamespace(world, pod);
	const spec = admitPod(world, pod);
	if (ailment) {
		ailments.in(world).write(pod.key, ailment);
		doubtHealth(world, pod);
	}

	const count = (world.creations.get(pod.workload) ?? 0) + 1;
	world.creations.set(pod.workload, count);
	world.isLooping ||= count > 20 + 10 * expected;
	world.put({...pod, spec});
}

/** How one pod of a workload differs from the others. */
export type Particulars = {
	readonly name?: string;
	readonly labels?: Labels;
	readonly adjust?: (spec: PodSpec) => PodSpec;
	/** Which of the pods that left it may replace. By default, any. */
	readonly replaces?: (pod: Pod) => boolean;
	/** It is made from the revision of the pod it replaces, even if that is an old one. */
	readonly isHeldBack?: boolean;
};

const podSpecOf = memoize((template: PodSpec) => readPodSpec({...template, schedulingGates: undefined}));

/** The pod that a new one takes after: the one it replaces, or else a sibling, if made from the same template. */
function modelFor(world: World, workload: Workload, {replaces, isHeldBack}: Particulars) {
	const predecessor = predecessorsOf(world, idOf(workload)).find(({pod}) => replaces?.(pod) ?? true);
	if (predecessor && (isHeldBack === true || isCurrent(world, workload, predecessor.pod))) {
		return {replaced: predecessor.pod, model: predecessor.pod, ailment: predecessor.ailment};
	}

	const siblings = podsOwnedBy(world, workload).filter((pod) => isActive(pod) && isCurrent(world, workload, pod));
	return {replaced: predecessor?.pod, model: siblings.at(-1), ailment: commonAilment(world, siblings)};
}

/** A bare ReplicaSet's or a DaemonSet's template may have been edited without a trace on its pods. */
const hasKnownRevisions = (world: World, workload: Workload) =>
	workload.kind === 'Job' || (workload.kind === 'ReplicaSet' && workload.owner !== undefined) || revisionOf(world, workload) !== undefined;

function draftOf(world: World, workload: Workload, model: Pod | undefined, particulars: Particulars): Draft {
	const {namespace} = workload;
	const {metadata, spec: template} = workload.spec.template;
	if (model && !isCurrent(world, workload, model)) {
		return {...model, node: undefined};
	}

	// The model's labels are left behind: one that was put on it at run time would wrongly count for a budget.
	const revision = revisionOf(world, workload);
	const labels = revision ?? particulars.labels ? intern({...metadata.labels, ...(revision && {[revisionLabel]: revision}), ...particulars.labels}) : metadata.labels;
	const spec = model ? specAfter(template, model, hasKnownRevisions(world, workload)) : podSpecOf(template);
	if (template.schedulingGates) {
		world.unknown.add(`New pods of ${podWorkloadOf(workload)} wait for a scheduling gate, which is assumed to open`);
	}

	return {
		namespace,
		name: particulars.name ?? generateName(world, namespace, workload.name),
		labels,
		annotations: metadata.annotations,
		owner: ownerFor(workload),
		spec: particulars.adjust ? readPodSpec(particulars.adjust(spec)) : spec,
		node: template.nodeName,
	};
}

/** Makes one pod for a workload. If it is refused, returns why, and runs `retry` when that may have changed. */
export function createPod(world: World, workload: Workload, retry: Task, particulars: Particulars = {}) {
	const standing = standingRefusals.in(world).get(workload.uid);
	if (standing !== undefined) {
		return standing;
	}

	const {replaced, model, ailment} = modelFor(world, workload, particulars);
	const draft = draftOf(world, workload, model, particulars);
	const expected = workload.spec.replicas ?? workload.spec.parallelism ?? world.state.count('Node');
	try {
		submitPod(world, draft, ailment, expected);
	} catch (error) {
		if (!(error instanceof ApiError)) {
			throw error;
		}

		warn(world, workload, 'FailedCreate', `Error creating: ${error.message}`);
		retryLater(world, workload.namespace, {task: retry, key: workload.key});
		return error.message;
	}

	if (replaced) {
		forgetPredecessor(world, replaced);
	}

	inform(world, workload, 'SuccessfulCreate', `Created pod: ${draft.name}`);
	return undefined;
}
