import mergePatch from 'json-merge-patch';
import type {ApiObject} from '../api/objects.ts';
import {hasStatus} from '../base/errors.ts';
import {message, type Message} from '../base/message.ts';
import {keyOf, type Reference} from '../api/kinds.ts';
import {readAs} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import type {Actor} from './action.ts';
import {describeValue, fieldId, isStored, patchFor, valueOf, type Assignment} from './fields.ts';
import {settersOf} from './field-managers.ts';
import {journalEntries, journalOn, type JournalledChange} from './journal-format.ts';

const mostAttempts = 30;

export type Named = {readonly kind: string; readonly namespace?: string; readonly name: string};

/** `node/a`, `deployment/shop/web`. */
export const nameOf = (target: Named): string => `${target.kind.toLowerCase()}/${keyOf(target)}`;

/** Reports a write, as in `node/a cordoned`. */
export function reportChange({report}: Actor, target: Named, what: Message): void {
	report?.({type: 'changed', text: message('object-changed', nameOf(target), what)});
}

/** `changes` is the object's whole journal afterwards. */
type Revision = {readonly assignments: readonly Assignment[]; readonly changes: readonly JournalledChange[]};

/** Starts over when the object that `write` read has changed under it. */
export async function retryingConflicts<Result>(signal: AbortSignal | undefined, write: () => Promise<Result>) {
	for (let attempt = 1; ; attempt++) {
		signal?.throwIfAborted();
		try {
			return await write();
		} catch (error) {
			if (!hasStatus(error, 409) || attempt === mostAttempts) {
				throw error;
			}
		}
	}
}

/** Writes fields and their journal in one patch, on the version that was read. */
export async function revise<Result extends Revision>(
	actor: Actor,
	target: Reference,
	decide: (record: AnyRecord, object?: ApiObject) => Result,
): Promise<Result> {
	const {cluster, signal, isRehearsal} = actor;
	return retryingConflicts(signal, async () => {
		const known = isRehearsal ? cluster.state.find(target) : undefined;
		const object = known ? undefined : await cluster.fetch(target);
		const record = known ?? readAs(target.kind, object!);
		const revision = decide(record, object);
		const fields = patchFor(record, revision.assignments);
		const [before, after] = [journalEntries(journalOn(record).changes), journalEntries(revision.changes)];
		const journal = mergePatch.generate(before, after) as Partial<typeof after> | undefined;
		if (!journal && revision.assignments.length === 0) {
			return revision;
		}

		const labels = {...fields.labels, ...journal?.labels};
		const metadata = {...journal, labels, resourceVersion: record.resourceVersion || undefined};
		// Not abortable: a request that is cut off may still land, after the undo that follows has looked for it.
		await cluster.patch(target, {metadata, spec: fields.spec});
		for (const {field, value} of revision.assignments.filter(({field}) => field.field !== 'note')) {
			reportChange(actor, target, describeValue(field, value));
		}

		return revision;
	});
}

/** The later change by another run that started from what this one wrote. */
export function successorOf(change: JournalledChange, changes: readonly JournalledChange[]) {
	const later = isStored(change) ? changes.filter(({at}) => at > change.at) : [];
	return later.find((other) => fieldId(other) === fieldId(change) && other.prior === change.written);
}

/** Drops a change. Its successor inherits the prior value, so that runs can be undone in any order. */
export function without(change: JournalledChange, changes: readonly JournalledChange[]): JournalledChange[] {
	const successor = successorOf(change, changes);
	return changes
		.filter((other) => other !== change)
		.map((other) => (other === successor ? {...other, prior: change.prior} : other))
		.filter((other) => other.prior !== other.written);
}

/** Later than every other change on the object, whatever the clocks of those who made them. */
export const momentAfter = (changes: readonly JournalledChange[], now: number): number =>
	Math.max(Math.round(now), ...changes.map(({at}) => at + 1));

/** The assignments that really change something, and their journal: what was already so is not this run's to undo. */
export function journalling(
	{run, cluster, isRehearsal}: Actor,
	record: AnyRecord,
	wanted: readonly Assignment[],
): Revision {
	let {changes} = journalOn(record);
	const assignments: Assignment[] = [];
	for (const {field, value} of wanted) {
		const own = changes.find(
			(change) => change.run.id === run.id && !change.isSurge && fieldId(change) === fieldId(field),
		);
		const current = isStored(field) ? valueOf(record, field) : own?.written;
		if (current === value) {
			// Someone else has put it back already, which leaves nothing to undo.
			changes = own && own.prior === value ? without(own, changes) : changes;
			continue;
		}

		const prior = own && own.written === current && !successorOf(own, changes) ? own.prior : current;
		const at = momentAfter(changes, cluster.now());
		const added = prior === value || isRehearsal ? [] : [{...field, run, prior, written: value, at}];
		changes = [...(own ? without(own, changes) : changes), ...added];
		assignments.push({field, value});
	}

	return {assignments, changes};
}

export async function assign(actor: Actor, target: Reference, wanted: (record: AnyRecord) => readonly Assignment[]) {
	await revise(actor, target, (record) => journalling(actor, record, wanted(record)));
}

/** Journals a node's cordon, whoever set it, as the run's own. Resolves with whether it has one. */
export async function adoptCordon(actor: Actor, name: string): Promise<boolean> {
	const {cluster, run} = actor;
	const field = {field: 'cordon'} as const;
	const {isAdopted} = await revise(actor, {kind: 'Node', name}, (node, object) => {
		const {changes} = journalOn(node);
		const written = valueOf(node, field);
		const others = changes.filter((change) => change.field !== 'cordon' || change.run.id !== run.id);
		const own = {...field, run, written, at: momentAfter(changes, cluster.now()), setBy: settersOf(field, object)[0]};
		return {assignments: [], changes: written ? [...others, own] : others, isAdopted: Boolean(written)};
	});
	return isAdopted;
}
