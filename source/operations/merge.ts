// Kubectl's three-way merge, of a manifest into an object or into what a record holds of it.
import {attempt, mapValues, omit, omitBy, pick} from 'es-toolkit';
import {derived} from '../api/fields/pod-spec.ts';
import {groupOfCustom, kinds, knownKind} from '../api/kinds.ts';
import {asWritten, mergedFrom, type ApiObject, type PodTemplate} from '../api/objects.ts';
import {appliedFieldsAnnotation, lastAppliedAnnotation, mergeKeys, statedFieldsOf} from '../api/read/applied.ts';
import {toApiObject} from '../api/read/index.ts';
import {unappliedOf} from '../api/read/unapplied.ts';
import type {AnyRecord} from '../api/records.ts';
import {fieldsIn, isFields, type Fields} from '../base/fields.ts';
import {isMessage} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import {isWorkload} from '../state/workloads.ts';
import {editablePartOf} from './differences.ts';

/** By a list's name, the field that tells its items apart: `''` if they are plain values. Others are replaced whole. */
type Keys = ReadonlyMap<string, string>;

type Versions = {readonly stated?: Fields; readonly applied?: string};

const listIn = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);
const own = (fields: Fields, name: string) => (Object.hasOwn(fields, name) ? fields[name] : undefined);

/** Two ports, or two spread constraints, may share their key. */
function match(items: readonly unknown[], item: unknown, key: string): unknown {
	const idOf = (each: unknown) => (key ? fieldsIn(each)[key] : each);
	const variantOf = (each: unknown) => fieldsIn(each).whenUnsatisfiable ?? fieldsIn(each).protocol ?? 'TCP';
	const namesakes = items.filter((other) => idOf(other) === idOf(item));
	return namesakes.find((other) => variantOf(other) === variantOf(item)) ?? namesakes[0];
}

class Merger {
	constructor(readonly keys: Keys) {}

	map(live: Fields, stated: Fields, applied: Fields): Fields {
		const entries = Object.keys({...live, ...stated}).map(
			(name) => [name, this.#value(name, own(live, name), own(stated, name), own(applied, name))] as const,
		);
		return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
	}

	/** A field that the manifest sets to null goes, whoever set it. */
	withoutNulled(live: unknown, written: unknown, isGone: (value: unknown) => boolean, name = ''): unknown {
		const key = this.keys.get(name);
		if (key && Array.isArray(live)) {
			return live.map((item) => this.withoutNulled(item, match(listIn(written), item, key), isGone));
		}

		if (!isFields(live) || !isFields(written)) {
			return live;
		}

		const kept = omitBy(live, (value, field) => own(written, field) === null && isGone(value)) as Fields;
		return mapValues(kept, (value, field) => this.withoutNulled(value, own(written, field), isGone, field));
	}

	/** The manifest's items come in its order. What others added stays ahead of those that it was ahead of. */
	#list(name: string, live: unknown[], stated: unknown[], applied: unknown[]): unknown[] {
		const key = this.keys.get(name)!;
		const others = live.filter((item) => match([...stated, ...applied], item, key) === undefined);
		// The server also gives new maps the places of those that go, at the end of the list.
		const staying = live.filter((item) => others.includes(item) || match(stated, item, key) !== undefined);
		const added = key ? stated.filter((item) => match(live, item, key) === undefined) : [];
		const order = [...staying, ...added].slice(0, live.length);
		const merged = stated.flatMap((item) => {
			const known = match(live, item, key);
			const ahead = others.splice(
				0,
				others.filter((other) => order.indexOf(other) < order.indexOf(known ?? item)).length,
			);
			const isWhole = name === 'volumes' || !isFields(item);
			return [...ahead, isWhole ? item : this.map(fieldsIn(known), item, fieldsIn(match(applied, item, key)))];
		});
		return [...merged, ...others];
	}

	#value(name: string, live: unknown, stated: unknown, applied: unknown): unknown {
		// A label may be named like a list, as `env` often is.
		if (this.keys.has(name) && Array.isArray(stated ?? applied)) {
			// Records leave out most volumes, so a manifest may well have that list without showing it.
			return stated === undefined && name !== 'volumes'
				? undefined
				: this.#list(name, listIn(live), listIn(stated), listIn(applied));
		}

		// This one is worked out from the whole spec, so its absence says something too.
		if (stated === undefined) {
			return applied === undefined && name !== 'securityViolations' ? live : undefined;
		}

		if (!isFields(live) || !isFields(stated)) {
			return stated ?? undefined;
		}

		// A strategy of another type drops the old one's settings.
		const type = stated.type ?? (stated.rollingUpdate ? 'RollingUpdate' : live.type);
		return name === 'strategy' && type !== (live.type ?? 'RollingUpdate')
			? stated
			: this.map(live, stated, fieldsIn(applied));
	}
}

