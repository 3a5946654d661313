import {kinds, knownKind} from './kinds.ts';
import type {ApiObject} from './objects.ts';

/** The minor release that stopped serving each version, or each kind of one that outlived it. */
const removals = new Map(
	(
		[
			[16, 'apps/v1beta1 apps/v1beta2'],
			[21, 'batch/v2alpha1'],
			[
				22,
				`extensions/v1beta1 networking.k8s.io/v1beta1/Ingress networking.k8s.io/v1beta1/IngressClass
			rbac.authorization.k8s.io/v1beta1 apiextensions.k8s.io/v1beta1 apiregistration.k8s.io/v1beta1
			admissionregistration.k8s.io/v1beta1/MutatingWebhookConfiguration
			admissionregistration.k8s.io/v1beta1/ValidatingWebhookConfiguration certificates.k8s.io/v1beta1/CertificateSigningRequest
			coordination.k8s.io/v1beta1/Lease scheduling.k8s.io/v1beta1/PriorityClass storage.k8s.io/v1beta1/CSIDriver
			storage.k8s.io/v1beta1/CSINode storage.k8s.io/v1beta1/StorageClass storage.k8s.io/v1beta1/VolumeAttachment`,
			],
			[
				25,
				`batch/v1beta1 policy/v1beta1 discovery.k8s.io/v1beta1 events.k8s.io/v1beta1 node.k8s.io/v1beta1
			autoscaling/v2beta1`,
			],
			[26, 'autoscaling/v2beta2 flowcontrol.apiserver.k8s.io/v1beta1'],
			[27, 'storage.k8s.io/v1beta1/CSIStorageCapacity'],
			[29, 'flowcontrol.apiserver.k8s.io/v1beta2'],
			[32, 'flowcontrol.apiserver.k8s.io/v1beta3'],
		] as const
	).flatMap(([minor, versions]) => versions.split(/\s+/).map((version) => [version, minor] as const)),
);

/** The API versions that go in the minor releases after `from`, up to `to`. */
export const removedBetween = (from: number, to: number): string[] =>
	[...removals].filter(([, minor]) => minor > from && minor <= to).map(([version]) => version);

/** Whether a release such as `v1.31.2` has an object's API version. One that is not known is taken to be recent. */
export function isServed({apiVersion, kind}: ApiObject, release: string): boolean {
	const removal = removals.get(`${apiVersion}/${kind}`) ?? removals.get(apiVersion);
	if (removal !== undefined) {
		return Number(/^v?1\.(\d+)/.exec(release)?.[1] ?? Infinity) < removal;
	}

	// These groups have had no other versions. An operator serves whichever it likes.
	const known = knownKind({apiVersion, kind});
	return !known || !/^(?:(?:apps|batch|policy)\/)?[^/]+$/.test(apiVersion) || apiVersion === kinds[known].apiVersion;
}
