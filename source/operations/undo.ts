import {fieldManager} from '../cluster/cluster.ts';
import type {ApiObject} from '../api/objects.ts';
import {hasStatus, RefusalError} from '../base/errors.ts';
import {workloadKinds} from '../api/kinds.ts';
import type {AnyRecord} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import type {Actor} from './action.ts';
import {describeAssignment, fieldId, isStored, valueOf, type Assignment, type Field} from './fields.ts';
import {journalOn, type JournalledChange} from './journal-format.ts';
import {journalOf, notesOf, type JournalNote} from './journal.ts';
import {type Run} from './run.ts';
import {describeChange, nameOf, revise, successorOf, without} from './journalled-write.ts';
import {eachSettled} from './settled.ts';

const deletionWait = 60_000;

function pathOf(field: Field): string[] {
	if (field.field === 'label') {
		return ['f:metadata', 'f:labels', `f:${field.key}`];
	}

	// The list of taints has one manager for all of them, so it tells nothing about one.
	return field.field === 'cordon' ? ['f:spec', 'f:unschedulable'] : [];
}

/** Someone who uncordons and cordons again leaves the value as it was, but becomes the field's manager. */
function wasSetAgain(field: Field, object: ApiObject | undefined): boolean {
	const path = pathOf(field);
	const managers = (object?.metadata.managedFields ?? []).filter(({fieldsV1}) => {
		let fields = fieldsV1;
		for (const step of path) {
			fields = (fields as Record<string, unknown> | undefined)?.[step];
		}

		return fields;
	});
	return path.length > 0 && managers.length > 0 && managers.every(({manager}) => manager !== fieldManager);
}

function planReversal(record: AnyRecord, object: ApiObject | undefined, runs: readonly string[]) {
	let {changes} = journalOn(record);
	const assignments = new Map<string, Assignment>();
	const overtaken: JournalledChange[] = [];
	const next = () => changes.findLast(({run, field}) => runs.includes(run.id) && field !== 'created');
	for (let change = next(); change; change = next()) {
		const reverted = assignments.get(fieldId(change));
		const current = reverted ? reverted.value : valueOf(record, change);
		const isAsLeft = !isStored(change) || (current === change.written && !wasSetAgain(change, object));
		if (!successorOf(change, changes)) {
			if (isAsLeft) {
				assignments.set(fieldId(change), {field: change, value: change.prior});
			} else if (current !== change.prior) {
				overtaken.push(change);
			}
		}

		changes = without(change, changes);
	}

	return {assignments: [...assignments.values()], changes, overtaken};
}

/** What undoing these runs would write on an object. */
export const reversalOf = (record: AnyRecord, runs: readonly string[]): Assignment[] =>
	planReversal(record, undefined, runs).assignments;

/** A plan's lock may be on any node, and its progress stays on those that it has finished with. */
const isClaim = ({key, value}: JournalNote) => key !== 'lock' && !value.startsWith('done ');

/** The nodes that undoing these runs would uncordon under another run, which may still be at work there. */
export function othersUncordonedBy(state: ClusterState, runs: readonly string[]): Array<{node: string; run: Run}> {
	const alive = new Set(
		journalOf(state).flatMap(({id, isRunning}) => (isRunning === false || runs.includes(id) ? [] : id)),
	);
	return state
		.nodes()
		.filter((node) => reversalOf(node, runs).some(({field, value}) => field.field === 'cordon' && value === undefined))
		.flatMap((node) =>
			notesOf(node).flatMap((note) =>
				alive.has(note.run.id) && isClaim(note) ? {node: node.name, run: note.run} : [],
			),
		);
}

async function ignoringGone(write: Promise<unknown>, ...statuses: number[]): Promise<void> {
	try {
		await write;
	} catch (error) {
		if (!hasStatus(error, ...statuses)) {
			throw error;
		}
	}
}

