import {each, fieldOf, required, type Field} from '../api/fields/declare.ts';
import {FieldError, formatPath, map, text, time} from '../api/fields/rules.ts';
import {isReferenced, kindNames, versionOneKinds} from '../api/kinds.ts';
import {isMessage, message, type Sayable} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import type {ClusterState} from '../state/state.ts';
import {ParseError, type Place} from './parse-error.ts';

/** What a snapshot and a recording both say of their cluster. */
const captureField = fieldOf({
	capturedAt: required(time),
	cluster: required({...each(required(text), 'name', 'mode'), version: text}),
	kinds: [text],
	gaps: map(text),
	searched: [{kind: required(text), scopes: [text]}],
});

export type Capture = typeof captureField.type;

/** Puts a message into the English that files keep, whatever the locale. */
export type InEnglish = (text: Sayable) => string;

export const storedJson = (value: unknown, inEnglish: InEnglish): string =>
	JSON.stringify(value, (_key, member: unknown) => (isMessage(member) ? inEnglish(member) : member));

export function captureOf(cluster: Cluster) {
	const {name, mode, version} = cluster.identity;
	const capturedAt = new Date(cluster.now()).toISOString();
	const gaps = Object.fromEntries(cluster.state.gaps);
	const searched = [...cluster.state.searched].map(([kind, scopes]) => ({kind, scopes: [...scopes]}));
	return {capturedAt, cluster: {name, mode, version}, kinds: kindNames, gaps, searched};
}

/** Checks a part of one of kubedrill's own files. */
export function checkStored<Value>({rule}: Field<Value>, value: unknown, where: Place): Value {
	try {
		return rule(value, false) as Value;
	} catch (error) {
		throw error instanceof FieldError
			? new ParseError(where, message('stored-field', formatPath(error.path), error.problem), message('file-damaged'))
			: error;
	}
}

/** Checks a header, and notes in `state` the kinds that could not be read at the time, or were not asked for. */
export function readCapture(header: unknown, where: Place, state: ClusterState): Capture {
	const capture = checkStored(captureField, header, where);
	const held: readonly string[] = capture.kinds ?? versionOneKinds;
	const notHeld = message(capture.kinds ? 'kind-not-held' : 'first-release-file');
	for (const kind of kindNames) {
		const reason = capture.gaps?.[kind] ?? (held.includes(kind) ? undefined : notHeld);
		if (reason !== undefined) {
			state.gaps.set(kind, reason);
		}

		const whole = reason === undefined && isReferenced(kind) ? [''] : undefined;
		const scopes = capture.searched ? capture.searched.find((each) => each.kind === kind)?.scopes : whole;
		if (scopes) {
			state.searched.set(kind, new Set(scopes));
		}
	}

	return capture;
}
