// An audit as a gate: it fails on the findings that are neither known nor accepted.
import {partition} from 'es-toolkit';
import {isInNamespaces} from '../../api/kinds.ts';
import {message, type Sayable} from '../../base/message.ts';
import type {Cluster} from '../../cluster/cluster.ts';
import {causes, problemKey} from '../../forecast/causes.ts';
import {baseOf, type Base} from '../../forecast/rehearse.ts';
import type {Risk} from '../../forecast/types.ts';
import {worstOf} from '../../forecast/verdict.ts';
import {auditOn, fixesForFinding, withFixes, type Audit, type AuditOptions} from '../audit.ts';
import type {Finding} from '../findings.ts';
import {
	covers,
	groundsFor,
	lapseOf,
	sortAcceptances,
	type Acceptance,
	type Grounds,
	type Lapse,
} from './acceptances.ts';
import type {Baseline} from './baseline-file.ts';
import {Comparison, type Earlier, type Standing} from './baseline.ts';
import {neverStarting} from './manifests.ts';

export type GatedFinding = Finding & {
	/** Set if there is a baseline or an accept file. */
	readonly status?: Standing['status'] | 'accepted';
	readonly was?: Standing['was'];
	readonly acceptance?: Grounds;
};

/** Its verdicts are the cluster's, whatever is known or accepted. */
export type Gated = Omit<Audit, 'findings'> & {
	/** Those that fail it come first. */
	readonly findings: readonly GatedFinding[];
	readonly isPassed: boolean;
	/** Set if there is a baseline. */
	readonly fixed?: readonly Earlier[];
	/** Set if there is an accept file. */
	readonly lapses?: readonly Lapse[];
};

export type GateOptions = AuditOptions & {
	readonly baseline?: Baseline;
	readonly acceptances?: readonly Acceptance[];
	/** The nodes were made up for manifests that came with none. */
	readonly hasStandIns?: boolean;
	/** As a baseline has its texts. */
	readonly inEnglish: (text: Sayable) => string;
};

export const isNews = ({status = 'new'}: GatedFinding): boolean => status === 'new' || status === 'worse';

export const isFailing = (finding: GatedFinding): boolean => finding.verdict !== 'safe' && isNews(finding);

/** What no plan may accept takes an entry that names its cause, so `shop/*` never lets a shut budget in. */
const entriesFor = (entries: readonly Acceptance[], problem: Pick<Finding, 'cause' | 'verdict' | 'workload'>) =>
	entries.filter(
		(entry) =>
			covers(entry, problem) &&
			(entry.cause !== undefined || (problem.verdict !== 'blocked' && !causes[problem.cause].isNeverAccepted)),
	);

function withAcceptance(finding: GatedFinding, entries: readonly Acceptance[]): GatedFinding {
	const acceptance = groundsFor(entriesFor(entries, finding), finding);
	if (acceptance) {
		return {...finding, status: 'accepted', was: undefined, acceptance};
	}

	const hint = groundsFor(entries, finding) && message('acceptance-needs-cause', finding.cause);
	return hint ? {...finding, notes: [...(finding.notes ?? []), hint]} : finding;
}

/** As in a plan, to accept a doubt is to take the model at its word: the harm that it then finds counts. */
async function behindDoubts(
	base: Base,
	found: readonly Finding[],
	entries: readonly Acceptance[],
	options: AuditOptions,
) {
	const isAccepted = (risk: Finding | Risk) => risk.verdict === 'unknown' && entriesFor(entries, risk).length > 0;
	if (!found.some((finding) => isAccepted(finding))) {
		return [];
	}

	const keyOf = (finding: Finding) => `${finding.verdict} ${problemKey(finding)} ${finding.nodes.length > 0}`;
	const seen = new Set(found.map((finding) => keyOf(finding)));
	const {findings} = await auditOn(base, {...options, isAccepted, onNode: undefined});
	return findings.filter((finding) => !seen.has(keyOf(finding)));
}

const mostSecondProofs = 5;

/** The fix for a newly blocked drain brings back what that hid, which is no fault of the fix. */
async function withUndoingFixes(
	base: Base,
	findings: readonly GatedFinding[],
	hidden: readonly Earlier[],
	options: AuditOptions,
) {
	const known = [...findings, ...(hidden as unknown as Finding[])];
	const lacking = findings.filter((each) => each.verdict === 'blocked' && isNews(each) && each.fixes?.length === 0);
	const proven = new Map<GatedFinding, GatedFinding>();
	for (const finding of hidden.length > 0 ? lacking.slice(0, mostSecondProofs) : []) {
		proven.set(finding, {...finding, fixes: await fixesForFinding(base, finding, known, options)});
	}

	return findings.map((finding) => proven.get(finding) ?? finding);
}

export async function auditGate(cluster: Cluster, options: GateOptions): Promise<Gated> {
	const {baseline, acceptances, hasStandIns, inEnglish, ...auditing} = options;
	const {signal, namespaces = []} = auditing;
	const isInView = (key = '') => !key.includes('/') || isInNamespaces(key, namespaces);
	const base = await baseOf(cluster, signal);
	const {state} = base.settled;
	const {holding, lapses} = sortAcceptances(state, acceptances ?? []);
	const result = await auditOn(base, auditing);
	const found = [
		...result.findings,
		...(await behindDoubts(base, result.findings, holding, auditing)),
		...(hasStandIns ? neverStarting(base.alone.state).filter(({workload}) => isInView(workload)) : []),
	];
	const comparison = baseline && new Comparison(state, found, baseline, inEnglish);
	const judged = found.map((finding) =>
		withAcceptance({...finding, ...(comparison?.standingOf(finding) ?? (acceptances && {status: 'new'}))}, holding),
	);
	const [news, others] = partition(judged, (finding) => isNews(finding));
	const {fixed, hidden = []} = comparison?.gone() ?? {};
	const proven = await withFixes(base, [...news, ...others], auditing);
	const findings = await withUndoingFixes(base, proven, hidden, auditing);
	const idle = holding.filter((entry) => !found.some((finding) => covers(entry, finding)));
	// An entry that names only a cause may be for a namespace that this audit leaves out.
	const unmatched = idle.filter(({workload}) => workload ?? namespaces.length === 0);
	return {
		...result,
		verdict: worstOf([result, ...found]),
		findings,
		isPassed: !findings.some((finding) => isFailing(finding)),
		fixed: fixed?.filter(({workload, budgets}) => isInView(workload || budgets[0])),
		lapses:
			acceptances &&
			[...lapses, ...unmatched.map((entry) => lapseOf(entry, 'unmatched'))].filter(({workload}) => isInView(workload)),
	};
}
