// Sets an audit's findings beside those of an earlier one.
import {partition} from 'es-toolkit';
import {groupBy} from '../../base/collections.ts';
import type {Sayable} from '../../base/message.ts';
import type {Cause} from '../../forecast/causes.ts';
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

/** What the first release, whose findings have no notes, called the same weakness. */
const formerCauses: Partial<Record<Cause, readonly Cause[]>> = {
	operator: ['closed-budget', 'custom-controller'],
	'job-fails': ['no-controller', 'single-replica'],
	'no-room': ['pinned-volume'],
	webhook: ['single-replica', 'all-replicas'],
	'api-service': ['single-replica', 'all-replicas'],
	'cluster-dns': ['single-replica', 'all-replicas'],
};

/** These follow a pod to whichever place shows them first. */
const isAnywhere = ({cause}: Comparable) => cause === 'single-replica' || cause === 'incomplete-view';

/** What a drain does to a workload, the loss of a zone may well do too. The reverse would be news. */
const reaches = (earlier: Comparable, finding: Comparable) =>
	earlier.nodes.length > 0 || finding.nodes.length === 0 || isAnywhere(finding);

/** Pods that a drain cannot evict take no room elsewhere, so others lack room only once the drain gets through. */
const isCrowdedOutOn = (nodes: ReadonlySet<string>, finding: Comparable) =>
	finding.cause === 'no-room' && finding.nodes.length > 0 && finding.nodes.every((node) => nodes.has(node));

export class Comparison {
	readonly #gone: readonly Earlier[];
	/** The nodes on which something that blocked the drain is gone. */
	readonly #freed: ReadonlySet<string>;
	readonly #byKey: Map<string, Earlier[]>;
	readonly #byCause: Map<string, Earlier[]>;
	readonly #isFirstRelease: boolean;
	readonly #nodes: ReadonlySet<string>;

	constructor(
		private readonly state: ClusterState,
		private readonly findings: readonly Finding[],
		baseline: Baseline,
		private readonly inEnglish: (text: Sayable) => string,
	) {
		// What was accepted then must count again once its entry has expired.
		const all = baseline.findings.filter(({status}) => status !== 'accepted');
		this.#isFirstRelease = baseline.findings.every(({notes}) => notes === undefined);
		this.#nodes = new Set([...baseline.nodes, ...state.nodes()].map(({name}) => name));
		this.#byKey = groupBy(all, (finding) => this.#keyOf(finding));
		this.#byCause = groupBy(all, ({cause}) => cause);
		const lasting = new Set(
			findings.flatMap((finding) => this.#sameAs(finding).filter((each) => reaches(finding, each))),
		);
		this.#gone = all.filter((earlier) => !lasting.has(earlier));
		this.#freed = new Set(this.#gone.flatMap(({verdict, nodes}) => (verdict === 'blocked' ? nodes : [])));
	}

	standingOf(finding: Finding): Standing {
		const same = this.#sameAs(finding).filter((earlier) => reaches(earlier, finding));
		const was = same.length > 0 ? worstOf(same) : undefined;
		if (was && worstFirst(finding, {verdict: was}) >= 0) {
			return {status: 'known'};
		}

		if (finding.verdict !== 'blocked' && this.#isChance(finding)) {
			return {status: 'chance'};
		}

		return was ? {status: 'worse', was} : {status: 'new'};
	}

	/** The earlier findings that are gone: fixed, or only hidden behind a drain that now stops sooner. */
	gone(): Record<'fixed' | 'hidden', Earlier[]> {
		const blocks = this.findings.filter(
			(each) => each.verdict === 'blocked' && this.standingOf(each).status !== 'known',
		);
		const workloads = new Set(blocks.map(({workload}) => lastingIdOf(workload, this.#nodes)));
		const nodes = new Set(blocks.flatMap((finding) => finding.nodes));
		const [hidden, fixed] = partition(
			this.#gone,
			(earlier) => workloads.has(lastingIdOf(earlier.workload, this.#nodes)) || isCrowdedOutOn(nodes, earlier),
		);
		return {fixed, hidden};
	}

	/** Without a workload, only its words tell one gap in the view from another. They name no pod or node. */
	#keyOf({cause, workload, budgets, text}: Comparable): string {
		const subject = cause === 'incomplete-view' ? this.inEnglish(text) : budgets.join(',');
		return `${familyOf(cause)} ${lastingIdOf(workload, this.#nodes) || subject}`;
	}

	#sameAs(finding: Finding): Earlier[] {
		const former = this.#isFirstRelease ? (formerCauses[finding.cause] ?? []) : [];
		return [finding.cause, ...former].flatMap((cause) => this.#byKey.get(this.#keyOf({...finding, cause})) ?? []);
	}

	/** Who suffers from a known harm to the cluster, or from a known lack of room, depends on who is next to it. */
	#isChance(finding: Finding): boolean {
		const isAlike = (earlier: Earlier) =>
			reaches(earlier, finding) &&
			worstFirst(finding, earlier) >= 0 &&
			(isKnockOn(finding) || mayStandIn(this.state, finding.workload, earlier.workload));
		const isShared = isKnockOn(finding) || finding.cause === 'no-room';
		return isShared
			? isCrowdedOutOn(this.#freed, finding) ||
					(this.#byCause.get(finding.cause) ?? []).some((earlier) => isAlike(earlier))
			: isBadLuck(this.state, finding);
	}
}
