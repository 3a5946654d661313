import {isDeepStrictEqual} from 'node:util';
import {idOf, keyOf} from '../../api/kinds.ts';
import type {PodTemplate} from '../../api/objects.ts';
import {isFinished} from '../../api/pods.ts';
import {sortedLabels} from '../../api/read/shapes.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {intern} from '../../base/intern.ts';
import {message} from '../../base/message.ts';
import {failureOf, ownerIdOf, resolveCount} from '../../state/workloads.ts';
import {inform} from '../events.ts';
import {ControllerMemory, type Controller, type World} from '../world.ts';
import {recountedPodOf} from './changes.ts';
import {reportStatus} from './refusals.ts';
import {hashOf, isAvailable, isOwnedBy, ownerFor, podsOwnedBy, syncFor, syncOnNewSpec} from './workloads.ts';

type Deployment = Workload<'Deployment'>;
type ReplicaSet = Workload<'ReplicaSet'>;

const hashLabel = 'pod-template-hash';

const replicasOf = (workload: Workload) => workload.spec.replicas ?? 1;
const totalOf = (sets: readonly ReplicaSet[]) => sets.reduce((sum, set) => sum + replicasOf(set), 0);

function boundsOf(deployment: Deployment): {most: number; leastAvailable: number} {
	const desired = replicasOf(deployment);
	const {maxSurge = '25%', maxUnavailable = '25%'} = deployment.spec.strategy?.rollingUpdate ?? {};
	const surge = resolveCount(maxSurge, desired);
	const unavailable = resolveCount(maxUnavailable, desired, Math.floor) || Number(surge === 0);
	return {most: desired + surge, leastAvailable: Math.max(0, desired - unavailable)};
}

const isSameButForHash = (a: PodTemplate, b: PodTemplate) =>
	a.spec === b.spec &&
	a.metadata.annotations === b.metadata.annotations &&
	isDeepStrictEqual({...a.metadata.labels, [hashLabel]: ''}, {...b.metadata.labels, [hashLabel]: ''});

/** Oldest first. */
const setsOf = (world: World, deployment: Deployment) =>
	world.state
		.replicaSetsOf(idOf(deployment))
		.filter((set) => isOwnedBy(set, deployment))
		.toSorted((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0));

function createSet(world: World, deployment: Deployment): ReplicaSet {
	const {template, selector, minReadySeconds} = deployment.spec;
	const hash = {[hashLabel]: hashOf(template)};
	const labels = intern(sortedLabels({...template.metadata.labels, ...hash}));
	const name = `${deployment.name}-${hash[hashLabel]}`;
	return world.put({
		...deployment,
		kind: 'ReplicaSet',
		key: keyOf({namespace: deployment.namespace, name}),
		name,
		uid: world.newUid(),
		generation: 1,
		createdAt: world.now,
		finalizers: undefined,
		labels,
		annotations: intern({}),
		owner: ownerFor(deployment),
		spec: {
			replicas: 0,
			minReadySeconds,
			selector: intern({...selector, matchLabels: sortedLabels({...selector?.matchLabels, ...hash})}),
			template: intern({metadata: {...template.metadata, labels}, spec: template.spec}),
		},
		status: {},
	});
}

/** Returns whether that was a change. */
function scale(world: World, deployment: Deployment, set: ReplicaSet, replicas: number): boolean {
	const from = replicasOf(set);
	if (replicas !== from) {
		world.put(set, {generation: (set.generation ?? 0) + 1, spec: {...set.spec, replicas}});
		const message = `Scaled ${replicas > from ? 'up' : 'down'} replica set ${set.name} from ${from} to ${replicas}`;
		inform(world, deployment, 'ScalingReplicaSet', message);
	}

	return replicas !== from;
}

function shrinkOldSets(world: World, deployment: Deployment, current: ReplicaSet, old: readonly ReplicaSet[]): void {
	const serves = (pod: Pod) => isAvailable(world, pod, deployment, sync);
	const availableIn = (set: ReplicaSet) => Math.min(replicasOf(set), podsOwnedBy(world, set).filter(serves).length);
	const {leastAvailable} = boundsOf(deployment);
	const counts = old.map((set) => ({set, available: availableIn(set)}));
	// Unavailable pods cost nothing to remove, but go only as fast as the new pods prove themselves.
	let room = totalOf(old) + availableIn(current) - leastAvailable;
	let spare = counts.reduce((sum, {available}) => sum + available, availableIn(current) - leastAvailable);
	for (const {set, available} of room > 0 ? counts : []) {
		const unhealthy = Math.min(room, replicasOf(set) - available);
		const healthy = Math.max(0, Math.min(spare, replicasOf(set) - unhealthy));
		room -= unhealthy;
		spare -= healthy;
		scale(world, deployment, set, replicasOf(set) - unhealthy - healthy);
	}
}

