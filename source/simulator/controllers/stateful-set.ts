import {idOf, keyOf} from '../../api/kinds.ts';
import {isActive, isFinished, isTerminating} from '../../api/pods.ts';
import {readAs} from '../../api/read/index.ts';
import type {Claim, Pod, Workload} from '../../api/records.ts';
import {ownerIdOf} from '../../state/workloads.ts';
import {deletePod, deleteRecord} from '../api/removal.ts';
import type {Controller, World} from '../world.ts';
import {recountedPodOf} from './changes.ts';
import {createPod, lacksTooMany} from './new-pods.ts';
import {quotaRefusalOf} from './object-quota.ts';
import {forgetPredecessor, predecessorsOf, retirePod} from './predecessors.ts';
import {reportStatus, retryLater} from './refusals.ts';
import {isAvailable, isCurrent, podsOwnedBy, syncFor, syncOnNewSpec} from './workloads.ts';

type StatefulSet = Workload<'StatefulSet'>;

const ordinalOf = ({name}: Pick<Pod, 'name'>) => Number(name.slice(name.lastIndexOf('-') + 1));
const firstOrdinalOf = (set: StatefulSet) => set.spec.ordinals?.start ?? 0;
const isOrdered = (set: StatefulSet) => set.spec.podManagementPolicy !== 'Parallel';
const partitionOf = (set: StatefulSet) => set.spec.updateStrategy?.rollingUpdate?.partition ?? 0;

/** Returns why it is refused, if it is. */
function createReplica(world: World, set: StatefulSet, index: number): string | undefined {
	const ordinal = firstOrdinalOf(set) + index;
	const name = `${set.name}-${ordinal}`;
	// Someone else's pod may have taken the name.
	if (world.state.get('Pod', keyOf({namespace: set.namespace, name}))) {
		return undefined;
	}

	const claims = (set.spec.volumeClaimTemplates ?? []).map(({metadata}) => ({
		name: metadata.name,
		persistentVolumeClaim: {claimName: `${metadata.name}-${name}`},
	}));
	// A pod that ran had its claims: if the state lacks them, they were left out of it.
	const isNew = predecessorsOf(world, idOf(set)).every(({pod}) => pod.name !== name);
	for (const {metadata, spec} of (isNew && set.spec.volumeClaimTemplates) || []) {
		const refusal = ensureClaim(world, set, `${metadata.name}-${name}`, spec);
		if (refusal) {
			return refusal;
		}
	}

	const labels = {'statefulset.kubernetes.io/pod-name': name, 'apps.kubernetes.io/pod-index': String(ordinal)};
	const isHeldBack = index < partitionOf(set);
	return createPod(world, set, sync, {name, labels, claims, replaces: (pod) => pod.name === name, isHeldBack});
}

/** Says whether the controller may go on: in order, each replica has to be available before the next is looked at. */
function fillReplicas(world: World, set: StatefulSet, replicas: ReadonlyArray<Pod | undefined>) {
	let refusal: string | undefined;
	for (const [index, pod] of replicas.entries()) {
		if (!pod) {
			refusal = createReplica(world, set, index) ?? refusal;
		} else if (isFinished(pod) && !isTerminating(pod)) {
			deletePod(world, pod);
		}

		if (isOrdered(set) && !(pod && isAvailable(world, pod, set, sync))) {
			return {mayGoOn: false, refusal};
		}
	}

	return {mayGoOn: true, refusal};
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

/** Returns why a replica is refused, if one is. */
function converge(world: World, set: StatefulSet): string | undefined {
	const pods = podsOwnedBy(world, set);
	if (lacksTooMany(world, set, (set.spec.replicas ?? 1) - pods.length)) {
		return undefined;
	}

	const byIndex = new Map(pods.map((pod) => [ordinalOf(pod) - firstOrdinalOf(set), pod]));
	const replicas = Array.from({length: set.spec.replicas ?? 1}, (_, index) => byIndex.get(index));
	const {mayGoOn, refusal} = fillReplicas(world, set, replicas);
	if (!mayGoOn) {
		return refusal;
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

	return refusal;
}

const sync = syncFor((world, set: StatefulSet) => {
	// A real one tells of a refusal only in an event, and forecasts keep none.
	reportStatus(world, set, converge(world, set));
});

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
	onPod(world, before, after) {
		const pod = recountedPodOf(before, after);
		if (pod?.owner?.kind === 'StatefulSet') {
			if (!after && pod.spec.volumes) {
				world.enqueue(collectClaims, pod.key);
			}

			world.enqueue(sync, ownerIdOf(pod));
		}
	},
	onStatefulSet: syncOnNewSpec(sync),
	resume(world) {
		for (const set of world.state.gaps.has('Pod') ? [] : world.state.all('StatefulSet')) {
			const pods = podsOwnedBy(world, set);
			if (pods.length !== set.spec.replicas || pods.some((pod) => isFinished(pod) || !isCurrent(world, set, pod))) {
				world.enqueue(sync, idOf(set));
			}
		}
	},
};

/** Makes a claim unless it is there, or returns why a quota refuses it. It is bare but for its size. */
function ensureClaim(world: World, set: StatefulSet, name: string, spec: Claim['spec'] = {}): string | undefined {
	const metadata = {namespace: set.namespace, name, uid: world.newUid()};
	const object = {apiVersion: 'v1', kind: '', metadata, spec, status: {phase: 'Pending'}};
	const claim = readAs('PersistentVolumeClaim', object) as Claim;
	if (world.state.get(claim.kind, claim.key)) {
		return undefined;
	}

	const refusal = quotaRefusalOf(world, claim);
	if (refusal) {
		retryLater(world, set, sync);
	} else {
		world.put(claim, {createdAt: world.now, spec: spec.resources ? {resources: spec.resources} : {}});
	}

	return refusal?.message;
}

/** Deletes the claims of one of a StatefulSet's pods, or of all. One that another controller has taken is spared. */
export function deleteClaims(world: World, set: Workload, ordinal?: number): void {
	const prefixes = new Set((set.spec.volumeClaimTemplates ?? []).map(({metadata}) => `${metadata.name}-${set.name}-`));
	const isDoomed = ({name, owner}: Claim) => {
		const [, prefix = '', digits] = /^(.*-)(\d+)$/.exec(name) ?? [];
		const isOwn = !owner || owner.name === set.name || owner.name === `${set.name}-${digits}`;
		return isOwn && prefixes.has(prefix) && (ordinal === undefined || ordinal === Number(digits));
	};

	const claims = world.state.inNamespace('PersistentVolumeClaim', set.namespace);
	for (const claim of claims.filter((each) => isDoomed(each))) {
		deleteRecord(world, claim);
	}
}
