// The waves of a change, and under them its ready replicas, on one time axis.
import {sumBy} from 'es-toolkit';
import type {Element} from 'hast';
import {s} from 'hastscript';
import {groupBy} from '../../base/collections.ts';
import {plainLine} from '../../base/text.ts';
import type {Affected} from '../../ticket/affected.ts';
import type {Course, Impact, Wave} from '../../ticket/types.ts';
import {common} from '../../words/report/common.ts';
import {words} from '../../words/report/ticket.ts';
import type {Block} from '../blocks.ts';

const [width, left, plotWidth] = [960, 250, 600];

/** A dip of seconds in a night of hours is drawn this wide. */
const columnWidth = 3;
const columns = plotWidth / columnWidth;

const [waveHeight, mostLabelledWaves] = [18, 24];
const [readyHeight, mostWorkloads] = [26, 12];
const longestLabel = 34;

const round = (value: number) => Math.round(value * 10) / 10;

/** Rectangles of one look make one path, which keeps a thousand waves small. */
type Box = readonly [x: number, y: number, width: number, height: number];

const boxes = (look: string, all: readonly Box[]) =>
	s('path', {
		className: look,
		d: all
			.map(([x, y, across, down]) => `M${round(x)} ${round(y)}h${round(across)}v${round(down)}h${-round(across)}z`)
			.join(''),
	});

const text = (x: number, y: number, content: string, more: Record<string, string> = {}) =>
	s('text', {x: round(x), y: round(y), ...more}, content);

/** Without the domain of `ip-10-0-1-5.eu-west-1.compute.internal`. */
export const shortName = (node: string): string => (node.length > 24 ? node.replace(/\.[a-z].*/, '') : node);

const namesOf = ([first = '', ...others]: readonly string[]) =>
	shortName(first) + (others.length > 0 ? ` +${others.length}` : '');

/** Names differ at both ends, so a long one loses its middle. */
function label(y: number, content: string): Element {
	const whole = plainLine(content);
	const letters = [...whole];
	const half = longestLabel / 2;
	const shown = letters.length > longestLabel ? [...letters.slice(0, half - 1), '…', ...letters.slice(-half)] : letters;
	return s('text', {x: 0, y: round(y)}, [s('title', whole), shown.join('')]);
}

function legend(y: number, title: string, keys: ReadonlyArray<readonly [look: string, meaning: string]>): Element[] {
	return [
		text(0, y, title, {className: 'title'}),
		...keys.flatMap(([look, meaning], index) => [
			boxes(look, [[left + index * 165, y - 10, 11, 11]]),
			text(left + index * 165 + 16, y, meaning, {className: 'faint'}),
		]),
	];
}

function waveRows(waves: readonly Wave[], top: number, xOf: (time: number) => number) {
	const step = Math.min(waveHeight, (waveHeight * mostLabelledWaves * 0.6) / waves.length);
	const rowHeight = waves.length > mostLabelledWaves ? step : waveHeight;
	const height = Math.max(2, rowHeight * 0.72);
	const bars = (spanOf: (wave: Wave) => readonly [number, number] | false | undefined) =>
		waves.flatMap((wave, index): Box[] => {
			const [from, to] = spanOf(wave) || [];
			const across = Math.max(columnWidth, xOf(to ?? 0) - xOf(from ?? 0));
			return from === undefined ? [] : [[xOf(from), top + index * rowHeight, across, height]];
		});
	const every = Math.ceil(waveHeight / rowHeight);
	const hasMoves = (wave: Wave) => !wave.verdict && wave.drain && wave.drain[1] > wave.drain[0] && wave.drain;
	const elements = [
		boxes(
			'work',
			bars(({start, end}) => [start, end]),
		),
		boxes(
			'dip',
			bars(({start, end, verdict}) => verdict !== undefined && verdict !== 'blocked' && [start, end]),
		),
		boxes(
			'down',
			bars(({start, end, verdict}) => verdict === 'blocked' && [start, end]),
		),
		// Over many short bars, the drains would hide all else.
		boxes(
			'drain',
			bars((wave) => (every === 1 || xOf(wave.end) - xOf(wave.start) > 3 * columnWidth) && hasMoves(wave)),
		),
		...waves.flatMap(({nodes}, index) =>
			index % every === 0 ? label(top + index * rowHeight + 11, `${index + 1}. ${namesOf(nodes)}`) : [],
		),
	];
	return {elements, bottom: top + waves.length * rowHeight};
}

/** The fewest ready pods within each column. */
function lowestByColumn(samples: Impact['samples'], end: number): number[] {
	const lowest = Array.from({length: columns}, () => Infinity);
	const columnOf = (time: number) => Math.min(columns - 1, Math.max(0, Math.floor((time / end) * columns)));
	for (const [index, {at, ready}] of samples.entries()) {
		const last = columnOf(samples[index + 1]?.at ?? end);
		for (let column = index === 0 ? 0 : columnOf(at); column <= last; column++) {
			lowest[column] = Math.min(lowest[column]!, ready);
		}
	}

	return lowest;
}

