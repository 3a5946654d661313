import {groupBy} from '../model/collections.ts';
import {plainLine} from '../model/text.ts';
import {headingOf, placesOf, tallyOf} from './audit-lines.ts';
import type {Audit} from './audit.ts';
import {causes} from './causes.ts';
import type {Assessed, Finding} from './findings.ts';

const escaped = (text: string) => plainLine(text).replaceAll(/[\\`*_[\]<>|&~]/g, String.raw`\$&`);

/** Indented rather than fenced, so that nothing in the text can end the block. */
const verbatim = (lines: readonly string[], indent = '') => ['', ...lines.map(line => `${indent}    ${plainLine(line)}`.trimEnd()), ''];

const document = ([title = '', ...basis]: readonly string[], body: readonly string[]) =>
	[`# ${escaped(title)}`, '', ...basis.map(line => escaped(line)), ...body].join('\n').replaceAll(/\n{3,}/g, '\n\n').trimEnd() + '\n';

const table = (title: string, places: readonly Assessed[]) => [
	`## ${title}: ${tallyOf(places)}`,
	'',
	'| Name | Verdict |',
	'| --- | --- |',
	...places.map(({name, verdict}) => `| ${escaped(name)} | ${verdict} |`),
	'',
];

const findingItem = (finding: Finding) => [
	`- ${escaped(`${finding.text}${placesOf(finding) && ` When ${placesOf(finding)}.`}`)}`,
	...(finding.fixes ?? []).flatMap(({title, commands}) => [`  - Fix: ${escaped(title)}`, ...verbatim(commands, '    ')]),
];

/** An audit as Markdown. */
export const auditReport = (heading: readonly string[], {nodes, zones, findings}: Audit): string =>
	document(heading, [
		...[...groupBy(findings, ({cause}) => cause)].flatMap(([cause, own]) => [
			`## ${escaped(headingOf(cause, own))}`,
			'',
			escaped(causes[cause].advice),
			'',
			...own.flatMap(finding => findingItem(finding)),
			'',
		]),
		...table('Node drains', nodes),
		...table('Zone losses', zones),
	]);

/** What a command printed, as Markdown. */
export const textReport = (heading: readonly string[], lines: readonly string[]): string => document(heading, verbatim(lines));
