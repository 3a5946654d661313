// What an update may not change in Jobs, StatefulSets and storage.
import {isDeepStrictEqual} from 'node:util';
import type {PodTemplate} from '../../api/objects.ts';
import {parseResources} from '../../api/quantity.ts';
import type {AnyRecord, Claim, PersistentVolume, RecordOf, WorkloadSpec} from '../../api/records.ts';

/** Names each field that differs. */
function changesIn<Of>(old: Of, given: Of, fixedPartOf: (of: Of) => Record<string, unknown>, path = 'spec.'): string[] {
	const [before, after] = [fixedPartOf(old), fixedPartOf(given)];
	return Object.keys(before)
		.filter((field) => !isDeepStrictEqual(before[field], after[field]))
		.map((field) => `${path}${field}: Invalid value: field is immutable`);
}

/** Where its pods go may be changed while a Job is suspended. */
const withoutPlacement = ({spec}: PodTemplate) => ({
	...spec,
	nodeSelector: 0,
	affinity: 0,
	tolerations: 0,
	schedulingGates: 0,
});

const jobChanges = (old: WorkloadSpec, given: WorkloadSpec) =>
	changesIn(old, given, (spec) => ({
		template: old.suspend ? withoutPlacement(spec.template) : spec.template,
		completions: given.completionMode === 'Indexed' && given.completions === given.parallelism ? 0 : spec.completions,
		completionMode: spec.completionMode ?? 'NonIndexed',
		backoffLimitPerIndex: spec.backoffLimitPerIndex,
		podFailurePolicy: spec.podFailurePolicy?.rules?.map(({onPodConditions, ...rule}) => [
			rule,
			onPodConditions?.map(({type, status = 'True'}) => [type, status]),
		]),
	}));

// An older snapshot holds no service name, and only the names of claim templates.
const statefulSetChanges = (old: WorkloadSpec, given: WorkloadSpec) =>
	changesIn(old, given, ({serviceName, podManagementPolicy = 'OrderedReady', volumeClaimTemplates}) => ({
		serviceName: old.serviceName && serviceName,
		podManagementPolicy,
		volumeClaimTemplates: volumeClaimTemplates?.map(({metadata, spec}) =>
			old.volumeClaimTemplates?.[0]?.spec ? [metadata, {volumeMode: 'Filesystem', ...spec}] : metadata.name,
		),
	}));

export const sizeOf = ({spec}: Claim): number | undefined => parseResources(spec.resources?.requests).storage;

function claimChanges(old: Claim, given: Claim): string[] {
	const [before, after] = [sizeOf(old), sizeOf(given)];
	const isShrunk = before !== undefined && after !== undefined && after < before;
	return [
		...changesIn(old, given, (claim) => ({
			accessModes: claim.spec.accessModes,
			volumeMode: old.spec.resources && (claim.spec.volumeMode ?? 'Filesystem'),
			// These may be set once.
			storageClassName: old.spec.storageClassName === undefined || claim.spec.storageClassName,
			volumeName: old.spec.volumeName && claim.spec.volumeName,
			resources: old.status.phase === 'Bound' || before === undefined || sizeOf(claim),
		})),
		...(isShrunk ? ['spec.resources.requests.storage: Forbidden: field can not be less than previous value'] : []),
	];
}

function classChanges(old: RecordOf<'StorageClass'>, given: RecordOf<'StorageClass'>): string[] {
	// An older snapshot holds neither.
	const isKnown = (old.reclaimPolicy ?? old.parameters) !== undefined;
	const fixedPartOf = (each: typeof old) => ({
		provisioner: each.provisioner,
		volumeBindingMode: each.volumeBindingMode ?? 'Immediate',
		...(isKnown && {reclaimPolicy: each.reclaimPolicy ?? 'Delete', parameters: {...each.parameters}}),
	});
	return changesIn(old, given, fixedPartOf, '');
}

/** Its nodes may be set once. */
const volumeChanges = ({spec: old}: PersistentVolume, {spec: given}: PersistentVolume) =>
	changesIn(old, given, ({nodeAffinity, csi}) => ({nodeAffinity: old.nodeAffinity && nodeAffinity, csi: csi?.driver}));

export function forbiddenChanges(old: AnyRecord, given: AnyRecord): string[] {
	if (old.kind === 'Job' && given.kind === 'Job') {
		return jobChanges(old.spec, given.spec);
	}

	if (old.kind === 'StatefulSet' && given.kind === 'StatefulSet') {
		return statefulSetChanges(old.spec, given.spec);
	}

	if (old.kind === 'StorageClass' && given.kind === 'StorageClass') {
		return classChanges(old, given);
	}

	if (old.kind === 'PersistentVolume' && given.kind === 'PersistentVolume') {
		return volumeChanges(old, given);
	}

	return old.kind === 'PersistentVolumeClaim' && given.kind === 'PersistentVolumeClaim' ? claimChanges(old, given) : [];
}
