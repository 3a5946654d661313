import type {ApiObject} from '../objects.ts';
import {kinds, type Kind} from '../kinds.ts';
import type {AnyRecord} from '../records.ts';
import {withCordonMarks} from './cordon.ts';
import {readMeta, writeMeta} from './meta.ts';
import {withEnforcedSince} from './namespace.ts';
import {readNode, writeNode} from './node.ts';
import {readPod, writePod} from './pod.ts';
import {prune} from './prune.ts';
import {withUnapplied} from './unapplied.ts';

/** The record for an object of a known kind. Items of a typed list do not carry their own. */
export function readAs(kind: Kind, object: ApiObject): AnyRecord {
	if (kind === 'Pod') {
		return readPod(object);
	}

	if (kind === 'Node') {
		return readNode(withCordonMarks(object));
	}

	const given = {...object, spec: object.spec ?? {}, status: object.status ?? {}};
	const body = prune<Record<string, unknown>>(given, kinds[kind].shape);
	const metadata = kind === 'Namespace' ? withEnforcedSince(object.metadata) : object.metadata;
	const record: unknown = Object.assign(readMeta(kind, metadata), body);
	return Object.assign(record as AnyRecord, {annotations: withUnapplied(record as AnyRecord, object)});
}

function writeBody(record: AnyRecord): Record<string, unknown> {
	if (record.kind === 'Pod') {
		return writePod(record);
	}

	return record.kind === 'Node'
		? writeNode(record)
		: Object.fromEntries(Object.entries(record).filter(([field]) => field in kinds[record.kind].fields));
}

/** A record as an API object that holds placement data only, and reads back as the same record. */
export const toApiObject = (record: AnyRecord): ApiObject => ({
	apiVersion: kinds[record.kind].apiVersion,
	kind: record.kind,
	metadata: writeMeta(record),
	...writeBody(record),
});
