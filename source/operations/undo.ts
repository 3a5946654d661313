import {partition} from 'es-toolkit';
import type {ApiObject} from '../api/objects.ts';
import {hasStatus, RefusalError} from '../base/errors.ts';
import {workloadKinds, type Reference} from '../api/kinds.ts';
import type {AnyRecord} from '../api/records.ts';
import {unique} from '../base/collections.ts';
import {message} from '../base/message.ts';
import type {ClusterState} from '../state/state.ts';
import type {Actor} from './action.ts';
import {revertEdits} from './edit.ts';
import {describeValue, fieldId, isStored, valueOf, type Assignment, type Field} from './fields.ts';
import {wasSetAgain} from './field-managers.ts';
import {journalOn, type JournalledChange} from './journal-format.ts';
import {journalOf, notesOf, type JournalNote} from './journal.ts';
import {type Run} from './run.ts';
import {nameOf, reportChange, revise, successorOf, without} from './journalled-write.ts';
import {restoreRemoved} from './removal.ts';
import {eachSettled} from './settled.ts';

const deletionWait = 60_000;

/** The others are about a whole object. */
const isOfOneField = ({field}: Field) => field !== 'created' && field !== 'edit' && field !== 'removed';

type Choice = (change: JournalledChange) => boolean;

const madeBy =
	(runs: readonly string[]): Choice =>
	({run}) =>
		runs.includes(run.id);

function planReversal(isChosen: Choice, record: AnyRecord, object?: ApiObject) {
	let {changes} = journalOn(record);
	const assignments = new Map<string, Assignment>();
	const overtaken: JournalledChange[] = [];
	const next = () => changes.findLast((change) => isChosen(change) && isOfOneField(change));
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
export const reversalOf = (record: AnyRecord, runs: readonly string[]) =>
	planReversal(madeBy(runs), record).assignments;

/** A plan's lock may be on any node, and its progress stays on those that it has finished with. */
const isClaim = ({key, value}: JournalNote) => key !== 'lock' && !value.startsWith('done ');

/** The nodes that undoing these runs would uncordon under another run, which may still be at work there. */
export function othersUncordonedBy(state: ClusterState, runs: readonly string[]): Array<{node: string; run: Run}> {
	const others = journalOf(state).filter(({id, isRunning}) => isRunning !== false && !runs.includes(id));
	return state
		.nodes()
		.filter((node) => reversalOf(node, runs).some(({field, value}) => field.field === 'cordon' && value === undefined))
		.flatMap((node) => notesOf(node).flatMap((note) => (isClaim(note) ? {node: node.name, run: note.run} : [])))
		.filter(({run}) => others.some(({id}) => id === run.id));
}

export async function ignoringGone(write: Promise<unknown>, ...statuses: number[]): Promise<void> {
	try {
		await write;
	} catch (error) {
		if (!hasStatus(error, ...statuses)) {
			throw error;
		}
	}
}

export async function revertFields(actor: Actor, record: Reference, isChosen: Choice): Promise<void> {
	const {assignments, overtaken} = await revise(actor, record, (latest, object) =>
		planReversal(isChosen, latest, object),
	);
	if (assignments.some(({field}) => field.field === 'power')) {
		await actor.cluster.setPower(record.name, true);
	}

	for (const change of overtaken) {
		const what = describeValue(change, change.written);
		actor.report?.({type: 'left', text: message('change-overtaken', nameOf(record), what)});
	}
}

/** Only its kubelet can end a pod, so one on a dead node holds its namespace for good. */
function whyTerminating(state: ClusterState, record: AnyRecord) {
	const pods = record.kind === 'Namespace' ? state.inNamespace('Pod', record.name) : [state.find(record)];
	const held = pods
		.filter((pod) => pod?.kind === 'Pod')
		.filter(({node = ''}) => (state.get('Node', node)?.ready ?? 'True') !== 'True');
	const [keys, nodes] = [held.map(({key}) => key), unique(held.map(({node = ''}) => node))];
	const name = nameOf(record);
	return held.length > 0 ? message('held-by-dead-node', name, keys, nodes) : message('object-still-terminating', name);
}

async function deleteCreated(actor: Actor, created: readonly AnyRecord[]): Promise<void> {
	const {cluster, signal, report} = actor;
	const {state} = cluster;
	// A 409 means that the name now belongs to someone else's object.
	const remove = async (record: AnyRecord) =>
		record.deletesAt === undefined && ignoringGone(cluster.delete(record), 404, 409);

	// A terminating namespace leaves its pods running for five seconds, and its controllers replace them meanwhile.
	const contents = created
		.filter((record) => record.kind === 'Namespace')
		.flatMap(({name}) => [...workloadKinds, 'Pod' as const].flatMap((kind) => state.inNamespace(kind, name)))
		.filter((record) => !record.owner);
	await eachSettled(contents, remove);
	await eachSettled(created, remove);

	const remaining = () => created.filter((record) => state.find(record)?.uid === record.uid);
	await cluster.until(() => remaining().length === 0, {deadline: cluster.now() + deletionWait, signal});
	const stuck = remaining();
	for (const record of created) {
		if (stuck.includes(record)) {
			report?.({type: 'left', text: whyTerminating(state, record)});
		} else {
			reportChange(actor, record, message('field-created', false));
		}
	}
}

async function revert(actor: Actor, runs: readonly string[]): Promise<void> {
	// What comes back may bring other changes of these runs with it.
	await restoreRemoved(actor, runs);
	const records = actor.cluster.state.journalled();
	const ownOn = (record: AnyRecord) => journalOn(record).changes.filter(({run}) => runs.includes(run.id));
	const changed = records.filter((record) => ownOn(record).some((change) => isOfOneField(change)));
	const edited = records.filter((record) => ownOn(record).some(({field}) => field === 'edit'));
	const created = records.filter((record) => ownOn(record).some(({field}) => field === 'created'));

	// Nodes come first: a namespace cannot finish deleting while one of its pods is on a stopped node.
	try {
		// An autoscaler would raise a count again for as long as its own minimum is raised.
		for (const group of partition(changed, ({kind}) => kind !== 'Deployment')) {
			await eachSettled(group, async (record) => ignoringGone(revertFields(actor, record, madeBy(runs)), 404));
		}

		await eachSettled(edited, async (record) => ignoringGone(revertEdits(actor, record, runs), 404));
	} finally {
		await deleteCreated(actor, created);
	}

	const unreadable = records.filter((record) => journalOn(record).unreadable.some((id) => runs.includes(id)));
	const names = unreadable.map((record) => nameOf(record));
	if (names.length > 0) {
		throw new RefusalError(message('journal-unreadable', names));
	}
}

/** Reverts what these runs changed, where it is still as they left it, and deletes what they created. */
export async function undo(actor: Actor, runs: readonly string[]): Promise<void> {
	try {
		await revert(actor, runs);
	} catch (error) {
		const left = journalOf(actor.cluster.state).filter(({id}) => runs.includes(id));
		for (const change of left.flatMap(({changes}) => changes)) {
			actor.report?.({type: 'left', text: message('not-undone', change)});
		}

		throw error;
	}
}
