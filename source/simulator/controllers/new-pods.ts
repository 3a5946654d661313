import {idOf, keyOf} from '../../api/kinds.ts';
import type {Labels, PodSpec, Volume} from '../../api/objects.ts';
import {isActive} from '../../api/pods.ts';
import {readPodSpec} from '../../api/read/pod-spec.ts';
import {workloadOf} from '../../api/read/pod.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {ApiError} from '../../base/errors.ts';
import {intern} from '../../base/intern.ts';
import {memoize} from '../../base/memo.ts';
import {message} from '../../base/message.ts';
import {controllerOf, podWorkloadOf} from '../../state/workloads.ts';
import {admitPod} from '../admission/pod.ts';
import {checkNamespace} from '../api/statuses.ts';
import {inform, warn} from '../events.ts';
import type {Task, World} from '../world.ts';
import {ailments, commonAilment, doubtHealth, type Ailment} from './health.ts';
import {specAfter} from './inheritance.ts';
import {forgetPredecessor, noteOrigin, predecessorsOf} from './predecessors.ts';
import {retryLater, standingRefusals} from './refusals.ts';
import {isCurrent, isOwnedBy, ownerFor, podsNear, revisionLabel, revisionOf} from './workloads.ts';

export function generateName(world: World, namespace: string, prefix: string): string {
	const name = `${`${prefix}-`.slice(0, 58)}${world.random.suffix(5)}`;
	return world.state.get('Pod', keyOf({namespace, name})) ? generateName(world, namespace, prefix) : name;
}

export type NewPod = Pick<Pod, 'namespace' | 'name' | 'labels' | 'annotations' | 'owner' | 'spec' | 'node'> &
	Partial<Pick<Pod, 'workload'>>;

/** How one pod of a workload differs from the others. */
type Particulars = {
	readonly name?: string;
	readonly labels?: Labels;
	/** Volumes that come before the template's, and replace those of the same name. */
	readonly claims?: readonly Volume[];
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

	const isSibling = (pod: Pod) => isOwnedBy(pod, workload) && isActive(pod) && isCurrent(world, workload, pod);
	const family = podsNear(world, workload);
	const ailment = commonAilment(world, family, isSibling);
	return {replaced: predecessor?.pod, model: family.findLast((pod) => isSibling(pod)), ailment};
}

/** A bare ReplicaSet's or a DaemonSet's template may have been edited without a trace on its pods. */
const hasKnownRevisions = (world: World, workload: Workload) =>
	workload.kind === 'Job' ||
	(workload.kind === 'ReplicaSet' && workload.owner !== undefined) ||
	revisionOf(world, workload) !== undefined;

function noteDoubts(world: World, workload: Workload, model: Pod | undefined): void {
	const {state} = world;
	if (model && !workload.spec.template.spec.schedulingGates) {
		return;
	}

	const id = podWorkloadOf(workload);
	if (workload.spec.template.spec.schedulingGates) {
		world.doubt({text: message('gate-assumed-open', id), workload: id});
	}

	const sizeOf = ({containers, initContainers = [], overhead}: PodSpec) =>
		containers.length + initContainers.length + Number(Boolean(overhead));
	const isEnlarged = (pod: Pod) => sizeOf(pod.spec) > sizeOf((controllerOf(state, pod)?.spec.template ?? pod).spec);
	if (!model && state.podsOf(id).some((pod) => isEnlarged(pod))) {
		world.doubt({text: message('larger-than-template', id), workload: id});
	}
}

function withClaims<Spec extends PodSpec>(spec: Spec, claims: readonly Volume[] | undefined): Spec {
	if (!claims?.length) {
		return spec;
	}

	const others = spec.volumes?.filter((volume) => claims.every(({name}) => name !== volume.name)) ?? [];
	return {...spec, volumes: [...claims, ...others]};
}

