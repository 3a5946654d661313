// What becomes of a claim that has no volume yet.
import type {NodeSelector} from '../api/objects.ts';
import type {Claim, PersistentVolume, Pod, RecordOf} from '../api/records.ts';
import {memoize, memoizePair} from '../base/memo.ts';
import type {ClusterState} from '../state/state.ts';

type StorageClass = RecordOf<'StorageClass'>;

/** A claim that a simulated StatefulSet makes is bare: its template says what it asks for. */
export function requestOf(state: ClusterState, pod: Pod, {name, spec}: Claim): Claim['spec'] {
	const templates = spec.accessModes ? [] : state.workload(pod.workload)?.spec.volumeClaimTemplates;
	return templates?.find(({metadata}) => name === `${metadata.name}-${pod.name}`)?.spec ?? spec;
}

/** The newest, if there are several. */
const defaultOf = memoize((classes: readonly StorageClass[]) =>
	classes
		.filter(({annotations}) => annotations['storageclass.kubernetes.io/is-default-class'] === 'true')
		.toSorted((a, b) => (b.createdAt ?? 0) - (a.createdAt ?? 0))
		.at(0),
);

const classNameOf = (state: ClusterState, pod: Pod, claim: Claim) =>
	requestOf(state, pod, claim).storageClassName ?? defaultOf(state.all('StorageClass'))?.name;

const provisions = (storageClass: StorageClass | undefined) =>
	storageClass !== undefined && storageClass.provisioner !== 'kubernetes.io/no-provisioner';

const waitsForPod = (storageClass: StorageClass | undefined) =>
	storageClass?.volumeBindingMode === 'WaitForFirstConsumer';

/** The class that will make the claim's volume wherever its pod goes. Not one whose room on each node is in question. */
export function lateClassOf(state: ClusterState, pod: Pod, claim: Claim): StorageClass | undefined {
	const found = claim.spec.volumeName ? undefined : state.get('StorageClass', classNameOf(state, pod, claim) ?? '');
	const tracksRoom = state.get('CSIDriver', found?.provisioner ?? '')?.spec.storageCapacity;
	return provisions(found) && waitsForPod(found) && !tracksRoom ? found : undefined;
}

export const topologyOf = ({allowedTopologies}: StorageClass): NodeSelector | undefined =>
	allowedTopologies && {
		nodeSelectorTerms: allowedTopologies.map(({matchLabelExpressions}) => ({
			matchExpressions: matchLabelExpressions?.map((each) => ({...each, operator: 'In'})),
		})),
	};

/** The classes of the volumes that no claim has. */
function spareClassesOf(volumes: readonly PersistentVolume[], claims: readonly Claim[]): Set<string | undefined> {
	const taken = new Set(claims.map(({spec}) => spec.volumeName));
	return new Set(volumes.filter(({name}) => !taken.has(name)).map(({spec}) => spec.storageClassName));
}

const spareClassesIn = memoizePair(spareClassesOf);

export const noVolumeReason = "node(s) didn't find available persistent volumes to bind";

/** The claim's class, if nothing makes volumes of it and none is spare. */
export function barrenClassOf(state: ClusterState, pod: Pod, claim: Claim) {
	const isKnown =
		state.count('StorageClass') > 0 && !state.gaps.has('StorageClass') && !state.gaps.has('PersistentVolume');
	const name = isKnown && !claim.spec.volumeName ? classNameOf(state, pod, claim) : undefined;
	const found = state.get('StorageClass', name ?? '');
	const hasSpare = () => spareClassesIn(state.all('PersistentVolume'), state.all('PersistentVolumeClaim')).has(name);
	return name && !provisions(found) && !hasSpare() ? {name, isLate: waitsForPod(found)} : undefined;
}
