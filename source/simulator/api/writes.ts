import {isDeepStrictEqual} from 'node:util';
import mergePatch from 'json-merge-patch';
import {kinds, knownKind, type Reference} from '../../api/kinds.ts';
import type {ApiObject} from '../../api/objects.ts';
import {isFinished} from '../../api/pods.ts';
import {readAs, toApiObject} from '../../api/read/index.ts';
import {isSameTemplate} from '../../api/read/template.ts';
import {isWorkload} from '../../state/workloads.ts';
import type {AnyRecord} from '../../api/records.ts';
import {message} from '../../base/message.ts';
import type {WriteOptions} from '../../cluster/cluster.ts';
import {withDefaults} from '../admission/defaults.ts';
import {admitPod} from '../admission/pod.ts';
import {validate, validateUpdate} from '../admission/validation.ts';
import type {World} from '../world.ts';
import {changesOnlyJournal, isUndoing} from './journal.ts';
import {holdersOf} from './removal.ts';
import {alreadyExists, checkAvailable, checkNamespace, checkUid, conflict, existing, invalid} from './statuses.ts';

/** What a new object would be stored as. Undefined for a kind that has no bearing on placement. */
export function admit(world: World, object: ApiObject): AnyRecord | undefined {
	const kind = knownKind(object);
	const {generateName, namespace = 'default'} = object.metadata;
	const name = object.metadata.name ?? (generateName ? generateName + world.random.suffix(5) : '');
	if (!kind) {
		checkNamespace(world, {kind: 'Service', namespace: object.metadata.namespace, name});
		return undefined;
	}

	if (kinds[kind].isNamespaced) {
		checkNamespace(world, {kind, namespace, name});
	}

	const read = readAs(kind, {...object, metadata: {...object.metadata, name, uid: world.newUid()}});
	const generation = kind === 'Node' || kind === 'Namespace' ? undefined : 1;
	const record = withDefaults({...read, createdAt: world.now, generation}, object);
	validate(record);
	return record.kind === 'Pod' ? {...record, spec: admitPod(world, record)} : record;
}

export function createObject(world: World, object: ApiObject, {isDryRun}: WriteOptions): void {
	checkAvailable(world);
	// Only a node registers with a status of its own.
	const record = admit(world, object.kind === 'Node' ? object : {...object, status: undefined});
	if (record && world.state.get(record.kind, record.key)) {
		throw alreadyExists(record);
	}

	if (record && record.kind !== 'Pod') {
		world.admit({operation: 'CREATE', record});
	}

	if (record && !isDryRun) {
		world.put(record);
	}
}

/** What a client may change is taken from `given`; the status and the server's own fields stay. */
function updated(old: AnyRecord, given: AnyRecord): AnyRecord {
	const {labels, annotations, finalizers, owner} = given;
	const kept = {...old, labels, annotations, finalizers, owner};
	if (kept.kind === 'Node' && given.kind === 'Node') {
		return {...kept, isCordoned: given.isCordoned, taints: given.taints};
	}

	if (kept.kind === 'PriorityClass' && given.kind === 'PriorityClass') {
		return {...kept, ...(given.globalDefault !== kept.globalDefault && {globalDefault: given.globalDefault})};
	}

	if ('webhooks' in given) {
		const rewired: unknown = {...kept, webhooks: given.webhooks};
		return rewired as AnyRecord;
	}

	if (!('spec' in kept && 'spec' in given) || isDeepStrictEqual(kept.spec, given.spec)) {
		return kept;
	}

	const changed: unknown = {...kept, spec: given.spec, generation: (old.generation ?? 0) + 1};
	return changed as AnyRecord;
}

function keepingTemplate(old: AnyRecord, given: AnyRecord): AnyRecord {
	const isSame = isWorkload(old) && isWorkload(given) && isSameTemplate(old.spec.template, given.spec.template);
	const kept: unknown = isSame ? {...given, spec: {...given.spec, template: old.spec.template}} : given;
	return kept as AnyRecord;
}

function update(world: World, old: AnyRecord, object: ApiObject, {isDryRun}: WriteOptions): void {
	const {resourceVersion, uid, name} = object.metadata;
	if (resourceVersion && resourceVersion !== old.resourceVersion) {
		throw conflict(old, 'the object has been modified; please apply your changes to the latest version and try again');
	}

	checkUid(old, uid);
	if (name !== old.name) {
		throw invalid(old, 'metadata.name: field is immutable');
	}

	const read = readAs(old.kind, {...object, metadata: {...object.metadata, uid: old.uid}});
	const given = old.kind === 'Node' || old.kind === 'Pod' ? read : keepingTemplate(old, withDefaults(read, object));
	validate(given);
	validateUpdate(old, given);
	// A live cluster tells only that one exists, so the manifest's word counts too.
	if ([old, given].some((each) => 'immutable' in each && each.immutable)) {
		world.doubt({text: message('contents-may-be-fixed', old.kind, old.key)});
	}

	const record = updated(old, given);
	if (!changesOnlyJournal(old, record) && !isUndoing(old, record)) {
		checkAvailable(world);
		world.admit({operation: 'UPDATE', record, old});
	}

	if (isDryRun || isDeepStrictEqual(record, old)) {
		return;
	}

	const wasHeld = old.deletesAt !== undefined && holdersOf(old).length > 0 && (old.kind !== 'Pod' || isFinished(old));
	if (wasHeld && holdersOf(record).length === 0 && record.kind !== 'Namespace') {
		world.remove(old);
	} else {
		world.put(record);
	}
}

export function replaceObject(world: World, object: ApiObject, options: WriteOptions): void {
	const kind = knownKind(object);
	if (kind) {
		const {name = '', namespace = 'default'} = object.metadata;
		update(world, existing(world, {kind, name, namespace: kinds[kind].isNamespaced ? namespace : ''}), object, options);
	}
}

export function patchObject(world: World, reference: Reference, patch: unknown, options: WriteOptions): void {
	const old = existing(world, reference);
	// The library patches in place, and a record's parts are shared, even within itself: so not `structuredClone`.
	// A node's status is most of it, and no patch reaches that.
	const text = JSON.stringify(toApiObject(old.kind === 'Node' ? {...old, images: {}, allocatable: {}} : old));
	update(world, old, mergePatch.apply(JSON.parse(text), patch) as ApiObject, options);
}
