// Sets an audit's findings beside those of an earlier one.
import {groupBy} from '../../base/collections.ts';
import type {Sayable} from '../../base/message.ts';
import type {Verdict} from '../../forecast/types.ts';
import {worstFirst, worstOf} from '../../forecast/verdict.ts';
import type {ClusterState} from '../../state/state.ts';
import type {Finding} from '../findings.ts';
import {isKnockOn} from '../ranking.ts';
import type {Baseline} from './baseline-file.ts';
import {isBadLuck, mayStandIn} from './chance.ts';
import {familyOf, lastingIdOf} from './identity.ts';

export type Earlier = Baseline['findings'][number];

export type Standing = {
	readonly status: 'new' | 'worse' | 'known' | 'chance';
	/** Of one that is worse, its verdict in the baseline. */
	readonly was?: Verdict;
};

type Comparable = Pick<Earlier, 'cause' | 'verdict' | 'workload'> &
	Pick<Finding, 'nodes' | 'budgets'> & {readonly text: Sayable};

/** The first releases knew no operators, and blamed their budgets and owners. */
const formerCauses = new Map([['operator', ['closed-budget', 'custom-controller']]]);

/** These follow a pod to whichever place shows them first. */
const isAnywhere = ({cause}: Comparable) => cause === 'single-replica' || cause === 'incomplete-view';

/** What a drain does to a workload, the loss of a zone may well do too. The reverse would be news. */
const reaches = (earlier: Comparable, finding: Comparable) =>
	earlier.nodes.length > 0 || finding.nodes.length === 0 || isAnywhere(finding);

export class Comparison {
	readonly #earlier: readonly Earlier[];
	readonly #byKey: Map<string, Earlier[]>;
	readonly #byCause: Map<string, Earlier[]>;
	readonly #nodes: ReadonlySet<string>;

	constructor(
		private readonly state: ClusterState,
		baseline: Baseline,
		private readonly inEnglish: (text: Sayable) => string,
	) {
		// What was accepted then must count again once its entry has expired.
		this.#earlier = baseline.findings.filter(({status}) => status !== 'accepted');
		this.#nodes = new Set([...baseline.nodes, ...state.nodes()].map(({name}) => name));
		this.#byKey = groupBy(this.#earlier, (finding) => this.#keyOf(finding));
		this.#byCause = groupBy(this.#earlier, ({cause}) => cause);
	}

	standingOf(finding: Finding): Standing {
		const same = this.#keysOf(finding)
			.flatMap((key) => this.#byKey.get(key) ?? [])
			.filter((earlier) => reaches(earlier, finding));
		const was = same.length > 0 ? worstOf(same) : undefined;
		if (was && worstFirst(finding, {verdict: was}) >= 0) {
			return {status: 'known'};
		}

		if (finding.verdict !== 'blocked' && this.#isChance(finding)) {
			return {status: 'chance'};
		}

		return was ? {status: 'worse', was} : {status: 'new'};
	}

	/** The earlier findings that are gone, and not merely hidden behind a drain that now stops sooner. */
	fixedIn(findings: readonly Finding[]): Earlier[] {
		const current = new Map<string, Finding[]>();
		for (const finding of findings) {
			for (const key of this.#keysOf(finding)) {
				current.set(key, [...(current.get(key) ?? []), finding]);
			}
		}

		const hiding = findings.filter((each) => each.verdict === 'blocked' && this.standingOf(each).status !== 'known');
		const hidden = new Set(hiding.map(({workload}) => lastingIdOf(workload, this.#nodes)));
		return this.#earlier.filter(
			(earlier) =>
				!current.get(this.#keyOf(earlier))?.some((finding) => reaches(finding, earlier)) &&
				!hidden.has(lastingIdOf(earlier.workload, this.#nodes)),
		);
	}

	/** Without a workload, only its words tell one gap in the view from another. They name no pod or node. */
	#keyOf({cause, workload, budgets, text}: Comparable): string {
		const subject = cause === 'incomplete-view' ? this.inEnglish(text) : budgets.join(',');
		return `${familyOf(cause)} ${lastingIdOf(workload, this.#nodes) || subject}`;
	}

	#keysOf(finding: Finding): string[] {
		const former = finding.verdict === 'blocked' ? [] : (formerCauses.get(finding.cause) ?? []);
		return [finding.cause, ...former].map((cause) => this.#keyOf({...finding, cause}));
	}

	/** Who suffers from a known harm to the cluster, or from a known lack of room, depends on who is next to it. */
	#isChance(finding: Finding): boolean {
		const isAlike = (earlier: Earlier) =>
			reaches(earlier, finding) &&
			worstFirst(finding, earlier) >= 0 &&
			(isKnockOn(finding) || mayStandIn(this.state, finding.workload, earlier.workload));
		const isShared = isKnockOn(finding) || finding.cause === 'no-room';
		return isShared
			? (this.#byCause.get(finding.cause) ?? []).some((earlier) => isAlike(earlier))
			: isBadLuck(this.state, finding);
	}
}