type Series = Pick<Affected, 'workload' | 'initial' | 'lowest' | 'samples' | 'goesDown'>;

function totalOf(all: readonly Affected[]): Series {
	const initial = sumBy(all, (each) => each.initial);
	const steps = all
		.flatMap(({samples}) => samples.slice(1).map(({at, ready}, index) => ({at, step: ready - samples[index]!.ready})))
		.toSorted((a, b) => a.at - b.at);
	const samples = [{at: 0, ready: initial}];
	let lowest = initial;
	for (const [at, together] of groupBy(steps, ({at}) => at)) {
		const ready = samples.at(-1)!.ready + sumBy(together, ({step}) => step);
		samples.push({at, ready});
		lowest = Math.min(lowest, ready);
	}

	return {workload: words.chart.total(all.length), initial, lowest, samples, goesDown: false};
}

function readyRow({workload, initial, lowest, samples, goesDown}: Series, top: number, end: number): Element[] {
	const height = readyHeight - 6;
	const [dips, outages]: [Box[], Box[]] = [[], []];
	const levels = lowestByColumn(samples, end);
	for (let from = 0, to = 1; from < columns; to++) {
		const ready = levels[from]!;
		if (ready !== levels[to]) {
			const depth = Math.max(2, height * (1 - ready / initial));
			const box: Box = [left + from * columnWidth, top, (to - from) * columnWidth, depth];
			(ready === 0 && goesDown ? outages : dips).push(...(ready < initial ? [box] : []));
			from = to;
		}
	}

	return [
		// The kind would leave no room for the name.
		label(top + 14, workload.replace(/\/\w+\//, '/')),
		boxes('ready', [[left, top, plotWidth, height]]),
		boxes('dip', dips),
		boxes('down', outages),
		text(width, top + 14, words.outOf(lowest, initial), {textAnchor: 'end', className: goesDown ? 'down' : 'faint'}),
	];
}

const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];
const tickSteps = [
	...[second, minute].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
	...[1, 2, 3, 6, 12].map((count) => count * hour),
];

function axis(end: number, start: number, bottom: number, xOf: (time: number) => number): Element[] {
	const step = tickSteps.find((each) => end / each <= 8) ?? Math.ceil(end / 8 / day) * day;
	return Array.from({length: Math.floor(end / step) + 1}, (_, index) => index * step).flatMap((time) => [
		s('line', {className: 'grid', x1: round(xOf(time)), x2: round(xOf(time)), y1: 24, y2: bottom + 4}),
		text(xOf(time), bottom + 18, `+${common.duration(time)}`, {textAnchor: 'middle'}),
		...(step < minute
			? []
			: [text(xOf(time), bottom + 33, words.clock(start + time), {textAnchor: 'middle', className: 'faint'})]),
	]);
}

function draw(
	{waves, end: length}: Course,
	affected: readonly Affected[],
	start: number,
	keys: typeof words.chart.forecast,
) {
	const end = Math.max(second, length);
	const xOf = (time: number) => left + (time / end) * plotWidth;
	const rows = waveRows(waves, 28, xOf);
	const series = [...(affected.length > 1 ? [totalOf(affected)] : []), ...affected.slice(0, mostWorkloads)];
	const top = rows.bottom + 44;
	const bottom = series.length > 0 ? top + series.length * readyHeight : rows.bottom;
	const {chart} = words;
	const waveKeys = [
		['drain', chart.draining],
		['work', chart.working],
		...(waves.some(({verdict}) => verdict && verdict !== 'blocked') ? [['dip', chart.atRisk] as const] : []),
		...(waves.some(({verdict}) => verdict === 'blocked') ? [['down', keys.blocked] as const] : []),
	] as const;
	const readyKeys = [
		['ready', chart.ready],
		['dip', chart.notReady],
		['down', chart.noneReady],
	] as const;
	const readyHead = [
		s('rect', {x: left - 1, y: top - 28, width: plotWidth + 2, height: 24, fill: 'var(--paper)'}),
		...legend(top - 12, chart.replicas, readyKeys),
		text(width, top - 12, chart.lowest, {textAnchor: 'end', className: 'faint'}),
	];
	return s('svg', {viewBox: `0 0 ${width} ${Math.ceil(bottom) + 40}`, role: 'img', ariaLabel: keys.summary}, [
		...axis(end, start, bottom, xOf),
		...legend(14, keys.title, waveKeys),
		...rows.elements,
		...(series.length > 0 ? readyHead : []),
		...series.flatMap((each, index) => readyRow(each, top + index * readyHeight, end)),
	]);
}

/** `start` is since the epoch. Of many workloads it draws the total, and the hardest hit. */
export const chartBlock = (
	course: Course,
	affected: readonly Affected[],
	start: number,
	keys = words.chart.forecast,
): Block => course.waves.length > 0 && {type: 'figure', draw: () => draw(course, affected, start, keys)};
