// What happened in a run, beside what was forecast.
import {unique} from '../../base/collections.ts';
import type {Affected} from '../../ticket/affected.ts';
import type {Ticket} from '../../ticket/ticket.ts';
import type {Wave} from '../../ticket/types.ts';
import {words} from '../../words/report/ticket.ts';
import {command, section, type Block} from '../blocks.ts';
import {eventLine} from '../plan-run.ts';
import {chartBlock} from './chart.ts';
import {nothing, spanText, zeroText, type Row, type Tables} from './tables.ts';

type Outcome = NonNullable<Ticket['outcome']>;

const lengthOf = (wave?: Wave) => (wave ? spanText(wave.end - wave.start) : nothing);
const drainOf = (wave?: Wave) => (wave?.drain ? spanText(wave.drain[1] - wave.drain[0]) : nothing);

function waveRows({course, nodeTime = 0}: Ticket, {earlier, startedAt, course: real}: Outcome): Row[] {
	const forecastFor = new Map(course.waves.flatMap((wave) => wave.nodes.map((node) => [node, wave])));
	const begun = new Set(real.waves.flatMap(({nodes}) => nodes));
	const before = earlier.map(({nodes, times}) => {
		const known = times && [
			words.shortTime(times.startedAt),
			spanText(times.drainForecast + nodeTime),
			spanText(times.took),
			spanText(times.drainForecast),
		];
		return {
			nodes,
			cells: [...(known ?? [nothing, nothing, nothing, nothing]), nothing, words.doneEarlier],
			tint: undefined,
		};
	});
	const during = real.waves.map((wave) => {
		const forecast = forecastFor.get(wave.nodes[0]!);
		const times = [lengthOf(forecast), lengthOf(wave), drainOf(forecast), drainOf(wave)];
		const cells = [words.shortTime(startedAt + wave.start), ...times, wave.verdict ? words.unfinished : words.done];
		return {nodes: wave.nodes, cells, tint: wave.verdict && ('bad' as const)};
	});
	const after = course.waves.flatMap((wave) => {
		const nodes = wave.nodes.filter((node) => !begun.has(node));
		const cells = [nothing, lengthOf(wave), nothing, drainOf(wave), nothing, words.notBegun];
		return nodes.length > 0 ? {nodes, cells, tint: undefined} : [];
	});
	return [...before, ...during, ...after].map(({nodes, cells, tint}) => ({
		cells: [words.nodes(nodes), ...cells],
		tint,
	}));
}

/** A real pod's start varies by this much. */
const tolerance = 5000;

function workloadRows(forecast: readonly Affected[], real: readonly Affected[]): Row[] {
	const [expected, seen] = [forecast, real].map((all) => new Map(all.map((each) => [each.workload, each])));
	const rows = unique([...seen!.keys(), ...expected!.keys()]).map((workload): Row => {
		const [then, now] = [expected!.get(workload), seen!.get(workload)];
		const {initial = 0} = now ?? then ?? {};
		const both = (text: (each: Affected) => string, untouched: string) =>
			[then, now].map((each) => (each ? text(each) : untouched));
		const isWorse =
			now && (now.lowest < (then?.lowest ?? initial) || now.atZero > (then?.atZero ?? 0) * 1.25 + tolerance);
		const cells = [
			workload,
			...both(({moves}) => `${moves}`, '0'),
			...both((each) => words.outOf(each.lowest, each.initial), words.outOf(initial, initial)),
			...both(
				(each) => (each === now && each.staysDown ? words.stillDown(spanText(each.atZero)) : zeroText(each)),
				spanText(0),
			),
			isWorse ? words.worse : '',
		];
		return {cells, tint: isWorse && 'warning'};
	});
	return rows.toSorted((a, b) => Number(Boolean(b.tint)) - Number(Boolean(a.tint)));
}

export function outcomeSection(ticket: Ticket, outcome: Outcome, tables: Tables): Block {
	const {course, affected, startedAt, earlier} = outcome;
	return section(words.happened, [
		words.took(spanText(course.end), spanText(ticket.window.likely), spanText(ticket.window.worst)),
		ticket.identity.mode !== 'live' && words.simulatedRun,
		earlier.length > 0 && words.resumed(earlier.flatMap(({nodes}) => nodes).length),
		chartBlock(course, affected, startedAt, words.chart.real),
		...tables.add(words.realWaves, words.realWaveColumns, waveRows(ticket, outcome)),
		...tables.add(words.realWorkloads, words.realWorkloadColumns, workloadRows(ticket.affected, affected)),
	]);
}

const mostLines = 2000;

export function logSection({log, startedAt}: Outcome): Block {
	const lines = log.flatMap(({at, event}) => {
		const line = eventLine(event);
		return line ? `${new Date(startedAt + at).toISOString().slice(11, 19)}  ${line.replaceAll('\n', ' ')}` : [];
	});
	return section(words.log, [
		lines.length > mostLines && words.lastLines(mostLines, lines.length),
		lines.length > 0 && command(lines.slice(-mostLines).join('\n')),
	]);
}
