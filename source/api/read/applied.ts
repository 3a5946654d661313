// What `kubectl apply` needs to know of the manifest that was last applied: which fields it set, and none of their values.
import {attempt, mapValues, omitBy} from 'es-toolkit';
import {isFields, type Fields} from '../../base/fields.ts';
import {kinds, type Kind} from '../kinds.ts';
import type {ApiObject} from '../objects.ts';
import {readAnnotations} from './annotations.ts';
import {prune} from './prune.ts';

export const lastAppliedAnnotation = 'kubectl.kubernetes.io/last-applied-configuration';

/** Stands for that one in records and snapshots. */
export const appliedFieldsAnnotation = 'kubedrill.dev/applied-fields';

/** The lists that merge item by item, with the field that tells their items apart. Others are replaced whole. */
export const mergeKeys = new Map([
	...['containers', 'initContainers', 'volumes', 'schedulingGates', 'resourceClaims', 'webhooks'].map(
		(list) => [list, 'name'] as const,
	),
	['topologySpreadConstraints', 'topologyKey'],
	// Only a whole object has these.
	['env', 'name'],
	['imagePullSecrets', 'name'],
	['volumeMounts', 'mountPath'],
	['hostAliases', 'ip'],
]);

const filledIn = new Set(['schedulerName', 'restartPolicy', 'terminationGracePeriodSeconds']);

type Templated = {readonly template?: {readonly spec?: Fields}};

/** The fields of a manifest that are read, in the form that records have, less the defaults that reading fills in. */
export function statedFieldsOf(kind: Kind, manifest: ApiObject): Fields {
	const fields = prune<{spec?: Templated}>({...manifest, status: undefined}, kinds[kind].shape);
	const {template} = fields.spec ?? {};
	if (!template) {
		return fields;
	}

	const written = (manifest.spec as Templated).template?.spec;
	const spec = omitBy(template.spec ?? {}, (_, name) => filledIn.has(name) && written?.[name] === undefined);
	return {...fields, spec: {...fields.spec, template: {...template, spec}}};
}

function outlineOf(value: unknown, name: string): unknown {
	const key = mergeKeys.get(name);
	if (key && Array.isArray(value)) {
		return (value as Fields[]).map((item) => ({...(outlineOf(item, '') as Fields), [key]: item[key]}));
	}

	return isFields(value) ? mapValues(value, (member, field) => outlineOf(member, field)) : 0;
}

/** As JSON. Like any annotation, the one that is given may hold anything. */
export function readAppliedFields(kind: Kind, lastApplied: string): string | undefined {
	const [, outline] = attempt(() => {
		const manifest = JSON.parse(lastApplied) as ApiObject;
		const {labels, annotations} = manifest.metadata;
		const metadata = {labels: labels ?? {}, annotations: readAnnotations(annotations)};
		return JSON.stringify(outlineOf({...statedFieldsOf(kind, manifest), metadata}, ''));
	});
	return outline ?? undefined;
}
