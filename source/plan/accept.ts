import {unique} from '../base/collections.ts';
import {InputError} from '../base/errors.ts';
import {splitWorkloadId} from '../api/kinds.ts';
import {nearestWord} from '../base/spelling.ts';
import type {ClusterState} from '../state/state.ts';
import {message} from '../base/message.ts';
import {causeNames, causes} from '../forecast/causes.ts';
import type {Risk} from '../forecast/types.ts';

function spellingsOf(workload: string): string[] {
	const {namespace, kind, name} = splitWorkloadId(workload);
	return [workload, `${namespace}/${name}`, `${kind}/${name}`, name].map((spelling) => spelling.toLowerCase());
}

/** The cause, or the one workload, that each word of `--accept` names. */
export function resolveAccepted(state: ClusterState, words: readonly string[]): string[] {
	const workloads = words.length > 0 ? unique(state.all('Pod').map((pod) => pod.workload)) : [];
	return words.map((word) => {
		const cause = causeNames.find((cause) => cause === word);
		if (cause && causes[cause].isNeverAccepted) {
			throw new InputError(message('never-accepted', cause));
		}

		const [found, ...others] = cause ? [cause] : workloads.filter((id) => spellingsOf(id).includes(word.toLowerCase()));
		if (found === undefined) {
			throw new InputError(message('nothing-to-accept', word, nearestWord(word, [...causeNames, ...workloads])));
		}

		if (others.length > 0) {
			throw new InputError(message('accept-is-ambiguous', word, [found, ...others]));
		}

		return found;
	});
}

/** Accepting does not make a drain complete, so what blocks one always counts. */
export const isAcceptedBy =
	(accept: readonly string[]) =>
	({verdict, cause, workload}: Risk): boolean =>
		verdict !== 'blocked' && !causes[cause].isNeverAccepted && (accept.includes(cause) || accept.includes(workload));
