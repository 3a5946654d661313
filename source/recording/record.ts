import {appendFileSync, closeSync, openSync, rmSync} from 'node:fs';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {toApiObject} from '../api/read/index.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {formatHeader} from '../files/formats.ts';
import {captureOf, storedJson, type InEnglish} from '../files/header.ts';
import {inChunks, recordsOf} from '../files/snapshot.ts';
import {fileError, nameOf} from '../files/text.ts';
import {follow, type Entry, type Recorder} from './recording.ts';

const line = (value: unknown) => `${JSON.stringify(value)}\n`;

function lineOf(entry: Entry, inEnglish: InEnglish): string {
	const {at} = entry;
	if (entry.type === 'change') {
		const {before, after} = entry;
		return line(after ? {at, put: toApiObject(after)} : {at, remove: {kind: before?.kind, key: before?.key}});
	}

	if (entry.type === 'aside') {
		return `${storedJson({at, aside: entry.topic, data: entry.data}, inEnglish)}\n`;
	}

	const said =
		entry.type === 'link'
			? {link: {stale: entry.reason}}
			: {note: {verb: entry.verb, subject: entry.subject, detail: entry.detail}};
	return `${storedJson({at, ...said}, inEnglish)}\n`;
}

function* opening(cluster: Cluster, inEnglish: InEnglish): Generator<string> {
	const records = recordsOf(cluster.state);
	yield `${storedJson({...formatHeader('recording'), ...captureOf(cluster), objects: records.length}, inEnglish)}\n`;
	for (const record of records) {
		yield line({put: toApiObject(record)});
	}
}

function create(path: string): number {
	try {
		return openSync(path, 'ax');
	} catch (error) {
		throw (error as NodeJS.ErrnoException).code === 'EEXIST'
			? new InputError(message('recording-exists', nameOf(path)), message('record-elsewhere'))
			: fileError('write', path, error);
	}
}

/**
Records a cluster, from when it is loaded, into a new file. Each line is written as it happens, so a crash loses none.

A full disk must not break off a drill halfway: the recording ends there, and `stop` throws.
*/
export function record(cluster: Cluster, path: string, inEnglish: InEnglish): Recorder {
	const file = create(path);
	let failure: InputError | undefined;
	let stage: 'waiting' | 'recording' | 'stopped' = 'waiting';
	const write = (text: string) => {
		try {
			if (!failure && stage === 'recording') {
				appendFileSync(file, text);
			}
		} catch (error) {
			failure = fileError('write', path, error);
		}
	};

	const follower = follow(cluster, {
		begin() {
			stage = 'recording';
			for (const chunk of inChunks(opening(cluster, inEnglish))) {
				write(chunk);
			}
		},
		add(entry) {
			write(lineOf(entry, inEnglish));
		},
	});

	return {
		...follower,
		stop() {
			if (stage === 'stopped') {
				return;
			}

			follower.stop();
			write(line({at: cluster.now(), end: true}));
			closeSync(file);
			if (stage === 'waiting') {
				rmSync(path, {force: true});
			}

			stage = 'stopped';
			if (failure) {
				throw failure;
			}
		},
	};
}
