import {groupBy, unique} from '../base/collections.ts';
import {message, type Message} from '../base/message.ts';
import type {AnyRecord, Node} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import {describeValue, isStored, valueOf} from './fields.ts';
import {journalOn, type JournalledChange} from './journal-format.ts';
import {nameOf} from './journalled-write.ts';
import {currentOwner, isRunning, type Run} from './run.ts';

export type JournalledRun = Run & {
	readonly isMine: boolean;
	/** Undefined for another user's or machine's run. */
	readonly isRunning: boolean | undefined;
	/** What undo would revert, as in `node/a cordoned`. Empty if only notes and overtaken changes are left. */
	readonly changes: readonly Message[];
	/** The objects whose entry is damaged, or was written by a later kubedrill. */
	readonly unreadable: readonly string[];
};

/** Whether the field is still as the run left it. */
const isInEffect = (change: JournalledChange, record: AnyRecord): boolean =>
	!isStored(change) || valueOf(record, change) === change.written;

const describeChange = (change: JournalledChange, record: AnyRecord) =>
	message(
		'object-changed',
		change.field === 'removed' ? change.key : nameOf(record),
		describeValue(change, change.written),
	);

/** The runs that have left anything in the cluster, newest first. */
export function journalOf(state: ClusterState): JournalledRun[] {
	const records = state.journalled();
	const found = records.flatMap((record) => journalOn(record).changes.map((change) => ({record, change})));
	const damaged = records.flatMap((record) => journalOn(record).unreadable.map((id) => ({record, id})));
	const foundByRun = groupBy(found, ({change}) => change.run.id);
	const runs = unique([...foundByRun.keys(), ...damaged.map(({id}) => id)]).map((id) => {
		const ofRun = foundByRun.get(id) ?? [];
		// A scale's label has no room for a title. A resumed run is known by the process that wrote last.
		const byPreference = ofRun
			.map(({change}) => change)
			.toSorted((a, b) => Number(a.field === 'replicas') - Number(b.field === 'replicas') || b.at - a.at);
		const run = byPreference[0]?.run ?? {id, owner: 'unknown', pid: 0, title: 'unreadable', startedAt: 0};
		return {
			...run,
			isMine: run.owner === currentOwner(),
			isRunning: isRunning(run, Math.max(0, ...ofRun.map(({change}) => change.at))),
			changes: ofRun
				.filter(({record, change}) => change.field !== 'note' && isInEffect(change, record))
				.map(({record, change}) => describeChange(change, record)),
			unreadable: damaged.filter((entry) => entry.id === id).map(({record}) => nameOf(record)),
		};
	});
	return runs.toSorted((a, b) => b.startedAt - a.startedAt);
}

/** The runs that have a note, or a change still in effect, on this node. */
export function runsUsing(node: Node): Run[] {
	const changes = journalOn(node).changes.filter((change) => isInEffect(change, node));
	return [...new Map(changes.map(({run}) => [run.id, run])).values()];
}

export type JournalNote = {readonly run: Run; readonly key: string; readonly value: string; readonly at: number};

/** Oldest first, in the order the API server accepted them. */
export const notesOf = (node: Node): JournalNote[] =>
	journalOn(node).changes.flatMap((change) =>
		change.field === 'note' ? {run: change.run, key: change.key, value: change.written ?? '', at: change.at} : [],
	);
