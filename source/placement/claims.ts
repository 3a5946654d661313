import {keyOf, type Kind} from '../api/kinds.ts';
import {inTreeDisks} from '../api/kinds/persistent-volume.ts';
import type {ConfigReference} from '../api/objects.ts';
import {claimsOf} from '../api/pods.ts';
import type {Claim, PersistentVolume, Pod} from '../api/records.ts';
import {message, type Message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {barrenClassOf, lateClassOf, noVolumeReason} from './storage-classes.ts';
import {none} from './subject.ts';

/** A claim that a pod names, with as much of it as the state holds. */
type Mount = {
	readonly key: string;
	readonly name: string;
	readonly claim: Claim | undefined;
	readonly volume: PersistentVolume | undefined;
};

export function mountsOf(state: ClusterState, pod: Pod): readonly Mount[] {
	if (!pod.spec.volumes) {
		return none;
	}

	return claimsOf(pod).map((name) => {
		const key = keyOf({namespace: pod.namespace, name});
		const claim = state.get('PersistentVolumeClaim', key);
		const volumeName = claim?.spec.volumeName;
		return {key, name, claim, volume: volumeName ? state.get('PersistentVolume', volumeName) : undefined};
	});
}

/** The ConfigMaps and Secrets without which a pod does not start: its own, and those that its volumes are mounted with. */
export function referencesOf(state: ClusterState, pod: Pod): Array<ConfigReference & {readonly namespace: string}> {
	const own = pod.spec.configReferences?.map((each) => ({...each, namespace: pod.namespace})) ?? none;
	const ofVolumes = mountsOf(state, pod)
		.flatMap(({volume}) => [volume?.spec.csi?.nodeStageSecretRef, volume?.spec.csi?.nodePublishSecretRef])
		.flatMap(({name, namespace} = {}) => (name && namespace ? {kind: 'Secret' as const, name, namespace} : []));
	return [...own, ...ofVolumes];
}

/** File shares, for when their CSIDriver cannot be read. */
const shareDriver = /^(efs|nfs|smb|file|filestore)\.csi\./;

function attaches(state: ClusterState, {spec}: PersistentVolume): boolean {
	if (!spec.csi) {
		return inTreeDisks.some((source) => spec[source]);
	}

	const driver = state.get('CSIDriver', spec.csi.driver);
	return driver ? driver.spec.attachRequired !== false : !shareDriver.test(spec.csi.driver);
}

const isForOneNode = (modes: readonly string[] | undefined) => modes?.every((mode) => !mode.endsWith('Many')) ?? false;

/** Whether a volume has to leave one node before another can have it. */
export const attachesOnce = (state: ClusterState, volume: PersistentVolume | undefined): boolean =>
	volume !== undefined && isForOneNode(volume.spec.accessModes) && attaches(state, volume);

/** Whether the pod's replicas would share a claim that only one node, or one pod, can hold. */
export function isSingleAttach(state: ClusterState, pod: Pod): boolean {
	// A StatefulSet's claims and ephemeral ones are named after their pod.
	const isOwn = (name: string) => name.endsWith(`-${pod.name}`) || name.startsWith(`${pod.name}-`);
	return mountsOf(state, pod).some(
		({name, claim, volume}) =>
			!isOwn(name) &&
			(claim?.spec.accessModes?.includes('ReadWriteOncePod') === true ||
				(volume?.spec.accessModes ? attachesOnce(state, volume) : isForOneNode(claim?.spec.accessModes))),
	);
}

/** Something that keeps a claim from being mounted anywhere. */
type MountProblem = {
	/** The scheduler's words. */
	readonly reason: string;
	readonly text: Message;
	/** Whether to hold the pod back. If not, the pod is placed as if it had no such claim. */
	readonly isBlocking: boolean;
	/** What the state cannot tell about it. */
	readonly unknown?: Message;
};

const unboundReason = 'pod has unbound immediate PersistentVolumeClaims';

/**
A file may simply lack a claim, and a provisioner may be about to bind one. So these hold a pod back only if the real
scheduler has said so, or if the pod was written by hand and has never run.
*/
export function problemOf(state: ClusterState, pod: Pod, {key, name, claim, volume}: Mount): MountProblem | undefined {
	const doubtful = (reason: string, text: Message, unknown: Message, isLikely: boolean): MountProblem =>
		pod.unscheduled?.message.includes(reason)
			? {reason, text, isBlocking: true, unknown: reason === unboundReason ? unknown : undefined}
			: {reason, text, isBlocking: isLikely && !pod.owner && !pod.node, unknown};
	const isListed = (kind: Kind) => !state.gaps.has(kind);

	if (!claim) {
		const isEphemeral = !pod.spec.volumes?.some((each) => each.persistentVolumeClaim?.claimName === name);
		return doubtful(
			isEphemeral
				? `waiting for ephemeral volume controller to create the persistentvolumeclaim "${name}"`
				: `persistentvolumeclaim "${name}" not found`,
			message('claim-absent', key),
			message('claim-unread', key),
			!isEphemeral && isListed('PersistentVolumeClaim'),
		);
	}

	const {volumeName, storageClassName} = claim.spec;
	if (claim.status.phase === 'Lost') {
		const reason = `persistentvolumeclaim "${name}" bound to non-existent persistentvolume "${volumeName}"`;
		return {reason, text: message('claim-without-volume', key, volumeName ?? ''), isBlocking: true};
	}

	if (claim.deletesAt !== undefined) {
		const reason = `persistentvolumeclaim "${name}" is being deleted`;
		return {reason, text: message('claim-terminating', key), isBlocking: true};
	}

	if (lateClassOf(state, pod, claim)) {
		return undefined;
	}

	const barren = barrenClassOf(state, pod, claim);
	if (barren) {
		const text = message('class-barren', key, barren.name);
		return {reason: barren.isLate ? noVolumeReason : unboundReason, text, isBlocking: true};
	}

	if (!volumeName || claim.status.phase === 'Pending') {
		const unknown = message('provisioning-unmodelled', key);
		const isStuck = !storageClassName && claim.status.phase === 'Pending';
		return doubtful(unboundReason, message('claim-unbound', key), unknown, isStuck);
	}

	const unknown = message('volume-unread', volumeName, key);
	return volume
		? undefined
		: doubtful(`persistentvolume "${volumeName}" not found`, message('volume-absent', volumeName), unknown, false);
}