function roll(world: World, deployment: Deployment, current: ReplicaSet, old: readonly ReplicaSet[]): void {
	const allowed = Math.max(replicasOf(current), boundsOf(deployment).most - totalOf(old));
	if (!scale(world, deployment, current, Math.min(replicasOf(deployment), allowed)) && totalOf(old) > 0) {
		shrinkOldSets(world, deployment, current, old);
	}
}

function recreate(world: World, deployment: Deployment, current: ReplicaSet | undefined, old: readonly ReplicaSet[]) {
	for (const set of old) {
		scale(world, deployment, set, 0);
	}

	if (old.every((set) => podsOwnedBy(world, set).every((pod) => isFinished(pod)))) {
		scale(world, deployment, current ?? createSet(world, deployment), replicasOf(deployment));
	}
}

function converge(world: World, deployment: Deployment, sets: readonly ReplicaSet[]): void {
	const matching = sets.filter((set) => isSameButForHash(set.spec.template, deployment.spec.template));
	const current = matching.find((set) => replicasOf(set) > 0) ?? matching[0];
	const old = sets.filter((set) => set !== current);
	if (deployment.spec.paused) {
		const [only = sets.at(-1), another] = sets.filter((set) => replicasOf(set) > 0);
		if (only && !another) {
			scale(world, deployment, only, replicasOf(deployment));
		}
	} else if (deployment.spec.strategy?.type === 'Recreate') {
		recreate(world, deployment, current, old);
	} else if (current) {
		roll(world, deployment, current, old);
	} else {
		createSet(world, deployment);
	}
}

/** By id: those that have to hear of their pods. */
const unsteady = new ControllerMemory<true>();

/** One set that has all the replicas leaves a Deployment nothing to do about its pods. */
function noteSteadiness(world: World, deployment: Deployment): boolean {
	const sets = world.state.replicaSetsOf(idOf(deployment)).filter((set) => replicasOf(set) > 0);
	const isSteady = sets.length <= 1 && totalOf(sets) === replicasOf(deployment);
	unsteady.in(world).write(idOf(deployment), isSteady ? undefined : true);
	return isSteady;
}

const sync = syncFor((world, deployment: Deployment, id) => {
	const sets = setsOf(world, deployment);
	const isUnaccounted = ({owner, deletesAt}: Pod) =>
		deletesAt === undefined && owner && !world.state.get('ReplicaSet', keyOf({...deployment, name: owner.name}));
	if (sets.length === 0 && world.state.podsOf(id).some((pod) => isUnaccounted(pod))) {
		world.doubt({text: message('replica-sets-unread', id), workload: id});
	} else {
		converge(world, deployment, sets);
	}

	noteSteadiness(world, deployment);
	reportStatus(world, deployment, sets.map((set) => failureOf(set)?.message).find(Boolean));
});

export const deploymentController: Controller = {
	onDeployment: syncOnNewSpec(sync),
	onReplicaSet(world, before, after) {
		const set = after ?? before;
		if (set?.owner?.kind === 'Deployment') {
			world.enqueue(sync, ownerIdOf(set));
		}
	},
	onPod(world, before, after) {
		const pod = recountedPodOf(before, after);
		if (pod?.owner?.kind === 'ReplicaSet' && unsteady.in(world).get(pod.workload)) {
			world.enqueue(sync, pod.workload);
		}
	},
	resume(world) {
		const isReadable = !world.state.gaps.has('ReplicaSet') && !world.state.gaps.has('Pod');
		for (const deployment of world.state.all('Deployment')) {
			const {generation = 0, status} = deployment;
			const isSteady = noteSteadiness(world, deployment);
			if (isReadable && (!isSteady || (status.observedGeneration ?? generation) < generation)) {
				world.enqueue(sync, idOf(deployment));
			}
		}
	},
};