function newPodOf(world: World, workload: Workload, model: Pod | undefined, particulars: Particulars): NewPod {
	const {namespace} = workload;
	if (model && !isCurrent(world, workload, model)) {
		return {...model, node: undefined};
	}

	const {metadata} = workload.spec.template;
	const template = withClaims(workload.spec.template.spec, particulars.claims);
	// The model's labels are left behind: one that was put on it at run time would wrongly count for a budget.
	const revision = revisionOf(world, workload);
	const own = revision ? {[revisionLabel]: revision, ...particulars.labels} : particulars.labels;
	const labels = own ? intern({...metadata.labels, ...own}) : metadata.labels;
	const spec = model ? specAfter(template, model, hasKnownRevisions(world, workload)) : podSpecOf(template);
	const owner = model?.owner?.uid === workload.uid && isOwnedBy(model, workload) ? model.owner : ownerFor(workload);
	noteDoubts(world, workload, model);
	return {
		namespace,
		name: particulars.name ?? generateName(world, namespace, workload.name),
		labels,
		annotations: metadata.annotations,
		owner,
		// The same string is quicker to look up than an equal one.
		workload: model?.owner === owner && model?.labels === labels ? model.workload : undefined,
		spec: particulars.adjust ? readPodSpec(particulars.adjust(spec)) : spec,
		node: template.nodeName,
	};
}

const mostNewPods = 5000;

/** Whether a workload lacks more pods than the simulation makes, as after a slip of the finger. If so, it says so. */
export function lacksTooMany(world: World, workload: Workload, missing: number): boolean {
	if (missing > mostNewPods) {
		const id = podWorkloadOf(workload);
		world.doubt({text: message('too-many-to-simulate', id, missing, mostNewPods), workload: id});
	}

	return missing > mostNewPods;
}

/** Admits and stores a pod, or returns why it is refused. `expected` is how many its workload should have at a time. */
export function submitPod(world: World, newPod: NewPod, ailment: Ailment | undefined, expected: number) {
	// What is left out is unset, and storing gives it the shape of every other pod.
	// eslint-disable-next-line @typescript-eslint/consistent-type-assertions
	const pod = {
		kind: 'Pod',
		key: keyOf(newPod),
		namespace: newPod.namespace,
		name: newPod.name,
		uid: world.newUid(),
		generation: 1,
		createdAt: world.now,
		labels: newPod.labels,
		annotations: newPod.annotations,
		owner: newPod.owner,
		workload: newPod.workload ?? workloadOf(newPod),
		spec: newPod.spec,
		node: newPod.node,
		phase: 'Pending',
		isReady: false,
		restarts: 0,
	} as Pod;
	let spec: PodSpec;
	try {
		checkNamespace(world, pod);
		spec = admitPod(world, pod);
	} catch (error) {
		if (error instanceof ApiError) {
			return error.message;
		}

		throw error;
	}

	if (ailment) {
		ailments.in(world).write(pod.key, ailment);
		doubtHealth(world, pod);
	}

	const count = (world.creations.get(pod.workload) ?? 0) + 1;
	world.creations.set(pod.workload, count);
	world.isLooping ||= count > 20 + 10 * expected;
	world.put(pod, {spec});
	return undefined;
}

/** Makes one pod for a workload. If it is refused, returns why, and runs `sync` again when that may have changed. */
export function createPod(world: World, workload: Workload, sync: Task, particulars: Particulars = {}) {
	const standing = standingRefusals.in(world).get(workload.uid);
	if (standing !== undefined) {
		return standing;
	}

	const {replaced, model, ailment} = modelFor(world, workload, particulars);
	const newPod = newPodOf(world, workload, model, particulars);
	const expected = workload.spec.replicas ?? workload.spec.parallelism ?? world.state.count('Node');
	const refusal = submitPod(world, newPod, ailment, expected);
	if (refusal !== undefined) {
		warn(world, workload, 'FailedCreate', `Error creating: ${refusal}`);
		retryLater(world, workload, sync);
		return refusal;
	}

	if (replaced) {
		forgetPredecessor(world, replaced);
		noteOrigin(world, newPod, replaced);
	}

	inform(world, workload, 'SuccessfulCreate', `Created pod: ${newPod.name}`);
	return undefined;
}
