import path from 'node:path';
import {InputError} from '../base/errors.ts';
import {type Fields} from '../base/fields.ts';
import {kindNames, type Kind} from '../api/kinds.ts';
import {readAs} from '../api/read/index.ts';
import type {AnyRecord} from '../api/records.ts';
import {ClusterState} from '../state/state.ts';
import {checkKind, checkObject} from '../files/check.ts';
import {hasFormat} from '../files/formats.ts';
import {checkStored, readCapture} from '../files/header.ts';
import {between, boolean, count, each, fields, oneOf, text, type Rule} from '../files/rules.ts';
import {TextWindow} from '../files/window.ts';
import {replace, type Entry, type Remark, type Recording} from './recording.ts';

type Line = {
	readonly at?: number;
	readonly put?: Fields;
	readonly remove?: {readonly kind: Kind; readonly key: string};
	readonly note?: Remark;
	readonly link?: {readonly stale?: string};
	readonly end?: boolean;
};

const latestTime = 8.64e15;
const instant: Rule = (value, isWritten) =>
	between(0, latestTime)(typeof value === 'number' ? Math.round(value) : value, isWritten);

const lineRule = fields({
	at: instant,
	put: fields({}),
	remove: fields({kind: oneOf(...kindNames), key: text}, 'kind', 'key'),
	note: fields(each(text, 'verb', 'subject', 'detail'), 'verb', 'subject'),
	link: fields({stale: text}),
	end: boolean,
});

function parseOrUndefined(json: string): unknown {
	try {
		return JSON.parse(json);
	} catch {
		return undefined;
	}
}

/** A line that does not parse is undefined. A crash can tear the last one, which is left out. */
async function* linesOf(window: TextWindow): AsyncGenerator<{value: unknown; where: string}> {
	while (await window.find((text) => text[0])) {
		const {where} = window;
		const end = await window.find((text) => text.indexOf('\n') + 1 || undefined);
		const json = window.take(end ?? Infinity).trim();
		const value = parseOrUndefined(json);
		if (value !== undefined || (json && (await window.find((text) => /\S/.exec(text) ?? undefined)))) {
			yield {value, where};
		}
	}
}

function recordOf(value: Fields, where: string): AnyRecord | undefined {
	const kind = checkKind(value, where);
	return kind && readAs(kind, checkObject(value, kind, where, false));
}

function entryOf({put, remove, note, link}: Line, at: number, where: string, state: ClusterState): Entry | undefined {
	if (note) {
		return {...note, type: 'note', at};
	}

	if (link) {
		return {type: 'link', at, reason: link.stale};
	}

	const after = put && recordOf(put, where);
	const target = after ?? remove;
	const before = target && state.get(target.kind, target.key);
	replace(state, before, after);
	return (before ?? after) ? {type: 'change', at, before, after} : undefined;
}

async function readLines(window: TextWindow): Promise<Recording> {
	const lines = linesOf(window);
	const first = await lines.next();
	const header = first.done ? undefined : first.value.value;
	if (!hasFormat(header, 'recording', window.name)) {
		throw new InputError(
			`${window.name} is not a recording.`,
			'Make one with --record FILE. Open a snapshot with --from.',
		);
	}

	const state = new ClusterState();
	const {capturedAt, cluster} = readCapture(header, `${window.name}:1`, state);
	let {objects} = checkStored<{objects: number}>(fields({objects: count}, 'objects'), header, `${window.name}:1`);
	let latest: ClusterState | undefined;
	let end = Date.parse(capturedAt);
	let isComplete = false;
	const entries: Entry[] = [];
	for await (const {value, where} of lines) {
		if (value === undefined) {
			throw new InputError(
				`${where}: this line is not valid JSON.`,
				'The lines before it can be played: cut the file there.',
			);
		}

		const line = checkStored<Line>(lineRule, value, where);
		if (objects > 0) {
			entryOf(line, end, where, state);
			objects--;
			continue;
		}

		// The machine's clock may have been set back meanwhile.
		end = Math.max(end, line.at ?? end);
		isComplete = line.end ?? false;
		const entry = entryOf(line, end, where, (latest ??= state.fork()));
		if (entry) {
			entries.push(entry);
		}
	}

	if (objects > 0) {
		throw new InputError(
			`${window.name} ends before the whole cluster was written.`,
			'There is nothing to play: record again.',
		);
	}

	const identity = {
		name: path.basename(window.name),
		origin: `${cluster.name} (${cluster.mode})`,
		version: cluster.version,
	};
	return {identity, state, start: Date.parse(capturedAt), end, entries, isComplete};
}

export async function readTape(file: string): Promise<Recording> {
	const window = new TextWindow(file);
	try {
		return await readLines(window);
	} finally {
		await window.close();
	}
}
