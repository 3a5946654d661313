import {existsSync} from 'node:fs';
import {realpath, rename, rm, stat, writeFile} from 'node:fs/promises';
import process from 'node:process';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {kindNames} from '../api/kinds.ts';
import {toApiObject} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import type {ClusterState} from '../state/state.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {formatHeader} from './formats.ts';
import {captureOf, storedJson, type InEnglish} from './header.ts';
import {fileError, megabyte, nameOf, streamText} from './text.ts';

export const recordsOf = (state: ClusterState): AnyRecord[] => kindNames.flatMap((kind) => state.all(kind));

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
export function* snapshotLines(cluster: Cluster, inEnglish: InEnglish): Generator<string> {
	// Listed at once, so that a live cluster's changes during the write do not mix two moments.
	const records = recordsOf(cluster.state);
	yield `${storedJson({...formatHeader('snapshot'), ...captureOf(cluster)}, inEnglish).slice(0, -1)},"items":[\n`;
	for (const [index, record] of records.entries()) {
		yield `${JSON.stringify(toApiObject(record))}${index < records.length - 1 ? ',' : ''}\n`;
	}

	yield ']}\n';
}

async function isReplaceable(path: string): Promise<boolean> {
	const stats = await stat(path);
	const pieces = streamText(path);
	const first = stats.isFile() ? await pieces.next() : undefined;
	await pieces.return(undefined);
	return (
		first !== undefined && (stats.size === 0 || String(first.value).includes(`"${formatHeader('snapshot').format}"`))
	);
}

/** An earlier snapshot may be replaced. Anything else may be the only copy of something. */
export async function checkTarget(path: string): Promise<void> {
	if (existsSync(path) && !(await isReplaceable(path))) {
		throw new InputError(message('target-not-a-snapshot', nameOf(path)), message('choose-another-name'));
	}
}

/** The file appears whole or not at all. */
export async function saveSnapshot(cluster: Cluster, path: string, inEnglish: InEnglish): Promise<void> {
	await checkTarget(path);
	const target = existsSync(path) ? await realpath(path) : path;
	const draft = `${target}.${process.pid}.tmp`;
	try {
		await writeFile(draft, inChunks(snapshotLines(cluster, inEnglish)), {flush: true});
		await rename(draft, target);
	} catch (error) {
		await rm(draft, {force: true});
		throw fileError('write', path, error);
	}
}
