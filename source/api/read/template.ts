import {createHash} from 'node:crypto';
import {omit} from 'es-toolkit';
import {stringify} from 'safe-stable-stringify';
import type {ApiMetadata, Derived, PodTemplate} from '../objects.ts';
import {derived} from '../fields/pod-spec.ts';
import type {Fields} from '../../base/fields.ts';
import {intern} from '../../base/intern.ts';
import {readAnnotations} from './annotations.ts';
import {readTemplateSpec} from './pod-spec.ts';
import {sortedLabels} from './shapes.ts';

const digestAnnotation = 'kubedrill.dev/pruned-digest';

/** The first snapshots' digests cover these, so every digest has to. */
const onceDropped = ['serviceAccountName', 'hostUsers'] as const;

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
	const spec = readTemplateSpec(template.spec, template.metadata?.annotations);
	const kept = digestAnnotation in annotations ? spec : omit(spec, onceDropped);
	const dropped = stringify(droppedFrom(template, {metadata: {labels, annotations}, spec: kept}));
	// A template that was pruned before drops nothing, and keeps the digest it came with.
	const digest = dropped && {[digestAnnotation]: createHash('sha256').update(dropped).digest('hex').slice(0, 12)};
	return intern({metadata: {labels, annotations: intern(sortedLabels({...annotations, ...digest}))}, spec});
}

const digested = [...onceDropped, ...(Object.keys(derived) as Array<keyof Derived>)];

/** An older snapshot lacks the figures that are derived today, but its digest covers what they come from. */
export const isSameTemplate = (a: PodTemplate, b: PodTemplate): boolean =>
	a === b || stringify([a.metadata, omit(a.spec, digested)]) === stringify([b.metadata, omit(b.spec, digested)]);
