import type {ApiMetadata} from '../objects.ts';

export const enforceLabel = 'pod-security.kubernetes.io/enforce';

/** The latest that a namespace can have been given its Pod Security level. */
export const enforcedSinceAnnotation = 'kubedrill.dev/enforced-since';

/** Keeps that time from the managed fields, where the source has them. */
export function withEnforcedSince(metadata: ApiMetadata): ApiMetadata {
	const {managedFields, annotations} = metadata;
	const entries: typeof managedFields = Array.isArray(managedFields) ? managedFields : [];
	const times = entries
		.filter((entry) => JSON.stringify(entry).includes(`"f:${enforceLabel}`))
		.map(({time}) => Date.parse(String(time)));
	const latest = Math.max(...times);
	return Number.isFinite(latest)
		? {...metadata, annotations: {...annotations, [enforcedSinceAnnotation]: new Date(latest).toISOString()}}
		: metadata;
}
