// Changes to anyone's object, with the values that they replace kept on it.
import {isDeepStrictEqual} from 'node:util';
import {omit, omitBy} from 'es-toolkit';
import type {Kind, Reference} from '../api/kinds.ts';
import type {ApiObject} from '../api/objects.ts';
import {priorPrefix} from '../api/read/annotations.ts';
import {readAs, toApiObject} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import {groupBy, unique} from '../base/collections.ts';
import {hasStatus, RefusalError} from '../base/errors.ts';
import {message, type Sayable} from '../base/message.ts';
import type {Actor} from './action.ts';
import {
	differences,
	editablePartOf,
	plainCopy,
	setAt,
	valueAt,
	withEditablePart,
	type Difference,
} from './differences.ts';
import {valueOf, type Field} from './fields.ts';
import {creationKey, isDeploymentEdit, journalEntries, journalOn, type JournalledChange} from './journal-format.ts';
import {journalling, nameOf, reportChange, retryingConflicts} from './journalled-write.ts';

type Edit = Difference & {readonly run: string; readonly at: number};

/**
The journal holds `slim` edits, of what records show, which is all that a simulation needs. The `whole` ones may hold
commands and environments, so they have an annotation of their own, which no record, snapshot or recording keeps.
*/
type Edits = {readonly slim: readonly Edit[]; readonly whole: readonly Edit[]};

const slimCopyOf = (record: AnyRecord) => plainCopy(toApiObject(record));

function editsOn(record: AnyRecord, {metadata}: ApiObject): Edits {
	const changes = journalOn(record).changes.filter(({field}) => field === 'edit');
	const read = (textOf: (change: JournalledChange) => string | undefined) =>
		changes.flatMap((change) => JSON.parse(textOf(change) ?? '[]') as Edit[]).toSorted((a, b) => a.at - b.at);
	return {slim: read(({written}) => written), whole: read(({run}) => metadata.annotations?.[priorPrefix + run.id])};
}

/** The object with this journal in place of the record's. An `edit` in `changes` gets its run's edits, or goes. */
function withJournal(object: ApiObject, record: AnyRecord, changes: readonly JournalledChange[], edits: Edits) {
	const [slim, whole] = [groupBy(edits.slim, ({run}) => run), groupBy(edits.whole, ({run}) => run)];
	const filled = changes.flatMap((change) => {
		const {id} = change.run;
		// Its edit is what tells a Deployment's relabelling from a copy of it.
		const isNeeded = isDeploymentEdit(change) && changes.some(({field, run}) => field === 'label' && run.id === id);
		const edit =
			slim.has(id) || whole.has(id) || isNeeded ? {...change, written: JSON.stringify(slim.get(id) ?? [])} : [];
		return change.field === 'edit' ? edit : change;
	});
	const [before, after] = [journalEntries(journalOn(record).changes), journalEntries(filled)];
	const {labels = {}, annotations = {}} = object.metadata;
	const isOld = (key: string) => Object.hasOwn(before.annotations, key) || key.startsWith(priorPrefix);
	const priors = Object.fromEntries([...whole].map(([id, own]) => [priorPrefix + id, JSON.stringify(own)]));
	const metadata = {
		...object.metadata,
		labels: {...omit(labels, Object.keys(before.labels)), ...after.labels},
		annotations: {...omitBy(annotations, (_, key) => isOld(String(key))), ...after.annotations, ...priors},
	};
	const stored: unknown = {...object, metadata};
	return stored as ApiObject;
}

/** What other actions change too is journalled as they do it, so that they can be undone in any order. */
function plainFieldsOf(record: AnyRecord): Field[] {
	const labels = Object.keys(record.labels).map((key) => ({field: 'label', key}) as const);
	return record.kind === 'Node'
		? [...labels, {field: 'cordon'}, ...record.taints.map(({key, effect}) => ({field: 'taint', key, effect}) as const)]
		: [...labels, {field: 'replicas'}];
}

const plainPaths = /^(metadata\.labels\.|spec\.(replicas|taints|unschedulable)$)/;

function otherDifferences(before: ApiObject, after: ApiObject): Difference[] {
	return differences(editablePartOf(before), editablePartOf(after)).filter(
		({path}) => !plainPaths.test(path.join('.')),
	);
}

async function journalled(actor: Actor, kind: Kind, stored: ApiObject, wanted: ApiObject): Promise<ApiObject> {
	const {cluster, run, signal} = actor;
	// Undo must recognise what was written, and the server fills in defaults and respells quantities.
	const written = await cluster.asStored?.(wanted, {signal});
	const [before, after] = [readAs(kind, stored), readAs(kind, written ?? wanted)];
	const fields = [...plainFieldsOf(before), ...plainFieldsOf(after)];
	const assignments = fields.map((field) => ({field, value: valueOf(after, field)}));
	const changed = assignments.filter(({field, value}) => valueOf(before, field) !== value);
	const {changes} = journalling(actor, before, changed);

	const {slim, whole} = editsOn(before, stored);
	const at = Math.max(Math.round(cluster.now()), ...[...changes, ...slim, ...whole].map((each) => each.at + 1));
	const editsOf = (a: ApiObject, b: ApiObject) => otherDifferences(a, b).map((each) => ({...each, run: run.id, at}));
	const others = changes.filter((change) => change.field !== 'edit' || change.run.id !== run.id);
	return withJournal(wanted, before, [...others, {field: 'edit', key: creationKey(before), run, at}], {
		slim: [...slim, ...editsOf(slimCopyOf(before), slimCopyOf(after))],
		whole: [...whole, ...(written ? editsOf(stored, written) : [])],
	});
}

