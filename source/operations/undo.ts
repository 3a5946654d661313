import {fieldManager} from '../cluster/cluster.ts';
import type {ApiObject} from '../api/objects.ts';
import {hasStatus, RefusalError} from '../base/errors.ts';
import {workloadKinds} from '../api/kinds.ts';
import type {AnyRecord} from '../api/records.ts';
import {listed} from '../base/text.ts';
import type {Actor} from './action.ts';
import {describeAssignment, fieldId, isStored, valueOf, type Assignment, type Field} from './fields.ts';
import {journalOn, type JournalledChange} from './journal-format.ts';
import {nameOf, revise, successorOf, without} from './journalled-write.ts';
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
		actor.report?.({type: 'left', text: `${nameOf(record)} was ${what}, and someone else has changed that since`});
	}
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
				? {type: 'left', text: `${nameOf(record)} is still terminating; Kubernetes will finish deleting it`}
				: {type: 'changed', text: `${nameOf(record)} deleted`},
		);
	}
}

/** Reverts what these runs changed, where it is still as they left it, and deletes what they created. */
export async function undo(actor: Actor, runs: readonly string[]): Promise<void> {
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
			`The journal on ${listed(unreadable.map((record) => nameOf(record)))} is damaged, or comes from a later kubedrill.`,
			'Upgrade kubedrill, or read the undo.kubedrill.dev/ entry there and revert it with kubectl.',
		);
	}
}
