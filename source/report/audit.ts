import {groupBy} from '../base/collections.ts';
import {counted, listed} from '../base/text.ts';
import type {Audit} from '../audit/audit.ts';
import {causes, type Cause} from '../forecast/causes.ts';
import type {Assessed, Finding} from '../audit/findings.ts';
import {fixLines, section} from './forecast.ts';
import {verdicts, worstOf} from '../forecast/verdict.ts';

const mostFindingsOfCause = 10;

/** `27 safe, 3 blocked`. */
export function tallyOf(places: readonly Assessed[]): string {
	const byVerdict = groupBy(places, ({verdict}) => verdict);
	const present = verdicts.toReversed().filter((verdict) => byVerdict.has(verdict));
	return present.map((verdict) => `${byVerdict.get(verdict)?.length} ${verdict}`).join(', ') || 'none';
}

/** Where a finding shows. */
export const placesOf = ({nodes, zones}: Finding): string =>
	[nodes.length > 0 && `draining ${listed(nodes)}`, zones.length > 0 && `losing zone ${listed(zones)}`]
		.filter(Boolean)
		.join('; ');

export function headingOf(cause: Cause, findings: readonly Finding[]): string {
	const verdict = worstOf(findings);
	return `${verdict === 'safe' ? 'NOTE' : verdict.toUpperCase()}: ${causes[cause].title} [${cause}]`;
}

export const findingLines = (finding: Finding): string[] => [
	`  ${finding.text}`,
	...(placesOf(finding) ? [`    When ${placesOf(finding)}.`] : []),
	...fixLines(finding.fixes ?? [], '    '),
];

function causeLines(cause: Cause, findings: readonly Finding[]): string[] {
	const shown = findings.slice(0, mostFindingsOfCause);
	const rest = findings.length - shown.length;
	return section(headingOf(cause, findings), [
		...shown.flatMap((finding) => findingLines(finding)),
		...(rest > 0 ? [`  And ${rest} more, which -o json and --report list.`] : []),
		...(shown.some(({fixes}) => !fixes?.length) ? [`  ${causes[cause].advice}`] : []),
	]);
}

function placeLines(what: string, places: readonly Assessed[]): string[] {
	const byVerdict = groupBy(places, ({verdict}) => verdict);
	const unsafe = verdicts.filter((verdict) => verdict !== 'safe' && byVerdict.has(verdict));
	const namesOf = (own: readonly Assessed[] = []) =>
		listed(
			own.map(({name}) => name),
			12,
		);
	return [
		`${what}: ${tallyOf(places)}`,
		...unsafe.map((verdict) => `  ${verdict.padEnd(8)}  ${namesOf(byVerdict.get(verdict))}`),
	];
}

export function auditLines({nodes, zones, findings}: Audit): string[] {
	const unproven = findings.filter(({fixes}) => fixes === undefined).length;
	return [
		...placeLines(`Draining each of ${counted(nodes.length, 'node')}`, nodes),
		...(zones.length > 0
			? placeLines(`Losing each of ${counted(zones.length, 'zone')}`, zones)
			: ['No node names a zone.']),
		...[...groupBy(findings, ({cause}) => cause)].flatMap(([cause, own]) => causeLines(cause, own)),
		...(unproven > 0
			? [
					'',
					`Fixes were not looked for in ${counted(unproven, 'finding')}; "kubedrill forecast" finds them for one node or zone.`,
				]
			: []),
	];
}
