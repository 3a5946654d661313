import {difference, partition, union} from 'es-toolkit';
import {
	covers,
	findWorkload,
	hasExpired,
	lapseOf,
	sortAcceptances,
	workloadsIn,
	type Acceptance,
} from '../audit/gate/acceptances.ts';
import {InputError} from '../base/errors.ts';
import {nearestWord} from '../base/spelling.ts';
import type {ClusterState} from '../state/state.ts';
import {message} from '../base/message.ts';
import {causeNames, causes, type Cause} from '../forecast/causes.ts';
import type {Risk} from '../forecast/types.ts';
import {admits, termOf} from '../operations/accept-terms.ts';
import type {DrainOptions} from '../operations/action.ts';

/** The cause, the one workload or the pattern that each word of `--accept` names. */
export function resolveAccepted(state: ClusterState, words: readonly string[]): string[] {
	const workloads = words.length > 0 ? workloadsIn(state) : [];
	return words.map((word) => {
		const cause = causeNames.find((cause) => cause === word);
		if (cause && causes[cause].isNeverAccepted) {
			throw new InputError(message('never-accepted', cause));
		}

		const found = cause ?? findWorkload(workloads, word);
		if (found === undefined) {
			throw new InputError(message('nothing-to-accept', word, nearestWord(word, [...causeNames, ...workloads])));
		}

		return found;
	});
}

/** What `--accept` and `--accept-file` admit together. An audit shares the file, so no entry is an error here. */
export function acceptedFor(state: ClusterState, words: readonly string[] = [], entries: readonly Acceptance[] = []) {
	const typed = resolveAccepted(state, words);
	const {holding, lapses} = sortAcceptances(state, entries);
	const [refused, allowed] = partition(holding, ({cause}) => Boolean(cause && causes[cause].isNeverAccepted));
	const acceptances = allowed.filter((entry) => !typed.includes(termOf(entry)));
	const filed = acceptances.map((entry) => termOf(entry));
	const warnings = [...lapses, ...refused.map((entry) => lapseOf(entry, 'refused'))].map(({text}) => text);
	return {accept: union(typed, filed), filed, acceptances, allowed, warnings};
}

/** Accepting does not make a drain complete, so what blocks one always counts. */
export const isAcceptedBy =
	(accept: readonly string[]) =>
	({verdict, cause, workload}: Risk): boolean =>
		verdict !== 'blocked' && !causes[cause].isNeverAccepted && accept.some((term) => admits(term, cause, workload));

type Accepting = {
	readonly drain: DrainOptions;
	readonly accept: readonly string[];
	readonly acceptances?: readonly Acceptance[];
	readonly accepted: ReadonlyArray<{readonly cause: Cause; readonly workload: string}>;
};

/** A plan as it holds today, the entries that have expired since it was made, and those of them that it counted on. */
export function withoutExpired<Made extends Accepting>(made: Made) {
	const [expired, acceptances] = partition(made.acceptances ?? [], (entry) => hasExpired(entry));
	const termsOf = (entries: readonly Acceptance[]) => entries.map((entry) => termOf(entry));
	const accept = difference(made.accept, difference(termsOf(expired), termsOf(acceptances)));
	const [accepted, lost] = partition(made.accepted, ({cause, workload}) =>
		accept.some((term) => admits(term, cause, workload)),
	);
	const drain = {...made.drain, accept: made.drain.accept && accept};
	return {
		plan: expired.length > 0 ? {...made, drain, accept, acceptances, accepted} : made,
		expired: expired.map((entry) => lapseOf(entry, 'expired').text),
		needed: expired
			.filter((entry) => lost.some((risk) => covers(entry, risk)))
			.map((entry) => lapseOf(entry, 'expired').text),
	};
}
