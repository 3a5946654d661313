import {idOf, keyOf} from '../../api/kinds.ts';
import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import type {Pod, Workload} from '../../api/records.ts';
import {deletePod} from '../api/removal.ts';
import {watch, type Controller, type World} from '../world.ts';
import {ownerKeyOf} from '../../state/workloads.ts';
import {recountedPodOf, watchSpec} from './changes.ts';
import {deleteClaims, ensureClaim} from './claims.ts';
import {createPod, lacksTooMany} from './creation.ts';
import {isAvailable, podsOwnedBy} from './ownership.ts';
import {forgetPredecessor, predecessorsOf, retirePod} from './predecessors.ts';
import {reportStatus} from './refusals.ts';
import {isCurrent, noteRevision} from './revisions.ts';

type StatefulSet = Workload<'StatefulSet'>;

const ordinalOf = ({name}: Pick<Pod, 'name'>) => Number(name.slice(name.lastIndexOf('-') + 1));
const firstOrdinalOf = (set: StatefulSet) => set.spec.ordinals?.start ?? 0;
const isOrdered = (set: StatefulSet) => set.spec.podManagementPolicy !== 'Parallel';
const partitionOf = (set: StatefulSet) => set.spec.updateStrategy?.rollingUpdate?.partition ?? 0;

function createReplica(world: World, set: StatefulSet, index: number): void {
	const ordinal = firstOrdinalOf(set) + index;
	const name = `${set.name}-${ordinal}`;
	// Someone else's pod may have taken the name.
	if (world.state.get('Pod', keyOf({namespace: set.namespace, name}))) {
		return;
	}

	const claims = (set.spec.volumeClaimTemplates ?? []).map(({metadata}) => ({
		name: metadata.name,
		persistentVolumeClaim: {claimName: `${metadata.name}-${name}`},
	}));
	// A pod that ran had its claims: if the state lacks them, they were left out of it.
	const isNew = predecessorsOf(world, idOf(set)).every(({pod}) => pod.name !== name);
	for (const {persistentVolumeClaim} of isNew ? claims : []) {
		ensureClaim(world, set.namespace, persistentVolumeClaim.claimName);
	}

	createPod(
		world,
		set,
		{task: sync, key: set.key},
		{
			name,
			labels: {'statefulset.kubernetes.io/pod-name': name, 'apps.kubernetes.io/pod-index': String(ordinal)},
			claims,
			replaces: (pod) => pod.name === name,
			isHeldBack: index < partitionOf(set),
		},
	);
}

/** Returns whether the controller may go on: in order, each replica has to be available before the next is looked at. */
function fillReplicas(world: World, set: StatefulSet, replicas: ReadonlyArray<Pod | undefined>): boolean {
	for (const [index, pod] of replicas.entries()) {
		if (!pod) {
			createReplica(world, set, index);
		} else if (isFinished(pod) && !isTerminating(pod)) {
			deletePod(world, pod);
		}

		if (isOrdered(set) && !(pod && isAvailable(world, pod, set, sync))) {
			return false;
		}
	}

	return true;
}

/** One at a time, from the highest ordinal down. */
function update(world: World, set: StatefulSet, replicas: ReadonlyArray<Pod | undefined>): void {
	for (const pod of replicas.slice(partitionOf(set)).toReversed()) {
		if (pod && isActive(pod) && !isCurrent(world, set, pod)) {
			retirePod(world, pod);
			return;
		}

		if (!pod || !isAvailable(world, pod, set, sync)) {
			return;
		}
	}
}

function converge(world: World, set: StatefulSet): void {
	const pods = podsOwnedBy(world, set);
	if (lacksTooMany(world, set, (set.spec.replicas ?? 1) - pods.length)) {
		return;
	}

	const byIndex = new Map(pods.map((pod) => [ordinalOf(pod) - firstOrdinalOf(set), pod]));
	const replicas = Array.from({length: set.spec.replicas ?? 1}, (_, index) => byIndex.get(index));
	if (!fillReplicas(world, set, replicas)) {
		return;
	}

	const condemned = pods
		.filter((pod) => ordinalOf(pod) >= 0 && replicas[ordinalOf(pod) - firstOrdinalOf(set)] !== pod)
		.toSorted((a, b) => ordinalOf(b) - ordinalOf(a));
	for (const pod of condemned.slice(0, isOrdered(set) ? 1 : undefined).filter((pod) => !isTerminating(pod))) {
		retirePod(world, pod);
	}

	if (set.spec.updateStrategy?.type !== 'OnDelete' && !(isOrdered(set) && condemned.length > 0)) {
		update(world, set, replicas);
	}
}

function sync(world: World, key: string): void {
	const set = world.state.get('StatefulSet', key);
	if (set && set.deletesAt === undefined) {
		converge(world, set);
		reportStatus(world, set);
	}
}

/** Under `whenScaled: Delete`, a pod that has gone and is no longer wanted takes its claims with it. */
function collectClaims(world: World, podKey: string): void {
	const set = world.state.get('StatefulSet', podKey.slice(0, podKey.lastIndexOf('-')));
	if (set?.spec.persistentVolumeClaimRetentionPolicy?.whenScaled !== 'Delete') {
		return;
	}

	const ordinal = ordinalOf({name: podKey});
	if (ordinal < firstOrdinalOf(set) || ordinal >= firstOrdinalOf(set) + (set.spec.replicas ?? 1)) {
		deleteClaims(world, set, ordinal);
		// If it was evicted first, the next pod of its name still starts afresh.
		for (const {pod} of predecessorsOf(world, idOf(set)).filter(({pod}) => pod.key === podKey)) {
			forgetPredecessor(world, pod);
		}
	}
}

export const statefulSetController: Controller = {
	watches: [
		watch(['Pod'], (world, before, after) => {
			const pod = recountedPodOf(before, after);
			if (pod?.owner?.kind === 'StatefulSet') {
				if (!after && pod.spec.volumes) {
					world.enqueue(collectClaims, pod.key);
				}

				world.enqueue(sync, ownerKeyOf(pod));
			}
		}),
		watchSpec(['StatefulSet'], (world, after, before) => {
			noteRevision(world, before, after);
			world.enqueue(sync, after.key);
		}),
	],
	resume(world) {
		for (const set of world.state.gaps.has('Pod') ? [] : world.state.all('StatefulSet')) {
			const pods = podsOwnedBy(world, set);
			if (pods.length !== set.spec.replicas || pods.some((pod) => isFinished(pod) || !isCurrent(world, set, pod))) {
				world.enqueue(sync, set.key);
			}
		}
	},
};
