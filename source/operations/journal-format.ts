import {partition} from 'es-toolkit';
import {journalPrefix, surgeSuffix} from '../state/indexes.ts';
import type {Reference} from '../api/kinds.ts';
import {memoize} from '../base/memo.ts';
import type {AnyRecord} from '../api/records.ts';
import type {Field} from './fields.ts';
import type {Run} from './run.ts';

const version = 1;

/** One field that one run changed on one object. */
export type JournalledChange = Field & {
	readonly run: Run;
	readonly prior?: string;
	readonly written?: string;
	readonly at: number;
	/** It lasts only until a pod has moved. */
	readonly isSurge?: true;
	/** The field's manager, where a command of the run's wrote it. */
	readonly setBy?: string;
};

type Entry = Omit<Run, 'id'> & {readonly version: number; readonly changes: Array<Omit<JournalledChange, 'run'>>};

/** A creation or an edit names its object, so that a copy of the annotation on another object undoes nothing there. */
export const creationKey = ({kind, namespace = '', name}: Reference): string => `${kind}/${namespace}/${name}`;

const fieldNames = new Set([
	'cordon',
	'replicas',
	'power',
	'label',
	'note',
	'created',
	'taint',
	'edit',
	'removed',
	'minReplicas',
	'maxReplicas',
]);

function readAnnotation(id: string, text: string): JournalledChange[] | undefined {
	try {
		const {version: written, changes, owner, pid, title, startedAt} = JSON.parse(text) as Entry;
		const run = {id, owner: String(owner), pid: Number(pid), title: String(title), startedAt: Number(startedAt)};
		const isReadable = written === version && changes.every(({field}) => fieldNames.has(field));
		return isReadable ? (changes.map((change) => ({...change, run})) as JournalledChange[]) : undefined;
	} catch {
		return undefined;
	}
}

function writeAnnotation({owner, pid, title, startedAt}: Run, changes: readonly JournalledChange[]): string {
	const entry: Entry = {version, owner, pid, title, startedAt, changes: changes.map(({run, ...change}) => change)};
	return JSON.stringify(entry);
}

// A Deployment copies its annotations to its ReplicaSets, and a rollback copies them back. Labels stay put, so a scale
// is journalled in one: version, prior, written, time, process, user and host.
const scalePattern = /^v1_(\w+?)_(\w+?)_(\w+?)_(\w+?)_(.*)_(.*)$/;

/** Ends the key of a label that vouches for a Deployment's edit: without it, the annotation is one that has come back. */
const editSuffix = '.edit';

export const isDeploymentEdit = (change: JournalledChange): boolean =>
	change.field === 'edit' && change.key.startsWith('Deployment/');

function readLabel(key: string, text: string): JournalledChange[] | undefined {
	const parts = scalePattern.exec(text);
	if (!parts) {
		return undefined;
	}

	const [prior, written, at = 0, pid = 0] = parts.slice(1, 5).map((part) => Number.parseInt(part, 36));
	const owner = `${parts[5]}@${parts[6]}`;
	if (key.endsWith(editSuffix)) {
		const id = key.slice(0, -editSuffix.length);
		return [{field: 'edit', key: '', run: {id, owner, pid, title: 'edit', startedAt: at}, at}];
	}

	const isSurge = key.endsWith(surgeSuffix);
	const id = isSurge ? key.slice(0, -surgeSuffix.length) : key;
	const run = {id, owner, pid, title: isSurge ? 'surge' : 'scale', startedAt: at};
	return [{field: 'replicas', run, prior: String(prior), written: String(written), at, ...(isSurge && {isSurge})}];
}

function writeLabel({run, prior, written, at}: JournalledChange): string {
	const numbers = [prior, written, at, run.pid].map((part) => Math.round(Number(part)).toString(36));
	return [`v${version}`, ...numbers, ...run.owner.split('@')].join('_');
}

/** Leaves out what came with a copied edit. An edit has no `written` if a rollback has taken its annotation away. */
function withoutCopies(record: AnyRecord, changes: JournalledChange[], seals: readonly JournalledChange[]) {
	const isOwn = (change: JournalledChange) => 'key' in change && change.key === creationKey(record);
	const isSealed = ({run}: JournalledChange) => seals.some((seal) => seal.run.id === run.id);
	const edits = changes.filter(({field}) => field === 'edit');
	const copied = edits.filter((edit) => !isOwn(edit) || (isDeploymentEdit(edit) && !isSealed(edit)));
	const isCopy = ({field, run}: JournalledChange) =>
		field !== 'replicas' && copied.some((edit) => edit.run.id === run.id);
	const lost = seals.filter(({run}) => !edits.some((edit) => edit.run.id === run.id));
	return [
		...changes.filter((change) => (change.field === 'created' ? isOwn(change) : !isCopy(change))),
		...lost.map(({run, at}): JournalledChange => ({field: 'edit', key: creationKey(record), run, at})),
	];
}

/** The changes on an object, oldest first, and the runs whose entry there is damaged or in a later format. */
export const journalOn = memoize((record: AnyRecord): {changes: readonly JournalledChange[]; unreadable: string[]} => {
	const entriesIn = (fields: AnyRecord['labels'], read: typeof readLabel) =>
		Object.entries(fields)
			.filter(([key]) => key.startsWith(journalPrefix))
			.map(([key, text]) => ({id: key.slice(journalPrefix.length), text}))
			.map(({id, text}) => ({id, changes: read(id, text)}));
	const entries = [...entriesIn(record.annotations, readAnnotation), ...entriesIn(record.labels, readLabel)];
	const [seals, changes] = partition(
		entries.flatMap(({changes}) => changes ?? []),
		(change) => change.field === 'edit' && change.key === '',
	);
	return {
		changes: withoutCopies(record, changes, seals).toSorted((a, b) => a.at - b.at),
		unreadable: entries.filter(({changes}) => !changes).map(({id}) => id),
	};
});

/** The labels and annotations that hold these changes. */
export function journalEntries(changes: readonly JournalledChange[]) {
	const labels: Record<string, string> = {};
	const annotations: Record<string, string> = {};
	for (const change of changes) {
		const {id} = change.run;
		if (isDeploymentEdit(change)) {
			labels[journalPrefix + id + editSuffix] = writeLabel({...change, prior: '0', written: '0'});
		}

		if (change.field === 'replicas') {
			labels[journalPrefix + id + (change.isSurge ? surgeSuffix : '')] = writeLabel(change);
		} else {
			const ofRun = changes.filter(({run, field}) => run.id === id && field !== 'replicas');
			annotations[journalPrefix + id] = writeAnnotation(change.run, ofRun);
		}
	}

	return {labels, annotations};
}