async function revertFields(actor: Actor, record: AnyRecord, runs: readonly string[]): Promise<void> {
	const {assignments, overtaken} = await revise(actor, record, (current, object) =>
		planReversal(current, object, runs),
	);
	if (assignments.some(({field}) => field.field === 'power')) {
		await actor.cluster.setPower(record.name, true);
	}

	for (const change of overtaken) {
		const what = describeAssignment({field: change, value: change.written});
		actor.report?.({type: 'left', text: message('change-overtaken', nameOf(record), what)});
	}
}

/** Only its kubelet can end a pod, so one on a dead node holds its namespace for good. */
function whyTerminating(state: ClusterState, record: AnyRecord) {
	const pods = record.kind === 'Namespace' ? state.inNamespace('Pod', record.name) : [state.find(record)];
	const held = pods
		.filter((pod) => pod?.kind === 'Pod')
		.filter(({node = ''}) => (state.get('Node', node)?.ready ?? 'True') !== 'True');
	return held.length > 0
		? message(
				'held-by-dead-node',
				nameOf(record),
				held.map(({key}) => key),
				unique(held.map(({node = ''}) => node)),
			)
		: message('object-still-terminating', nameOf(record));
}

async function deleteCreated({cluster, signal, report}: Actor, created: readonly AnyRecord[]): Promise<void> {
	const {state} = cluster;
	// A 409 means that the name now belongs to someone else's object.
	const deleteAll = async (records: readonly AnyRecord[]) =>
		eachSettled(
			records.filter((record) => record.deletesAt === undefined),
			async (record) => ignoringGone(cluster.delete(record), 404, 409),
		);

	// A terminating namespace leaves its pods running for five seconds, and its controllers replace them meanwhile.
	const contents = created
		.filter((record) => record.kind === 'Namespace')
		.flatMap(({name}) => [...workloadKinds, 'Pod' as const].flatMap((kind) => state.inNamespace(kind, name)))
		.filter((record) => !record.owner);
	await deleteAll(contents);
	await deleteAll(created);

	const remaining = () => created.filter((record) => state.find(record)?.uid === record.uid);
	await cluster.until(() => remaining().length === 0, {deadline: cluster.now() + deletionWait, signal});
	const stuck = remaining();
	for (const record of created) {
		report?.(
			stuck.includes(record)
				? {type: 'left', text: whyTerminating(state, record)}
				: {type: 'changed', text: describeChange(record, message('field-created', false))},
		);
	}
}

async function revert(actor: Actor, runs: readonly string[]): Promise<void> {
	const records = actor.cluster.state.journalled();
	const having = (isWanted: (change: JournalledChange) => boolean) =>
		records.filter((record) =>
			journalOn(record).changes.some((change) => runs.includes(change.run.id) && isWanted(change)),
		);

	// Nodes come first: a namespace cannot finish deleting while one of its pods is on a stopped node.
	try {
		await eachSettled(
			having(({field}) => field !== 'created'),
			async (record) => ignoringGone(revertFields(actor, record, runs), 404),
		);
	} finally {
		await deleteCreated(
			actor,
			having(({field}) => field === 'created'),
		);
	}

	const unreadable = records.filter((record) => journalOn(record).unreadable.some((id) => runs.includes(id)));
	if (unreadable.length > 0) {
		throw new RefusalError(
			message(
				'journal-unreadable',
				unreadable.map((record) => nameOf(record)),
			),
		);
	}
}

/** Reverts what these runs changed, where it is still as they left it, and deletes what they created. */
export async function undo(actor: Actor, runs: readonly string[]): Promise<void> {
	try {
		await revert(actor, runs);
	} catch (error) {
		for (const change of journalOf(actor.cluster.state).flatMap(({id, changes}) =>
			runs.includes(id) ? changes : [],
		)) {
			actor.report?.({type: 'left', text: message('not-undone', change)});
		}

		throw error;
	}
}