/** `stated` is the manifest in the form that `live` has, and `applied` the JSON of the last one. */
function merge(keys: Keys, live: ApiObject, manifest: ApiObject, {stated = manifest, applied = '{}'}: Versions) {
	const merger = new Merger(keys);
	const written = fieldsIn(manifest[asWritten]);
	// Kubectl's own annotation takes the place of a null there.
	const metadata = {...fieldsIn(written.metadata), annotations: fieldsIn(fieldsIn(written.metadata).annotations)};
	const left = merger.withoutNulled(live, {...written, metadata}, () => true) as Fields;
	// A label that is null was read as an empty one.
	const meant = merger.withoutNulled(stated, written, (value) => value === '') as Fields;
	const [, last] = attempt((): unknown => JSON.parse(applied));
	const merged = merger.map(left, meant, fieldsIn(last)) as ApiObject & {spec: Fields};
	const {selector} = fieldsIn(manifest.spec);
	return manifest.kind === 'PodDisruptionBudget' && selector ? {...merged, spec: {...merged.spec, selector}} : merged;
}

/** Of a whole object. A custom resource has no list that merges. */
function keysOf(object: ApiObject): Keys {
	const kind = knownKind(object);
	const keys = new Map([
		...mergeKeys,
		['ports', kind === 'Service' ? 'port' : 'containerPort'],
		['finalizers', ''],
		['ownerReferences', 'uid'],
		['volumeDevices', 'devicePath'],
		['matchConditions', 'name'],
		['secrets', 'name'],
	]);
	if (kind === 'ServiceAccount') {
		keys.delete('imagePullSecrets');
	}

	return kind && !groupOfCustom(kind) ? keys : new Map();
}

/** What `kubectl apply` would make of an object as the server gives it. */
export const mergedInto = (stored: ApiObject, manifest: ApiObject): ApiObject =>
	merge(keysOf(stored), editablePartOf(stored), manifest, {
		applied: stored.metadata.annotations?.[lastAppliedAnnotation],
	});

const figures = Object.keys(derived).filter((name) => name !== 'serviceAccountName');
const digestOf = ({metadata}: PodTemplate) => metadata.annotations['kubedrill.dev/pruned-digest'];

/** If what they come from is unchanged, so are the derived figures, though an older snapshot has none. */
function keepingFigures(merged: PodTemplate, live: PodTemplate) {
	const [own, known]: [Fields, Fields] = [merged.spec, live.spec];
	const isSame = digestOf(merged) === digestOf(live);
	return isSame ? {...merged, spec: {...omit(own, figures), ...pick(known, figures)}} : merged;
}

/** Such an object was itself given as a manifest, and no one has added to it. */
export const isSimulated = ({uid}: AnyRecord): boolean => /-4000-8[\da-f]{3}-0{4}\d{8}$/.test(uid);

/** All of a manifest, merged into all that is known of the object. Unlike `asApplied`, it is not fit to be stored. */
export function wholeApplied(record: AnyRecord, manifest: ApiObject): ApiObject {
	if (isSimulated(record)) {
		return manifest;
	}

	const unapplied = isWorkload(record) ? {spec: {template: {spec: unappliedOf(record)}}} : {};
	const live = new Merger(mergeKeys).map(toApiObject(record), unapplied, {}) as ApiObject;
	return merge(mergeKeys, live, manifest, {applied: record.annotations[appliedFieldsAnnotation]});
}

function slimApplied(state: ClusterState, manifest: ApiObject): ApiObject {
	const kind = knownKind(manifest);
	const {name = '', namespace} = manifest.metadata;
	const record = kind && state.find({kind, name, namespace: kinds[kind].isNamespaced ? namespace : ''});
	// Such a file does not say what was last applied, so a field that the manifest has dropped must not be kept.
	const isForgetful = [...state.gaps.values()].some((gap) => isMessage(gap) && gap.code === 'first-release-file');
	if (!record || isSimulated(record) || isForgetful) {
		return manifest;
	}

	const {apiVersion, metadata} = manifest;
	const stated = {
		...statedFieldsOf(record.kind, manifest),
		apiVersion,
		metadata: {labels: {}, annotations: {}, ...metadata},
	};
	const live = toApiObject({...record, resourceVersion: ''});
	const merged = merge(mergeKeys, live, manifest, {stated, applied: record.annotations[appliedFieldsAnnotation]});
	if (isWorkload(record) && merged.spec.template) {
		merged.spec = {...merged.spec, template: keepingFigures(merged.spec.template as PodTemplate, record.spec.template)};
	}

	// A count that is taken out of a manifest goes back to the default.
	return isFields(live.spec) && 'replicas' in live.spec ? {...merged, spec: {replicas: 1, ...merged.spec}} : merged;
}

/**
The object that `kubectl apply` would leave: what the manifest states, and whatever else the object has that the last
manifest to be applied did not set.
*/
export const asApplied = (state: ClusterState, manifest: ApiObject): ApiObject => ({
	...slimApplied(state, manifest),
	[mergedFrom]: manifest,
});

/** To kubectl, an empty namespace is none. */
export function inNamespace(object: ApiObject, namespace: string): ApiObject {
	const kind = knownKind(object);
	const isMissing = kind && kinds[kind].isNamespaced && !object.metadata.namespace;
	return isMissing ? {...object, metadata: {...object.metadata, namespace}} : object;
}
