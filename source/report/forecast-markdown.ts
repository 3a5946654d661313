import {groupBy} from '../base/collections.ts';
import {code, heading, markdownOf, paragraph, tableSection} from './old-markdown.ts';
import {headingOf, placesOf, tallyOf} from './audit.ts';
import type {Audit} from '../audit/audit.ts';
import {causes} from '../forecast/causes.ts';
import type {Assessed, Finding} from '../audit/findings.ts';

const opening = ([title = '', ...basis]: readonly string[]) => [
	heading(1, title),
	...basis.filter(Boolean).map((line) => paragraph(line)),
];

const verdictTable = (title: string, places: readonly Assessed[]) =>
	tableSection(
		`${title}: ${tallyOf(places)}`,
		['Name', 'Verdict'],
		places.map(({name, verdict}) => [name, verdict]),
	);

const findingBlocks = (finding: Finding) => [
	paragraph(`${finding.text}${placesOf(finding) && ` When ${placesOf(finding)}.`}`),
	...(finding.fixes ?? []).map(({title, commands}) => code('sh', [`# Fix: ${title}`, ...commands])),
];

/** An audit as Markdown. */
export const auditReport = (headingLines: readonly string[], {nodes, zones, findings}: Audit): string =>
	markdownOf([
		...opening(headingLines),
		...[...groupBy(findings, ({cause}) => cause)].flatMap(([cause, own]) => [
			heading(2, headingOf(cause, own)),
			paragraph(causes[cause].advice),
			...own.flatMap((finding) => findingBlocks(finding)),
		]),
		...verdictTable('Node drains', nodes),
		...verdictTable('Zone losses', zones),
	]);

/** What a command printed, as Markdown. */
export const textReport = (headingLines: readonly string[], lines: readonly string[]): string =>
	markdownOf([...opening(headingLines), code('text', lines)]);
