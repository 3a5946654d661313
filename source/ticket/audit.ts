import {isInNamespaces} from '../api/kinds.ts';
import {drainOf, type Audit, type AuditOptions} from '../audit/audit.ts';
import type {Finding} from '../audit/findings.ts';
import {message} from '../base/message.ts';
import type {Cluster} from '../cluster/cluster.ts';
import {baseAfter, baseOf, rehearse} from '../forecast/rehearse.ts';
import {worstFirst, worstOf} from '../forecast/verdict.ts';
import {lossesOf} from './back-out.ts';
import {Schedule} from './schedule.ts';
import type {AcceptedRisk, Change, TicketOptions} from './types.ts';

export type AuditTerms = Pick<AuditOptions, 'drain' | 'namespaces' | 'signal' | 'onProgress'>;

/** A finding that a baseline knows is no less of a risk on the night, so only an acceptance excuses one. */
export type Audited = Omit<Audit, 'findings'> & {
	readonly findings: ReadonlyArray<
		Finding & {readonly acceptance?: Pick<AcceptedRisk, 'reason' | 'owner' | 'expires'>}
	>;
};

/** An audit has no waves, so its change is the plainest one: each node in turn, drained as the audit drained it. */
export async function changeOfAudit(
	cluster: Cluster,
	audit: Audited,
	terms: AuditTerms & TicketOptions,
): Promise<Change> {
	const {namespaces, nodeTime = 0, signal} = terms;
	const base = await baseOf(cluster, signal);
	const course = new Schedule((id) => isInNamespaces(id, namespaces));
	// A refusal would move no pod, and hide whom the drain affects.
	const options = {...terms.drain, force: true, deleteEmptydirData: true};
	for (const {name, verdict} of audit.nodes.filter(({name}) => base.settled.state.get('Node', name))) {
		terms.onProgress?.({phase: message('timing-waves'), done: course.waves.length, total: audit.nodes.length});
		const nodes = [name];
		const drain = await rehearse(base, [drainOf(nodes, options)], {signal});
		const isShort = [...drain.timeline.readiness.values()].some(({current, initial}) => current < initial);
		const back = isShort ? await rehearse(baseAfter(drain), [{type: 'uncordon', nodes}], {signal}) : drain;
		course.add({
			nodes,
			verdict: verdict === 'safe' ? undefined : verdict,
			drain,
			back: baseAfter(back),
			work: nodeTime,
		});
	}

	const harms = audit.findings.filter(({verdict}) => verdict !== 'safe');
	// To accept what blocks a drain does not make it end.
	const objections = harms.filter(({acceptance, verdict}) => !acceptance || verdict === 'blocked');
	const blocked = audit.nodes.filter(({verdict}) => verdict === 'blocked').length;
	return {
		kind: 'audit',
		verdict: worstOf(objections),
		objections: objections.toSorted(worstFirst),
		accepted: harms.flatMap((finding) => (finding.acceptance ? {...finding, ...finding.acceptance} : [])),
		course,
		assumptions: [message('window-of-audit'), ...(blocked > 0 ? [message('window-with-blocked', blocked)] : [])],
		backOut: {steps: [{text: message('back-out-audit')}], irreversible: lossesOf(terms.drain ?? {})},
	};
}
