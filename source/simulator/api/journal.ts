// A twin notes in its journal that it stopped a machine, and reads there what to start again. Neither needs an API.
import {isDeepStrictEqual} from 'node:util';
import {pickBy} from 'es-toolkit';
import type {AnyRecord} from '../../api/records.ts';
import {journalPrefix} from '../../state/indexes.ts';

function entriesOf({labels, annotations}: AnyRecord, areJournal: boolean) {
	const isWanted = (_: string, key: string) => key.startsWith(journalPrefix) === areJournal;
	return {labels: pickBy(labels, isWanted), annotations: pickBy(annotations, isWanted)};
}

const withoutJournal = (record: AnyRecord) => ({...record, ...entriesOf(record, false)});
const journalSizeOf = (record: AnyRecord) => JSON.stringify(entriesOf(record, true)).length;

export const changesOnlyJournal = (old: AnyRecord, record: AnyRecord): boolean =>
	old.annotations !== record.annotations && isDeepStrictEqual(withoutJournal(old), withoutJournal(record));

export const isUndoing = (old: AnyRecord, record: AnyRecord): boolean =>
	old.annotations !== record.annotations && journalSizeOf(record) < journalSizeOf(old);
