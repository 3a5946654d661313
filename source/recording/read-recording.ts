import path from 'node:path';
import {attempt} from 'es-toolkit/util';
import {plainLine} from '../base/text.ts';
import {InputError} from '../base/errors.ts';
import {message} from '../base/message.ts';
import {knownKind} from '../api/kinds.ts';
import {readAs} from '../api/read/index.ts';
import {dropIdleGaps} from '../state/gaps.ts';
import {ClusterState} from '../state/state.ts';
import {checkKind, checkObject} from '../files/check.ts';
import {hasFormat} from '../files/formats.ts';
import {checkStored, readCapture} from '../files/header.ts';
import {each, fieldOf, required} from '../api/fields/declare.ts';
import {between, boolean, count, text, type Rule} from '../api/fields/rules.ts';
import {ParseError, type Place} from '../files/parse-error.ts';
import {TextWindow} from '../files/window.ts';
import {replace, type Entry, type Recording} from './recording.ts';

const latestTime = 8.64e15;
const instant: Rule<number> = (value, isWritten) =>
	between(0, latestTime)(typeof value === 'number' ? Math.round(value) : value, isWritten);

const lineField = fieldOf({
	at: instant,
	put: {},
	remove: each(required(text), 'kind', 'key'),
	note: {verb: required(text), ...each(text, 'subject', 'detail')},
	link: {stale: text},
	aside: text,
	end: boolean,
});

type Line = typeof lineField.type;

/** A line that does not parse is undefined. A crash can tear the last one, which is left out. */
async function* linesOf(window: TextWindow): AsyncGenerator<{value: unknown; where: Place}> {
	while (await window.find((text) => text[0])) {
		const {where} = window;
		const end = await window.find((text) => text.indexOf('\n') + 1 || undefined);
		const json = window.take(end ?? Infinity).trim();
		const [error, value] = attempt((): unknown => JSON.parse(json));
		if (!error || (json && (await window.find((text) => /\S/.exec(text) ?? undefined)))) {
			yield {value: error ? undefined : value, where};
		}
	}
}

function entryOf({put, remove, note, link}: Line, at: number, where: Place, state: ClusterState): Entry | undefined {
	if (note) {
		return {...note, subject: note.subject ?? '', type: 'note', at};
	}

	if (link) {
		return {type: 'link', at, reason: link.stale};
	}

	const putKind = put && checkKind(put, where);
	const after = put && putKind && readAs(putKind, checkObject(put, putKind, where, false));
	const target = after ?? remove;
	// A later kubedrill may have recorded kinds that this one does not know.
	const kind = target && knownKind(target);
	const before = kind && state.get(kind, target.key);
	replace(state, before, after);
	return (before ?? after) ? {type: 'change', at, before, after} : undefined;
}

async function readLines(window: TextWindow, file: string): Promise<Recording> {
	const lines = linesOf(window);
	const first = await lines.next();
	const header = first.done ? undefined : first.value.value;
	if (!hasFormat(header, 'recording', window.name)) {
		throw new InputError(message('not-a-recording', window.name), message('make-a-recording'));
	}

	const state = new ClusterState();
	const top = {file: window.name, line: 1};
	const {capturedAt, cluster} = readCapture(header, top, state);
	let {objects} = checkStored(fieldOf({objects: required(count)}), header, top);
	let latest: ClusterState | undefined;
	let end = Date.parse(capturedAt);
	let isComplete = false;
	const entries: Entry[] = [];
	for await (const {value, where} of lines) {
		if (value === undefined) {
			throw new ParseError(where, message('line-not-json'), message('cut-file-there'));
		}

		const line = checkStored(lineField, value, where);
		if (objects > 0) {
			entryOf(line, end, where, state);
			objects--;
			continue;
		}

		// The machine's clock may have been set back meanwhile.
		end = Math.max(end, line.at ?? end);
		isComplete = line.end ?? false;
		const entry: Entry | undefined =
			line.aside === undefined
				? entryOf(line, end, where, (latest ??= state.fork()))
				: {type: 'aside', at: end, topic: line.aside, data: (value as {data?: unknown}).data};
		if (entry) {
			entries.push(entry);
		}
	}

	if (objects > 0) {
		throw new InputError(message('recording-cut-short', window.name), message('record-again'));
	}

	dropIdleGaps(state);
	const origin = message('recorded-on', cluster.name, cluster.mode);
	const identity = {name: plainLine(path.basename(file)), origin, version: cluster.version ?? ''};
	return {identity, state, start: Date.parse(capturedAt), end, entries, isComplete};
}

export async function readRecording(file: string): Promise<Recording> {
	const window = new TextWindow(file);
	try {
		return await readLines(window, file);
	} finally {
		await window.close();
	}
}
