import {stat} from 'node:fs/promises';
import {writeFile} from 'atomically';
import {InputError} from '../../model/errors.ts';
import {kindNames} from '../../model/kinds.ts';
import {toApiObject} from '../../model/read/index.ts';
import type {AnyRecord} from '../../model/records.ts';
import type {ClusterState} from '../../model/state.ts';
import type {Cluster} from '../cluster.ts';
import {formatHeader} from './formats.ts';
import {captureOf} from './header.ts';
import {fileError, megabyte, nameOf, streamText} from './text.ts';

export const recordsOf = (state: ClusterState): AnyRecord[] => kindNames.flatMap(kind => state.all(kind));

/** Joins short texts, so that they take few writes. */
export function* inChunks(texts: Iterable<string>): Generator<string> {
	let chunk = '';
	for (const text of texts) {
		chunk += text;
		if (chunk.length >= megabyte / 16) {
			yield chunk;
			chunk = '';
		}
	}

	yield chunk;
}

/** One JSON document, with an object on each line so that `grep` and `diff` work on it. */
export function* snapshotLines(cluster: Cluster): Generator<string> {
	const records = recordsOf(cluster.state);
	yield `${JSON.stringify({...formatHeader('snapshot'), ...captureOf(cluster)}).slice(0, -1)},"items":[\n`;
	for (const [index, record] of records.entries()) {
		yield `${JSON.stringify(toApiObject(record))}${index < records.length - 1 ? ',' : ''}\n`;
	}

	yield ']}\n';
}
