// A change ticket: the decision, what an approver weighs, and then all that the command has to say.
import {partition, sumBy} from 'es-toolkit';
import {groupBy} from '../../base/collections.ts';
import type {Ticket} from '../../ticket/ticket.ts';
import type {Objection} from '../../ticket/types.ts';
import {common} from '../../words/report/common.ts';
import {words as forecasting} from '../../words/report/forecast.ts';
import {words} from '../../words/report/ticket.ts';
import {say} from '../../words/say.ts';
import {placesOf} from '../audit.ts';
import {command, item, marked, section, table, type Block, type Blocks, type Document} from '../blocks.ts';
import {chartBlock, shortName} from './chart.ts';
import {logSection, outcomeSection} from './outcome.ts';
import {affectedSection, cronTable, nothing, spanText, Tables, wavesTable, zeroText} from './tables.ts';

const mostReasons = 6;

function objectionItem({verdict, text, nodes = [], zones = []}: Objection): Block {
	const places = placesOf({nodes: nodes.map((node) => shortName(node)), zones});
	return marked(verdict === 'unknown' ? 'doubt' : 'bad', places ? words.where(say(text), places) : say(text));
}

/** The first of each cause leads, so that many of one kind do not crowd out the rest. */
function varied(objections: readonly Objection[]): Objection[] {
	const byCause = [...groupBy(objections, ({cause}) => cause).values()];
	return [...byCause.map(([first]) => first!), ...byCause.flatMap((same) => same.slice(1))];
}

function shortList<Item>(items: readonly Item[], blockOf: (each: Item) => Block, most: number): Blocks {
	return [
		...items.slice(0, most).map((each) => blockOf(each)),
		items.length > most && item(words.moreBelow(items.length - most)),
	];
}

function whyOf({kind, verdict, nodes, accepted, outcome}: Ticket): string {
	if (outcome && (!outcome.isSuccess || verdict === 'safe')) {
		const result = outcome.result === 'completed' && !outcome.isSuccess ? 'flawed' : outcome.result;
		return words.ran(words.results[result], outcome.done, outcome.stages.size);
	}

	if (verdict === 'safe') {
		return nodes.length > 0 ? words.safe(words.canDo[kind](nodes.length), accepted.length) : words.nothingToDo;
	}

	return words.unsafe[verdict];
}

function decisionSection(ticket: Ticket): Block {
	const {isGo, objections, cautions = [], outcome} = ticket;
	const down = (outcome ?? ticket).affected.filter(({goesDown}) => goesDown);
	const downtimes = down.map((each) => `${each.workload} (${zeroText(each)})`);
	return {
		type: 'section',
		title: isGo ? words.go : words.noGo,
		mark: isGo ? 'good' : 'bad',
		blocks: [
			whyOf(ticket),
			outcome && ticket.identity.mode !== 'live' && words.rehearsal,
			...shortList(outcome?.reasons ?? [], (reason) => marked('bad', say(reason)), mostReasons),
			outcome && outcome.cordoned.length > 0 && marked('bad', words.leftCordoned(outcome.cordoned)),
			...shortList(varied(objections), objectionItem, mostReasons),
			down.length > 0 && (isGo || outcome) && marked('warning', words[outcome ? 'wentDown' : 'goDown'](downtimes)),
			...shortList(isGo && !outcome ? cautions : [], (caution) => marked('warning', say(caution)), 3),
		],
	};
}

function headline(ticket: Ticket): Block {
	const {nodes, leftOut = 0, window, outcome} = ticket;
	const {affected} = outcome ?? ticket;
	const down = affected.filter(({goesDown}) => goesDown).length;
	const counts = [affected.length, sumBy(affected, ({moves}) => moves), down].map(String);
	const windowText = (time: number) =>
		ticket.nodeTime === undefined && ticket.kind !== 'upgrade' ? words.plusWork(spanText(time)) : spanText(time);
	const first = outcome
		? [
				spanText(outcome.course.end),
				windowText(window.likely),
				words.outOf(outcome.done, outcome.stages.size + leftOut),
			]
		: [
				windowText(window.likely),
				windowText(window.worst),
				leftOut > 0 ? words.outOf(nodes.length, nodes.length + leftOut) : `${nodes.length}`,
			];
	const header = [...(outcome ? words.realHeadline : words.headline), ...words.harmHeadline];
	return {type: 'table', header, rows: [[...first, ...counts]], isHeadline: true};
}

function windowSection(ticket: Ticket, tables: Tables): Block {
	const {window, nodeTime, assumptions, course, affected, kind} = ticket;
	const row = (name: string, length: number) => [
		name,
		spanText(length),
		words.time(window.start),
		words.time(window.start + length),
	];
	// A platform has a time of its own for a node, which is among its assumptions.
	const untimed = kind === 'upgrade' ? item(words.platformNodeTime) : marked('warning', words.noNodeTime);
	return section(words.window, [
		table(words.windowColumns, [row(words.likely, window.likely), row(words.worst, window.worst)]),
		nodeTime === undefined ? untimed : item(words.nodeTime(common.duration(nodeTime))),
		...assumptions.map((text) => item(say(text))),
		item(words.worstAssumes),
		chartBlock(course, affected, window.start),
		...wavesTable(ticket, tables),
	]);
}

function acceptedSection({accepted}: Ticket, tables: Tables): Block {
	const rows = accepted.map(({text, cause, reason = nothing, owner = nothing, expires = nothing}) => ({
		cells: [`${say(text)} [${cause}]`, reason, owner, expires],
	}));
	return section(words.accepted, [
		rows.length === 0 && words.noneAccepted,
		...tables.add(words.accepted, words.acceptedColumns, rows),
	]);
}

function cronSection(ticket: Ticket, tables: Tables): Block {
	const {due, total, suspended, gap} = ticket.calendar;
	return section(words.cronJobs, [
		gap !== undefined && marked('doubt', words.cronNotChecked(say(gap), total > 0)),
		(gap === undefined || total > 0) && words.cronCount(due.length, total, suspended),
		...cronTable(ticket, tables),
		due.length > 0 && words.cronRisk,
		total > suspended && words.cronZone,
	]);
}

function backOutSection({backOut: {steps, irreversible}, affected}: Ticket): Block {
	const lost = affected.filter(({staysDown}) => staysDown).map(({workload}) => workload);
	return section(words.backOut, [
		...steps.map(({text, commands = []}) => item(say(text), [commands.length > 0 && command(commands.join('\n'))])),
		section(words.irreversible, [
			lost.length > 0 && item(words.lost(lost)),
			...irreversible.map((text) => item(say(text))),
		]),
	]);
}

export function ticketDocument(ticket: Ticket, [title, ...details]: Document): Document {
	const {outcome, identity} = ticket;
	const tables = new Tables();
	// The command's own sections stay sections of the document, after its other lines.
	const [sections, lines] = partition(details, (block) => typeof block === 'object' && block.type === 'section');
	return [
		forecasting.labelled(title, words.title),
		decisionSection(ticket),
		headline(ticket),
		Boolean(ticket.leftOut) && words.leftOut(ticket.leftOut ?? 0),
		words.about(words.time(Date.now()), identity.version),
		outcome && outcomeSection(ticket, outcome, tables),
		windowSection(ticket, tables),
		affectedSection(ticket, tables),
		acceptedSection(ticket, tables),
		cronSection(ticket, tables),
		backOutSection(ticket),
		section(words.details, lines),
		...sections,
		outcome && logSection(outcome),
		...tables.annexes,
	];
}
