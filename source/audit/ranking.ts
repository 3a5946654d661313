// The order in which an operator would want to act.
import {priorityOf} from '../api/pods.ts';
import type {Code} from '../base/message.ts';
import {compareText} from '../base/text.ts';
import {causeNames, causes} from '../forecast/causes.ts';
import type {Risk, Verdict} from '../forecast/types.ts';
import {verdicts} from '../forecast/verdict.ts';
import type {ClusterState} from '../state/state.ts';

type Rankable = Pick<Risk, 'cause' | 'text' | 'workload'> & {
	readonly verdict: Verdict;
	readonly nodes: readonly string[];
};

const consequences = new Set<Code>(['ends-short', 'cannot-start-pods', 'budget-hindered', 'pods-unevictable']);

/** A workload that suffers from harm to the cluster. The cure lies with the root of that harm, which is told first. */
export const isKnockOn = ({cause, text}: Pick<Risk, 'cause' | 'text'>): boolean =>
	causes[cause].harms === 'cluster' && consequences.has(text.code);

/** Harm to the whole cluster, then to data, then what stops maintenance, then outages, chores, doubts and notes. */
function tierOf({cause, verdict}: Rankable): number {
	if (verdict === 'unknown' || verdict === 'safe') {
		return 5 + verdicts.indexOf(verdict);
	}

	const {harms} = causes[cause];
	return harms ? {cluster: 0, data: 1, little: 4}[harms] : 2 + verdicts.indexOf(verdict);
}

/** Signs that others count on a workload, weightiest first. */
function standingOf(state: ClusterState, workload: string): number[] {
	const [pod] = state.podsOf(workload);
	return pod
		? [priorityOf(pod), Number(state.budgetsCovering(pod).length > 0), Number(state.servicesSelecting(pod).length > 0)]
		: [0, 0, 0];
}

/** Worst first. A drain is routine and the loss of a zone is rare, so what a drain shows comes sooner. */
export function ranked<Item extends Rankable>(state: ClusterState, findings: readonly Item[]): Item[] {
	const scored = findings.map((finding) => {
		const tier = tierOf(finding);
		const isRare = Number(finding.nodes.length === 0);
		const cause = causeNames.indexOf(finding.cause);
		const standing = standingOf(state, finding.workload).map((sign) => -sign);
		return {
			finding,
			score: [tier, ...(tier === 0 ? [cause, Number(isKnockOn(finding)), isRare] : [isRare, cause, 0]), ...standing],
		};
	});
	const compare = (a: number[], b: number[]) => a.map((each, index) => each - b[index]!).find(Boolean);
	scored.sort((a, b) => compare(a.score, b.score) ?? compareText(a.finding.workload, b.finding.workload));
	return scored.map(({finding}) => finding);
}
