// Kubectl's three-way merge, of a manifest into what a record holds of the object.
import {attempt, omit, pick} from 'es-toolkit';
import {derived} from '../api/fields/pod-spec.ts';
import {kinds, knownKind} from '../api/kinds.ts';
import type {ApiObject, PodTemplate} from '../api/objects.ts';
import {appliedFieldsAnnotation, mergeKeys, statedFieldsOf} from '../api/read/applied.ts';
import {toApiObject} from '../api/read/index.ts';
import {isFields, type Fields} from '../base/fields.ts';
import {isMessage} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {isWorkload} from '../state/workloads.ts';

const itemsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter((item) => isFields(item)) : []);

/** The manifest's items take the places of those that it has or had, and what others added stays where it is. */
function mergeList(name: string, live: Fields[], stated: Fields[], applied: Fields[]): Fields[] {
	const [key, isWhole] = [mergeKeys.get(name)!, name === 'volumes'];
	const match = (items: Fields[], item: Fields) => items.find((other) => other[key] === item[key]);
	const own = stated.map((item) => (isWhole ? item : mergeMap(match(live, item) ?? {}, item, match(applied, item))));
	const placed = live.flatMap((item): Fields[] => {
		if (match(stated, item)) {
			return own.splice(0, 1);
		}

		return match(applied, item) ? [] : [item];
	});
	return [...placed, ...own];
}

function mergeValue(name: string, live: unknown, stated: unknown, applied: unknown): unknown {
	// A label may be named like a list, as `env` often is.
	if (mergeKeys.has(name) && Array.isArray(stated ?? applied)) {
		// Records leave out most volumes, so a manifest may well have that list without showing it.
		return stated === undefined && name !== 'volumes'
			? undefined
			: mergeList(name, itemsIn(live), itemsIn(stated), itemsIn(applied));
	}

	// This one is worked out from the whole spec, so its absence says something too.
	if (stated === undefined) {
		return applied === undefined && name !== 'securityViolations' ? live : undefined;
	}

	if (!isFields(live) || !isFields(stated)) {
		return stated;
	}

	// A strategy of another type drops the old one's settings.
	return name === 'strategy' && (stated.type ?? live.type) !== live.type
		? stated
		: mergeMap(live, stated, isFields(applied) ? applied : {});
}

export function mergeMap(live: Fields, stated: Fields, applied: Fields = {}): Fields {
	const own = (fields: Fields, name: string) => (Object.hasOwn(fields, name) ? fields[name] : undefined);
	const entries = Object.keys({...live, ...stated}).map(
		(name) => [name, mergeValue(name, own(live, name), own(stated, name), own(applied, name))] as const,
	);
	return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const figures = Object.keys(derived).filter((name) => name !== 'serviceAccountName');
const digestOf = ({metadata}: PodTemplate) => metadata.annotations['kubedrill.dev/pruned-digest'];

/** If what they come from is unchanged, so are the derived figures, though an older snapshot has none. */
function keepingFigures(merged: PodTemplate, live: PodTemplate) {
	const [own, known]: [Fields, Fields] = [merged.spec, live.spec];
	const isSame = digestOf(merged) === digestOf(live);
	return isSame ? {...merged, spec: {...omit(own, figures), ...pick(known, figures)}} : merged;
}

/** Such an object was itself given as a manifest, and no one has added to it. */
const simulatedUid = /-4000-8[\da-f]{3}-0{4}\d{8}$/;

/**
The object that `kubectl apply` would leave: what the manifest states, and whatever else the object has that the last
manifest to be applied did not set.
*/
export function asApplied(state: ClusterState, manifest: ApiObject): ApiObject {
	const kind = knownKind(manifest);
	const {name = '', namespace} = manifest.metadata;
	const record = kind && state.find({kind, name, namespace: kinds[kind].isNamespaced ? namespace : ''});
	// Such a file does not say what was last applied, so a field that the manifest has dropped must not be kept.
	const isForgetful = [...state.gaps.values()].some((gap) => isMessage(gap) && gap.code === 'first-release-file');
	if (!record || simulatedUid.test(record.uid) || isForgetful) {
		return manifest;
	}

	const [, outline] = attempt((): unknown => JSON.parse(record.annotations[appliedFieldsAnnotation] ?? '{}'));
	const {apiVersion, metadata} = manifest;
	const stated = {
		...statedFieldsOf(record.kind, manifest),
		apiVersion,
		metadata: {labels: {}, annotations: {}, ...metadata},
	};
	const live = toApiObject({...record, resourceVersion: ''});
	const merged = mergeMap(live, stated, isFields(outline) ? outline : {}) as ApiObject & {spec: Fields};
	const {selector} = (manifest.spec ?? {}) as Fields;
	if (kind === 'PodDisruptionBudget' && selector) {
		return {...merged, spec: {...merged.spec, selector}};
	}

	if (isWorkload(record) && merged.spec.template) {
		merged.spec = {...merged.spec, template: keepingFigures(merged.spec.template as PodTemplate, record.spec.template)};
	}

	// A count that is taken out of a manifest goes back to the default.
	return isFields(live.spec) && 'replicas' in live.spec ? {...merged, spec: {replicas: 1, ...merged.spec}} : merged;
}

/** To kubectl, an empty namespace is none. */
export function inNamespace(object: ApiObject, namespace: string): ApiObject {
	const kind = knownKind(object);
	const isMissing = kind && kinds[kind].isNamespaced && !object.metadata.namespace;
	return isMissing ? {...object, metadata: {...object.metadata, namespace}} : object;
}
