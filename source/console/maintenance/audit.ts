import {auditOn, fixesForFinding, withFixes, type Audit} from '../../audit/audit.ts';
import type {Finding} from '../../audit/findings.ts';
import {tally} from '../../base/collections.ts';
import {messageKey} from '../../base/message.ts';
import {baseOf, type Base} from '../../forecast/rehearse.ts';
import type {Verdict} from '../../forecast/types.ts';
import {adviceFor, titleOf} from '../../report/audit.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {say} from '../../words/say.ts';
import {fixLines, offerFixes} from '../forecasts/fixes.ts';
import {workloadName} from '../looks/pod.ts';
import type {Session} from '../shell/session.ts';
import {MapListView, type Listing} from '../tables/view.tsx';
import {joined, line, type Line, type Part} from '../text/line.ts';
import {faint, inColourOf, markLabel, timeOfDay, verdictLabel, verdictMark, type Mark} from '../text/theme.ts';

/** `✓ 12 safe  ⊘ 2 blocked`. */
function verdictCounts(assessed: ReadonlyArray<{readonly verdict: Verdict}>): Line {
	const label = (verdict: Verdict, count: number) =>
		markLabel({...verdictMark(verdict), text: reportWords.counts(count, common.verdicts[verdict])});
	return joined([...tally(assessed, ({verdict}) => verdict)].map(([verdict, count]) => label(verdict, count)));
}

const summaryOf = ({nodes, zones}: Audit): Line =>
	line(faint('drains '), verdictCounts(nodes), zones.length > 0 && line('    ', faint('zones '), verdictCounts(zones)));

const placesOf = ({nodes, zones}: Finding) => reportWords.listed([...nodes, ...zones.map((zone) => `zone ${zone}`)], 3);

const findingLines = ({text, cause, fixes = [], notes = []}: Finding): Part[] => [
	'',
	say(text),
	...notes.map((note) => faint(say(note))),
	...fixLines(fixes),
	fixes.length + notes.length === 0 && faint(adviceFor(cause)),
];

const note = faint(`· ${reportWords.note.toLowerCase()}`);
const columns: Listing<Finding>['columns'] = [
	['VERDICT', ({verdict}) => (verdict === 'safe' ? note : verdictLabel(verdict))],
	['CAUSE', ({cause}) => titleOf(cause)],
	['WORKLOAD', ({workload, budgets}) => (workload ? inColourOf(workload, workloadName(workload)) : budgets.join(', '))],
	[words.where, (finding) => faint(placesOf(finding))],
];

/** Colours the map as each node's verdict comes in, then lists the findings under it. */
export async function openAudit(session: Session): Promise<void> {
	const {cluster, filter} = session;
	const options = {namespaces: filter.namespace === undefined ? [] : [filter.namespace], drain: session.settings.drain};
	const nodes = new Map<string, Mark>();
	let base: Base | undefined;
	let result: Audit | undefined;
	let early: readonly Finding[] = [];
	const fixesFor = async (finding: Finding, signal: AbortSignal) =>
		base ? fixesForFinding(base, finding, result?.findings ?? early, {...options, signal}) : [];
	const listing: Listing<Finding> = {
		name: 'audit',
		title: words.audit(filter.namespace, timeOfDay(cluster.now())),
		items: () => result?.findings ?? early,
		keyOf: ({cause, text}) => cause + messageKey(text),
		get empty() {
			return result ? words.allClear : words.findingsToCome;
		},
		above: () => [result && summaryOf(result)],
		below: findingLines,
		target: ({nodes: [name = '']}, {state}) => ({node: state.get('Node', name)}),
		choose: async (finding) => offerFixes(session, async (signal) => finding.fixes ?? fixesFor(finding, signal)),
		columns,
	};
	const zones = new Map<string, Verdict>();
	const view = new MapListView(listing, session.map, () => ({nodes, zones}));
	session.show(Object.assign(view, {subject: {audit: options}}));

	await session.tasks.start('Audit', async ({signal, onProgress}) => {
		const watched = {...options, signal, onProgress};
		base = await baseOf(cluster, signal);
		result = await auditOn(base, {
			...watched,
			onFindings(findings) {
				early = findings;
			},
			onNode({name, verdict}) {
				nodes.set(name, verdictMark(verdict));
			},
		});
		for (const {name, verdict} of result.zones) {
			zones.set(name, verdict);
		}

		result = {...result, findings: await withFixes(base, result.findings, watched)};
	});
}