export type Revised = {readonly original: ApiObject; readonly object: ApiObject; readonly isOwn: boolean};

/** Replaces an object, unless more than its status has changed since `original` was read. */
export async function edit(actor: Actor, target: Reference, {original, object, isOwn}: Revised): Promise<void> {
	const {cluster, signal} = actor;
	await retryingConflicts(signal, async () => {
		const stored = await cluster.fetch(target);
		const moved = differences(editablePartOf(original), editablePartOf(stored)).map(({path}) => path.join('.'));
		if (moved.length > 0 || stored.metadata.uid !== original.metadata.uid) {
			throw new RefusalError(message('changed-meanwhile', nameOf(target), moved.slice(0, 3)));
		}

		const wanted = withEditablePart(stored, object);
		await cluster.replace(isOwn ? wanted : await journalled(actor, target.kind, stored, wanted));
	});
}

/** Puts prior values back, in place, newest first. A later run that started from one inherits it instead. */
function rewind(object: ApiObject, edits: readonly Edit[], runs: readonly string[]) {
	const kept = edits.filter(({run}) => !runs.includes(run));
	const overtaken: string[] = [];
	for (const {path, prior, written, at} of edits.filter(({run}) => runs.includes(run)).toReversed()) {
		const heir = kept.findIndex(
			(later) => later.at > at && isDeepStrictEqual([later.path, later.prior], [path, written]),
		);
		const current = valueAt(object, path);
		if (heir !== -1) {
			kept[heir] = {...kept[heir]!, prior};
		} else if (
			!isDeepStrictEqual(current, prior) &&
			!(isDeepStrictEqual(current, written) && setAt(object, path, prior))
		) {
			overtaken.push(path.join('.'));
		}
	}

	return {kept, overtaken};
}

async function putBack({cluster}: Actor, target: Reference, runs: readonly string[]): Promise<Sayable | undefined> {
	const stored = await cluster.fetch(target);
	const record = readAs(target.kind, stored);
	const edits = editsOn(record, stored);
	const [slimObject, wholeObject] = [slimCopyOf(record), withEditablePart(stored, stored)];
	const [slim, whole] = [rewind(slimObject, edits.slim, runs), rewind(wholeObject, edits.whole, runs)];
	const write = async (object: ApiObject) =>
		cluster.replace(withJournal(object, record, journalOn(record).changes, {slim: slim.kept, whole: whole.kept}));
	const [object, {overtaken}] = cluster.asStored ? [wholeObject, whole] : [slimObject, slim];
	try {
		await write(object);
	} catch (error) {
		if (!hasStatus(error, 422)) {
			throw error;
		}

		// Some fields only go one way, and an entry that can never be undone must not hold up every later undo.
		await write(stored);
		return message('edit-stays', nameOf(target), error.text);
	}

	const isRolledBack = journalOn(record).changes.some(
		({field, written, run}) => field === 'edit' && written === undefined && runs.includes(run.id),
	);
	const fields = isRolledBack ? [...overtaken, 'metadata.annotations'] : overtaken;
	return fields.length > 0 ? message('edit-overtaken', nameOf(target), unique(fields)) : undefined;
}

/** A Deployment copies its annotations to its ReplicaSets, from where a rollback would bring them back. */
async function clearCopies({cluster}: Actor, {namespace, uid}: AnyRecord, runs: readonly string[]): Promise<void> {
	const isCopy = (key: string) => runs.some((id) => key.endsWith(`/${id}`));
	for (const set of cluster.state.inNamespace('ReplicaSet', namespace).filter(({owner}) => owner?.uid === uid)) {
		const copies = Object.keys(set.annotations).filter((key) => isCopy(key));
		const keys = [...copies, ...runs.map((id) => priorPrefix + id)];
		if (copies.length > 0) {
			await cluster.patch(set, {metadata: {annotations: Object.fromEntries(keys.map((key) => [key, null]))}});
		}
	}
}

export async function revertEdits(actor: Actor, record: AnyRecord, runs: readonly string[]): Promise<void> {
	const left = await retryingConflicts(actor.signal, async () => putBack(actor, record, runs));
	if (left) {
		actor.report?.({type: 'left', text: left});
	} else {
		reportChange(actor, record, message('field-edit', false));
	}

	await clearCopies(actor, record, runs);
}
