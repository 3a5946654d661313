import {isDeepStrictEqual} from 'node:util';
import {mergedFrom, type ApiObject} from '../api/objects.ts';
import {ApiError, hasStatus, InputError, RefusalError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {traitsOf} from '../api/owners.ts';
import {kinds, knownKind, type Reference} from '../api/kinds.ts';
import type {AnyRecord} from '../api/records.ts';
import {isServed} from '../api/served.ts';
import type {Actor} from './action.ts';
import {createOnceAdmitted} from './create.ts';
import {edit} from './edit.ts';
import {creationKey, journalEntries} from './journal-format.ts';
import {assign, nameOf, reportChange} from './journalled-write.ts';
import {keepForUndo} from './removal.ts';
import {runLabel} from './run.ts';
import {vet} from './vet.ts';

export const isOwnNamespace = ({cluster, run}: Actor, namespace = '') =>
	cluster.state.get('Namespace', namespace)?.labels[runLabel] === run.id;

export const isOwn = (actor: Actor, record: AnyRecord) =>
	record.labels[runLabel] === actor.run.id || isOwnNamespace(actor, record.namespace);

function existing({cluster}: Actor, target: Reference): AnyRecord {
	const record = cluster.state.find(target);
	if (!record) {
		throw new InputError(message('no-such-object', nameOf(target)));
	}

	return record;
}

function checkOwn(actor: Actor, record: AnyRecord): void {
	if (!actor.isRehearsal && !isOwn(actor, record)) {
		throw new RefusalError(message('not-own-object', nameOf(record)));
	}
}

/** The object with the run's label and, unless it goes with the run's namespace, the record of its creation. */
function marked(actor: Actor, object: ApiObject, target: Reference | undefined): ApiObject {
	const {run, cluster, isRehearsal} = actor;
	if (isRehearsal) {
		return object;
	}

	const {metadata} = object;
	const labels = {...metadata.labels, [runLabel]: run.id};
	if ((!target || kinds[target.kind].isNamespaced) && isOwnNamespace(actor, metadata.namespace)) {
		return {...object, metadata: {...metadata, labels}};
	}

	if (!target?.name) {
		throw new RefusalError(message('cannot-be-journalled', object.kind));
	}

	const at = Math.round(cluster.now());
	const {annotations} = journalEntries([{field: 'created', key: creationKey(target), run, written: 'true', at}]);
	return {...object, metadata: {...metadata, labels, annotations: {...metadata.annotations, ...annotations}}};
}

export function referenceTo(object: ApiObject): Reference | undefined {
	const kind = knownKind(object);
	const {namespace = '', name = ''} = object.metadata;
	return kind && {kind, namespace: kinds[kind].isNamespaced ? namespace || 'default' : '', name};
}

/** As with `kubectl apply`, a manifest that does not say how many replicas leaves them alone. */
function keepingReplicas(object: ApiObject, current: AnyRecord): ApiObject {
	const replicas = 'spec' in current && 'replicas' in current.spec ? current.spec.replicas : undefined;
	return replicas === undefined ? object : {...object, spec: {replicas, ...(object.spec as Record<string, unknown>)}};
}

/** The state does not hold kinds such as ConfigMap, so only the server can tell that the run has applied one before. */
async function create({cluster, signal}: Actor, object: ApiObject): Promise<void> {
	try {
		await createOnceAdmitted(cluster, object, {signal});
	} catch (error) {
		if (knownKind(object) || !hasStatus(error, 409)) {
			throw error;
		}

		await cluster.replace(object);
	}
}

/** A live server refuses for itself. */
function checkAcceptable({identity, state}: Actor['cluster'], object: ApiObject, current: AnyRecord | undefined): void {
	if (identity.mode !== 'simulated') {
		return;
	}

	if (!isServed(object, identity.version)) {
		throw new ApiError(404, `no matches for kind "${object.kind}" in version "${object.apiVersion}"`);
	}

	if (object[mergedFrom]) {
		vet(state, object[mergedFrom], current);
	}
}

export async function apply(
	actor: Actor,
	objects: readonly ApiObject[],
	originals: readonly ApiObject[] = [],
): Promise<void> {
	const {cluster, signal, isRehearsal} = actor;
	for (const given of objects) {
		signal?.throwIfAborted();
		const target = referenceTo(given);
		// As with kubectl, an empty namespace is one that was not given.
		const object = target?.namespace ? {...given, metadata: {...given.metadata, namespace: target.namespace}} : given;
		const current = target && cluster.state.find(target);
		checkAcceptable(cluster, given, current);
		const original = isRehearsal ? undefined : originals.find((each) => isDeepStrictEqual(referenceTo(each), target));
		if (target && original) {
			const record = existing(actor, target);
			await edit(actor, target, {original, object: keepingReplicas(object, record), isOwn: isOwn(actor, record)});
		} else if (current) {
			checkOwn(actor, current);
			await cluster.replace(keepingReplicas(marked(actor, object, target), current));
		} else {
			await create(actor, marked(actor, object, target));
		}

		const what = current ? message('object-configured') : message('field-created', true);
		reportChange(actor, target ?? {kind: object.kind, name: '', ...object.metadata}, what);
	}
}

export async function patch(actor: Actor, target: Reference, fields: Readonly<Record<string, unknown>>): Promise<void> {
	checkOwn(actor, existing(actor, target));
	await actor.cluster.patch(target, fields);
	reportChange(actor, target, message('object-patched'));
}

export async function remove(actor: Actor, target: Reference, isKept = false): Promise<void> {
	const record = existing(actor, target);
	if (isKept && !actor.isRehearsal && !isOwn(actor, record)) {
		await keepForUndo(actor, record);
	} else if (record.kind !== 'Pod') {
		checkOwn(actor, record);
	}

	await actor.cluster.delete(record);
	reportChange(actor, target, message('field-created', false));
}

export async function scale(actor: Actor, id: string, replicas: number): Promise<void> {
	const workload = actor.cluster.state.workload(id);
	if (!workload || !traitsOf(workload).canScale) {
		throw new InputError(message('cannot-scale', id, workload?.kind));
	}

	if (!Number.isSafeInteger(replicas) || replicas < 0) {
		throw new InputError(message('bad-replica-count', replicas));
	}

	if (isOwn(actor, workload)) {
		await actor.cluster.patch(workload, {spec: {replicas}});
		reportChange(actor, workload, message('field-replicas', replicas));
	} else {
		await assign(actor, workload, () => [{field: {field: 'replicas'}, value: String(replicas)}]);
	}
}
