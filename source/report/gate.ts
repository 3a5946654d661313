// An audit that has a baseline or an accept file, as text and JSON.
import {omit} from 'es-toolkit';
import type {Earlier} from '../audit/gate/baseline.ts';
import {isNews, type Gated, type GatedFinding} from '../audit/gate/index.ts';
import {words} from '../words/commands/audit.ts';
import {common} from '../words/report/common.ts';
import {words as reportWords} from '../words/report/forecast.ts';
import {say} from '../words/say.ts';
import {acceptedText, groundsText} from './accepted.ts';
import {auditBlocks} from './audit.ts';
import {item, marked, section, table, type Blocks} from './blocks.ts';
import {auditJson, findingJson} from './forecast-json.ts';

const mostRows = 20;

const having = ({findings}: Gated, ...statuses: Array<GatedFinding['status']>) =>
	findings.filter(({status}) => statuses.includes(status));

const isGate = ({fixed, lapses}: Gated) => Boolean(fixed ?? lapses);

function countsOf(gated: Gated) {
	const count = (status: GatedFinding['status']) =>
		having(gated, status).filter(({verdict}) => verdict !== 'safe').length;
	const fixed = gated.fixed?.length ?? 0;
	return {
		new: count('new'),
		worse: count('worse'),
		known: count('known'),
		chance: count('chance'),
		accepted: count('accepted'),
		fixed,
	};
}

function briefly(findings: ReadonlyArray<GatedFinding | Earlier>, most: number): Blocks {
	const rows = findings.map(({verdict, cause, workload, budgets, nodes, zones}) => [
		verdict === 'safe' ? reportWords.note.toLowerCase() : common.verdicts[verdict],
		cause,
		workload || budgets.join(', '),
		[nodes.length > 0 && words.scopes.drain, zones.length > 0 && words.scopes.zone].filter(Boolean).join(', '),
	]);
	return [
		table(words.columns, rows.slice(0, most), true),
		rows.length > most && reportWords.moreFindings(rows.length - most),
	];
}

/** What fails the gate is told in full, and the rest a line each. The outcome comes last, where a CI log opens. */
export function gateBlocks(gated: Gated, isWhole = false): Blocks {
	if (!isGate(gated)) {
		return auditBlocks(gated, isWhole);
	}

	const {findings, fixed, lapses = [], isPassed} = gated;
	const most = isWhole ? Infinity : mostRows;
	const summary = (fixed ? words.sinceBaseline : words.afterAccepting)(countsOf(gated));
	const accepted = having(gated, 'accepted').map((finding) => item(acceptedText({...finding, ...finding.acceptance})));
	const news = findings.filter((finding) => isNews(finding));
	return [
		...auditBlocks({...gated, findings: news}, isWhole, (finding) => fixed && standingText(finding)),
		section(words.chance, briefly(having(gated, 'chance'), most)),
		section(words.known, briefly(having(gated, 'known'), most)),
		section(words.fixed, briefly(fixed ?? [], most)),
		section(reportWords.accepted, accepted),
		section(
			words.lapses,
			lapses.map(({text}) => marked('warning', say(text))),
		),
		'',
		reportWords.labelled(isPassed ? words.passed : words.failed, summary),
	];
}

export function standingText({status = 'new', was = 'safe', acceptance}: GatedFinding): string | undefined {
	if (status === 'accepted') {
		return groundsText(acceptance ?? {});
	}

	return {new: words.isNew, worse: words.isWorse(common.verdicts[was]), known: words.isKnown, chance: words.isChance}[
		status
	];
}

export function gateJson(gated: Gated) {
	const {isPassed, fixed, lapses} = gated;
	const listOf = (...statuses: Array<GatedFinding['status']>) =>
		having(gated, ...statuses).map((finding) => omit(findingJson(finding), ['fixes']));
	const baseline = fixed && {
		new: listOf('new', 'worse'),
		known: listOf('known'),
		chance: listOf('chance'),
		fixed: fixed.map(({status, workload, ...finding}) => ({...finding, workload: workload || undefined})),
	};
	const accepted = having(gated, 'accepted').map(({cause, workload, text, acceptance}) => ({
		cause,
		workload: workload || undefined,
		text,
		...acceptance,
	}));
	return {...auditJson(gated), passed: isPassed, baseline, accepted, lapsed: lapses ?? []};
}
