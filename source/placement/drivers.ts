// Which CSI drivers a pod's volumes go through.
import type {Pod} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {mountsOf} from './claims.ts';
import {lateClassOf} from './storage-classes.ts';

/** The sources from before CSI that a driver now serves, with the provisioner that classes name for them. */
const migrations = [
	['awsElasticBlockStore', 'kubernetes.io/aws-ebs', 'ebs.csi.aws.com'],
	['azureDisk', 'kubernetes.io/azure-disk', 'disk.csi.azure.com'],
	['azureFile', 'kubernetes.io/azure-file', 'file.csi.azure.com'],
	['cinder', 'kubernetes.io/cinder', 'cinder.csi.openstack.org'],
	['gcePersistentDisk', 'kubernetes.io/gce-pd', 'pd.csi.storage.gke.io'],
	['portworxVolume', 'kubernetes.io/portworx-volume', 'pxd.portworx.com'],
	['vsphereVolume', 'kubernetes.io/vsphere-volume', 'csi.vsphere.vmware.com'],
] as const;

const successorOf = (source: Partial<Record<(typeof migrations)[number][0], unknown>>) =>
	migrations.find(([name]) => source[name])?.[2];

export const driverBehind = (provisioner: string | undefined): string | undefined =>
	migrations.find(([, name]) => name === provisioner)?.[2] ?? provisioner;

export type DriverUse = {
	readonly driver: string;
	/** The claim's key, or an inline disk's name. An inline CSI volume has none, and counts towards no limit. */
	readonly volume?: string;
	/** The volume does not name it, so it is a driver only if some node says so. */
	readonly isPresumed?: boolean;
};

/** Those of the volumes that count towards a node's limit, be they yet to be made. */
export function countedUsesOf(state: ClusterState, pod: Pod): DriverUse[] {
	const claimed = mountsOf(state, pod).flatMap(({key, claim, volume}) => {
		const driver = volume
			? (volume.spec.csi?.driver ?? successorOf(volume.spec))
			: claim && driverBehind(lateClassOf(state, pod, claim)?.provisioner);
		return driver ? {driver, volume: key, isPresumed: !volume?.spec.csi} : [];
	});
	const inline = pod.spec.volumes?.flatMap((source) => {
		const volume = source.awsElasticBlockStore?.volumeID ?? source.gcePersistentDisk?.pdName;
		return volume ? {driver: successorOf(source)!, volume, isPresumed: true} : [];
	});
	return [...claimed, ...(inline ?? [])];
}

export const driverUsesOf = (state: ClusterState, pod: Pod): DriverUse[] => [
	...countedUsesOf(state, pod),
	...(pod.spec.csiDrivers ?? []).map((driver) => ({driver})),
];
