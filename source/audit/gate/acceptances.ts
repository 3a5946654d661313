// The risks that someone has taken on for a time, as `--accept-file` lists them.
import {splitWorkloadId} from '../../api/kinds.ts';
import {unique} from '../../base/collections.ts';
import {InputError} from '../../base/errors.ts';
import {message, type Message} from '../../base/message.ts';
import type {Cause} from '../../forecast/causes.ts';
import {admits, namesWorkload, termOf} from '../../operations/accept-terms.ts';
import type {ClusterState} from '../../state/state.ts';

/** `expires` is a date, which holds through that day on this machine's clock, or a date and time. */
export type Grounds = {readonly reason: string; readonly owner: string; readonly expires: string};

/** It names a workload, a cause or both. */
export type Acceptance = Grounds & {readonly workload?: string; readonly cause?: Cause};

/** An entry that accepts nothing. */
export type Lapse = Acceptance & {readonly status: 'expired' | 'unmatched' | 'refused'; readonly text: Message};

export function lapseOf(entry: Acceptance, status: Lapse['status']): Lapse {
	return {...entry, status, text: message(`acceptance-${status}`, termOf(entry), entry.owner, entry.expires)};
}

const endOf = (expires: string) => Date.parse(expires.includes('T') ? expires : `${expires}T23:59:59.999`);

/** By today's date, and never by a cluster's clock: a dump's stands still. A date that is none has passed. */
export const hasExpired = ({expires}: Pick<Grounds, 'expires'>, at = Date.now()): boolean => at > (endOf(expires) || 0);

export const workloadsIn = (state: ClusterState): string[] => unique(state.all('Pod').map((pod) => pod.workload));

function spellingsOf(workload: string): string[] {
	const {namespace, kind, name} = splitWorkloadId(workload);
	return [workload, `${namespace}/${name}`, `${kind}/${name}`, name].map((spelling) => spelling.toLowerCase());
}

/** `shop/*`, or `shop/Job/report-*`. */
export const isPattern = (word: string): boolean => /^[^\s*/]+\/(?:[^\s*/]+\/[^\s*/]*)?\*$/.test(word);

/** The id of the one workload that a word names, or the word if it is a pattern that names any. */
export function findWorkload(workloads: readonly string[], word: string): string | undefined {
	if (isPattern(word)) {
		return workloads.some((id) => namesWorkload(word, id)) ? word : undefined;
	}

	const spelling = word.toLowerCase();
	const found = workloads.filter((id) => id.toLowerCase().endsWith(spelling.split('/').at(-1)!));
	const ids = found.filter((id) => spellingsOf(id).includes(spelling));
	if (ids.length > 1) {
		throw new InputError(message('accept-is-ambiguous', word, ids));
	}

	return ids[0];
}

/** The entries that hold today, with their workloads named in full, and those that have expired or name none. */
export function sortAcceptances(state: ClusterState, entries: readonly Acceptance[]) {
	const workloads = entries.length > 0 ? workloadsIn(state) : [];
	const holding: Acceptance[] = [];
	const lapses: Lapse[] = [];
	for (const entry of entries) {
		if (hasExpired(entry)) {
			lapses.push(lapseOf(entry, 'expired'));
			continue;
		}

		const workload = entry.workload && findWorkload(workloads, entry.workload);
		if (entry.workload && !workload) {
			lapses.push(lapseOf(entry, 'unmatched'));
		} else {
			holding.push({...entry, workload});
		}
	}

	return {holding, lapses};
}

type Problem = {readonly cause: Cause; readonly workload: string};

export const covers = (entry: Acceptance, {cause, workload}: Problem): boolean =>
	admits(termOf(entry), cause, workload);

const precisionOf = ({workload, cause}: Acceptance) =>
	(workload ? 2 + 2 * Number(!isPattern(workload)) : 0) + Number(cause !== undefined);

/** Of the entries that cover a problem, the one that names it most closely speaks for it. */
export function groundsFor(entries: readonly Acceptance[], problem: Problem): Grounds | undefined {
	const [entry] = entries.filter((each) => covers(each, problem)).toSorted((a, b) => precisionOf(b) - precisionOf(a));
	return entry && {reason: entry.reason, owner: entry.owner, expires: entry.expires};
}
