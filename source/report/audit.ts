import type {Audit} from '../audit/audit.ts';
import type {Assessed, Finding} from '../audit/findings.ts';
import {groupBy, unique} from '../base/collections.ts';
import {message, messageKey} from '../base/message.ts';
import type {Cause} from '../forecast/causes.ts';
import {verdicts, worstOf} from '../forecast/verdict.ts';
import {common} from '../words/report/common.ts';
import {words} from '../words/report/forecast.ts';
import {adviceOf, say} from '../words/say.ts';
import {item, section, table, type Block, type Blocks} from './blocks.ts';
import {fixBlocks} from './forecast.ts';

export const titleOf = (cause: Cause): string => say(message(`cause-${cause}`));

/** What to do when no proven fix suits. */
export const adviceFor = (cause: Cause): string => adviceOf({text: message(`cause-${cause}`)}) ?? '';

/** The names of the places that have each verdict, worst first. */
const namesByVerdict = (places: readonly Assessed[]) =>
	verdicts
		.map((verdict) => ({verdict, names: places.filter((place) => place.verdict === verdict).map(({name}) => name)}))
		.filter(({names}) => names.length > 0);

/** `27 safe, 3 blocked`. */
export function tallyOf(places: readonly Assessed[]): string {
	const counts = namesByVerdict(places).map(({verdict, names}) => words.counts(names.length, common.verdicts[verdict]));
	return counts.toReversed().join(', ') || words.none;
}

/** Where a finding shows. */
export const placesOf = ({nodes, zones}: Pick<Finding, 'nodes' | 'zones'>): string =>
	[nodes.length > 0 && words.draining(nodes), zones.length > 0 && words.losing(zones)]
		.filter(Boolean)
		.join(words.semicolon);

/** A drain and a zone's loss that say the same and have the same cure are told once. */
function merged(findings: readonly Finding[]): Finding[] {
	const keyOf = ({text, fixes = [], notes = []}: Finding) =>
		[text, ...notes, ...fixes.map(({title}) => title)].map((each) => messageKey(each)).join(',');
	return [...groupBy(findings, keyOf).values()].map((same) => ({
		...same[0]!,
		nodes: unique(same.flatMap(({nodes}) => nodes)),
		zones: unique(same.flatMap(({zones}) => zones)),
	}));
}

/** One more line about a finding. */
type Remark = (finding: Finding) => Block;

/** Where a finding shows, and what cures it. */
export const findingDetails = (finding: Finding): Blocks => [
	placesOf(finding) !== '' && words.when(placesOf(finding)),
	...(finding.notes ?? []).map((note) => say(note)),
	...fixBlocks(finding.fixes ?? []),
];

function causeBlock(cause: Cause, findings: readonly Finding[], most: number, remark?: Remark): Block {
	const verdict = worstOf(findings);
	const label = verdict === 'safe' ? words.note : common.verdicts[verdict];
	const shown = findings.slice(0, most);
	return section(words.labelled(label.toUpperCase(), `${titleOf(cause)} [${cause}]`), [
		...shown.map((finding) => item(say(finding.text), [remark?.(finding), ...findingDetails(finding)])),
		findings.length > most && words.moreFindings(findings.length - most),
		shown.some(({fixes, notes}) => !fixes?.length && !notes?.length) && adviceFor(cause),
	]);
}

/** The findings by cause, with at most so many of each. */
export const causeBlocks = (findings: readonly Finding[], most = 10, remark?: Remark): Blocks =>
	[...groupBy(findings, ({cause}) => cause)].map(([cause, own]) => causeBlock(cause, merged(own), most, remark));

function placesBlock(what: string, places: readonly Assessed[]): Block {
	const unsafe = namesByVerdict(places).filter(({verdict}) => verdict !== 'safe');
	const rows = unsafe.map(({verdict, names}) => [common.verdicts[verdict], words.listed(names, 12)]);
	return item(words.labelled(what, tallyOf(places)), [table(['Verdict', words.name], rows, true)]);
}

function everyVerdict(what: string, places: readonly Assessed[]): Block {
	const rows = places.map(({name, verdict}) => [name, common.verdicts[verdict]]);
	return section(words.labelled(what, tallyOf(places)), [table([words.name, 'Verdict'], rows)]);
}

/** `isWhole` is for a file: it has every finding, and every node's and zone's verdict. */
export function auditBlocks({nodes, zones, findings}: Audit, isWhole = false, remark?: Remark): Blocks {
	const unproven = findings.filter(({fixes}) => fixes === undefined).length;
	const byCause = causeBlocks(findings, isWhole ? Infinity : undefined, remark);
	return [
		placesBlock(words.eachNode(nodes.length), nodes),
		zones.length > 0 ? placesBlock(words.eachZone(zones.length), zones) : words.noZone,
		byCause.length > 1 && words.worstFirst,
		...byCause,
		...(unproven > 0 ? ['', words.unproven(unproven)] : []),
		...(isWhole ? [everyVerdict(words.drains, nodes), everyVerdict(words.losses, zones)] : []),
	];
}
