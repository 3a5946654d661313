import {auditOn, fixesForFinding, withFixes, type Audit} from '../../audit/audit.ts';
import type {Finding} from '../../audit/findings.ts';
import {baseOf, type Base} from '../../forecast/rehearse.ts';
import type {Verdict} from '../../forecast/types.ts';
import {groupBy} from '../../base/collections.ts';
import {messageKey} from '../../base/message.ts';
import {adviceFor, titleOf} from '../../report/audit.ts';
import {words} from '../../words/console/forecasts.ts';
import {common} from '../../words/report/common.ts';
import {words as reportWords} from '../../words/report/forecast.ts';
import {say} from '../../words/say.ts';
import {verdictMark} from '../forecasts/draw.ts';
import {fixLines, offerFixes} from '../forecasts/fixes.ts';
import {workloadName} from '../looks/pod.ts';
import type {NodeMark} from '../shell/scene.ts';
import type {Session} from '../shell/session.ts';
import type {Listing} from '../tables/listing.ts';
import {joined, line, styled, type Line, type Part} from '../text/line.ts';
import {faint, inColourOf, verdictLabel, verdictLooks} from '../text/theme.ts';
import {timeOfDay} from '../text/time.ts';
import {MapListView} from './over-map.tsx';

/** `✓ 12 safe  ⊘ 2 blocked`. */
export const tally = (assessed: ReadonlyArray<{readonly verdict: Verdict}>): Line =>
	joined(
		[...groupBy(assessed, ({verdict}) => verdict)].map(([verdict, {length}]) =>
			styled(`${verdictLooks[verdict].glyph} ${reportWords.counts(length, common.verdicts[verdict])}`, {
				colour: verdictLooks[verdict].colour,
			}),
		),
	);

const placesOf = ({nodes, zones}: Finding) => reportWords.listed([...nodes, ...zones.map((zone) => `zone ${zone}`)], 3);

const findingLines = ({text, cause, fixes = []}: Finding): Part[] => [
	'',
	say(text),
	...(fixes.length > 0 ? fixLines(fixes) : [faint(adviceFor(cause))]),
];

const columns: Listing<Finding>['columns'] = [
	[
		'VERDICT',
		({verdict}) => (verdict === 'safe' ? faint(`· ${reportWords.note.toLowerCase()}`) : verdictLabel(verdict)),
	],
	['CAUSE', ({cause}) => titleOf(cause)],
	['WORKLOAD', ({workload, budgets}) => (workload ? inColourOf(workload, workloadName(workload)) : budgets.join(', '))],
	[words.where, (finding) => faint(placesOf(finding))],
];

/** Colours the map as each node's verdict comes in, then lists the findings under it. */
export async function openAudit(session: Session): Promise<void> {
	const {cluster, filter} = session;
	const options = {namespaces: filter.namespace === undefined ? [] : [filter.namespace]};
	const nodes = new Map<string, NodeMark>();
	const startedAt = cluster.now();
	let base: Base | undefined;
	let result: Audit | undefined;
	const listing: Listing<Finding> = {
		name: 'audit',
		title: words.audit(filter.namespace, timeOfDay(startedAt)),
		items: () => result?.findings ?? [],
		keyOf: ({cause, text}) => cause + messageKey(text),
		get empty() {
			return result ? words.allClear : words.findingsToCome;
		},
		above: () => [
			result &&
				joined(
					[
						line(faint('drains '), tally(result.nodes)),
						result.zones.length > 0 && line(faint('zones '), tally(result.zones)),
					],
					'    ',
				),
		],
		below: findingLines,
		target: ({nodes: [name = '']}, {state}) => ({node: state.get('Node', name)}),
		choose: async (finding) =>
			offerFixes(
				session,
				async (signal) =>
					finding.fixes ??
					(base && result ? fixesForFinding(base, finding, result.findings, {...options, signal}) : []),
			),
		columns,
	};
	const zones = new Map<string, Verdict>();
	session.show(new MapListView(listing, session.map, () => ({nodes, zones})));

	await session.tasks.start('Audit', async ({signal, onProgress}) => {
		const watched = {...options, signal, onProgress};
		base = await baseOf(cluster, signal);
		result = await auditOn(base, {
			...watched,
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
