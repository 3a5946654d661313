import type {ApiMetadata, Labels, Owner} from '../objects.ts';
import {keyOf, kinds, type Kind} from '../kinds.ts';
import {intern, inOrder} from '../../base/intern.ts';
import type {Meta} from '../records.ts';
import {noLabels, readAnnotations} from './annotations.ts';
import {appliedFieldsAnnotation, lastAppliedAnnotation, readAppliedFields} from './applied.ts';
import {ifSet} from './prune.ts';

const internLabels = inOrder(intern<Labels>);
const internOwner = inOrder(intern<Owner>);

export const readTime = (text: string | undefined): number | undefined => (text ? Date.parse(text) : undefined);

export const writeTime = (time: number | undefined): string | undefined =>
	time === undefined ? undefined : new Date(time).toISOString();

function readOwner(metadata: ApiMetadata): Owner | undefined {
	const owner = metadata.ownerReferences?.find((reference) => reference.controller);
	return owner && internOwner({apiVersion: owner.apiVersion, kind: owner.kind, name: owner.name, uid: owner.uid});
}

export const failureCountAnnotation = 'batch.kubernetes.io/job-index-failure-count';

/** With the one that a Job gives its pods, or what stands for the manifest that was last applied. */
function annotationsOf(kind: Kind, given: Labels | undefined): Labels {
	const kept = readAnnotations(given);
	const isPod = kind === 'Pod';
	const text = given?.[isPod ? failureCountAnnotation : lastAppliedAnnotation];
	const value = text && !isPod ? readAppliedFields(kind, text) : text;
	return value ? intern({...kept, [isPod ? failureCountAnnotation : appliedFieldsAnnotation]: value}) : kept;
}

export function readMeta<Of extends Kind>(kind: Of, metadata: ApiMetadata): Meta<Of> {
	const namespace = kinds[kind].isNamespaced ? (ifSet(metadata.namespace) ?? 'default') : '';
	const name = metadata.name ?? '';
	return {
		kind,
		key: keyOf({namespace, name}),
		namespace,
		name,
		uid: metadata.uid ?? '',
		resourceVersion: metadata.resourceVersion ?? '',
		generation: metadata.generation,
		createdAt: readTime(metadata.creationTimestamp),
		deletesAt: readTime(metadata.deletionTimestamp),
		finalizers: metadata.finalizers,
		labels: metadata.labels ? internLabels(metadata.labels) : noLabels,
		annotations: annotationsOf(kind, metadata.annotations),
		owner: readOwner(metadata),
	};
}

export const writeMeta = (record: Meta): ApiMetadata => ({
	name: record.name,
	namespace: record.namespace || undefined,
	uid: record.uid || undefined,
	resourceVersion: record.resourceVersion || undefined,
	generation: record.generation,
	creationTimestamp: writeTime(record.createdAt),
	deletionTimestamp: writeTime(record.deletesAt),
	finalizers: record.finalizers,
	labels: record.labels === noLabels ? undefined : record.labels,
	annotations: record.annotations === noLabels ? undefined : record.annotations,
	ownerReferences: record.owner && [{...record.owner, controller: true}],
});
