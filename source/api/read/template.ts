import {createHash} from 'node:crypto';
import {stringify} from 'safe-stable-stringify';
import type {ApiMetadata, PodTemplate} from '../objects.ts';
import type {Fields} from '../../base/fields.ts';
import {intern} from '../../base/intern.ts';
import {readAnnotations} from './annotations.ts';
import {readTemplateSpec} from './pod-spec.ts';
import {sortedLabels} from './shapes.ts';

const digestAnnotation = 'kubedrill.dev/pruned-digest';

// What the API server fills in. Leaving it out gives a manifest and the stored object one digest.
const defaults = new Map<string, unknown>([
	['terminationMessagePath', '/dev/termination-log'],
	['terminationMessagePolicy', 'File'],
	['dnsPolicy', 'ClusterFirst'],
	['protocol', 'TCP'],
	['scheme', 'HTTP'],
	['defaultMode', 420],
	['timeoutSeconds', 1],
	['periodSeconds', 10],
	['successThreshold', 1],
	['failureThreshold', 3],
	['apiVersion', 'v1'],
]);

function defaultOf(field: string, parent: Fields): unknown {
	if (field === 'imagePullPolicy') {
		return /@|:(?!latest$)[^/]+$/.test(String(parent.image)) ? 'IfNotPresent' : 'Always';
	}

	return field === 'serviceAccount' ? parent.serviceAccountName : defaults.get(field);
}

/** What `whole` has that `kept` dropped, or undefined if that is nothing but defaults. */
function droppedFrom(whole: unknown, kept: unknown, name = ''): unknown {
	if (typeof whole !== 'object' || whole === null) {
		return kept === undefined ? (whole ?? undefined) : undefined;
	}

	let dropped: Record<string, unknown> | undefined;
	for (const field of Object.keys(whole)) {
		const value = (whole as Fields)[field];
		const keptValue = (kept as Fields | undefined)?.[field];
		// The server leaves out an empty text, unless it is an item, an annotation, or a claim's wish for no class.
		const isUnset = value === '' && !Array.isArray(whole) && name !== 'annotations' && field !== 'storageClassName';
		const isDefault = isUnset || value === defaultOf(field, whole as Fields);
		const rest = isDefault ? undefined : droppedFrom(value, keptValue, field);
		if (rest !== undefined) {
			dropped ??= {};
			dropped[field] = rest;
		}
	}

	return dropped;
}

export function readTemplate(template: {metadata?: ApiMetadata; spec?: unknown}): PodTemplate {
	const labels = intern(sortedLabels(template.metadata?.labels ?? {}));
	const annotations = readAnnotations(template.metadata?.annotations);
	const spec = readTemplateSpec(template.spec);
	const dropped = stringify(droppedFrom(template, {metadata: {labels, annotations}, spec}));
	// A template that was pruned before drops nothing, and keeps the digest it came with.
	const digest = dropped && {[digestAnnotation]: createHash('sha256').update(dropped).digest('hex').slice(0, 12)};
	return intern({metadata: {labels, annotations: intern(sortedLabels({...annotations, ...digest}))}, spec});
}
