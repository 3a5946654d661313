import {clamp} from 'es-toolkit';
import {troubleOf} from '../../api/trouble.ts';
import type {Readiness} from '../../state/readiness.ts';
import type {Cause, Move, Note} from '../../state/timeline.ts';
import {words as tables} from '../../words/console/tables.ts';
import {words as probeWords} from '../../words/report/probes.ts';
import {words} from '../../words/report/timeline.ts';
import {shortNodeName} from '../looks/node-names.ts';
import {podName, shortName, workloadName} from '../looks/pod.ts';
import type {Scene} from '../shell/scene.ts';
import type {Listing} from '../tables/view.tsx';
import {fitted, joined, line, lineWidth, shortened, styled, type Colour, type Line, type Size} from '../text/line.ts';
import {bad, bold, duration, faint, good, inColourOf, level, timeOfDay, warn} from '../text/theme.ts';
import {gapsOf, probeRows, probeSpan, type Row, type Span} from './probes.ts';

const causeVerbs: Record<Cause, string> = {taint: 'NoExecute', ...words.causes};

const verbsByColour: ReadonlyArray<[Colour, string[]]> = [
	['red', ['blocked', 'down', 'failing', 'rejected', 'kubelet', 'gap']],
	['yellow', ['cordon', 'differs', 'cancelled']],
	['magenta', ['taint', 'nominated']],
	['green', ['uncordon', 'untaint', 'up', 'checked']],
];
const verbColours = new Map(verbsByColour.flatMap(([colour, verbs]) => verbs.map((verb) => [verb, colour])));

/** A sparkline stops following the clock this long after its last change. */
const liveliness = 30_000;

function outcome({at, replacement, readyAt, goneAt, pod, cause}: Move, {state}: Scene, isBrief: boolean): Line {
	const {lost, terminating, gone, starting, readyIn} = words.outcomes;
	if (!replacement) {
		const isLost = goneAt !== undefined && !pod.owner && cause !== 'deletion';
		return isLost ? bad(lost) : faint(goneAt === undefined ? terminating : gone);
	}

	if (!replacement.node) {
		return line('→ ', warn('Pending'));
	}

	const trouble = troubleOf(replacement)?.label ?? (replacement.restarts > 0 && words.restarted(replacement.restarts));
	const progress =
		readyAt === undefined ? faint(starting) : good(`${isBrief ? '✓' : readyIn} ${duration(readyAt - at)}`);
	const readiness = trouble ? bad(trouble) : progress;
	return line('→ ', bold(shortNodeName(state, replacement.node)), isBrief ? ' ' : '  ', readiness);
}

export function entryLine(entry: Move | Note, scene: Scene, width: number): Line {
	const {state} = scene;
	const time = width >= 72 && faint(timeOfDay(entry.at));
	const gap = width >= 60 ? '  ' : ' ';
	const verbWidth = width >= 50 ? words.verbWidth : 0;
	if (entry.type === 'move') {
		const start = joined([time, warn(causeVerbs[entry.cause].padEnd(verbWidth))], gap);
		const end = line(width >= 50 && `${shortNodeName(state, entry.from)} `, outcome(entry, scene, width < 72));
		const name = podName(entry.pod, Math.max(8, width - lineWidth(start) - lineWidth(end) - 4));
		return joined([start, fitted(name, Math.max(lineWidth(name), width >= 90 ? 24 : 0)), end], gap);
	}

	const pod = state.get('Pod', entry.subject);
	const colour = verbColours.get(entry.verb) ?? 'cyan';
	const verb = styled(
		(entry.verb === 'gap' ? probeWords.gap : (words.verbs.get(entry.verb) ?? entry.verb)).padEnd(verbWidth),
		{colour},
	);
	const other = state.get('Node', entry.subject)
		? shortNodeName(state, entry.subject)
		: entry.subject.replace(/^[^/ ]+\/(?=[^/\s]\S*$)/, '');
	const subject = pod ? inColourOf(pod.workload, shortName(pod)) : other;
	return joined([time, verb, subject, entry.detail && faint(entry.detail)], gap);
}

/** Ready replicas over time. Each column has the lowest count of its span, so that no dip is too short to show. */
export function sparkline(readiness: Readiness, span: Span, width: number): Line {
	const {samples, desired, initial} = readiness;
	const top = Math.max(1, desired, initial);
	const step = (span.to - span.from) / width;
	let next = 0;
	let ready = samples[0]?.ready ?? 0;
	return Array.from({length: width}, (_, column) => {
		let lowest = ready;
		for (let sample = samples[next]; sample && sample.at <= span.from + step * (column + 1); sample = samples[++next]) {
			({ready} = sample);
			lowest = Math.min(lowest, ready);
		}

		const colour = lowest >= Math.min(desired, initial) ? 'green' : 'yellow';
		return lowest === 0 ? bad('_') : styled(level(lowest / top), {colour});
	}).flat();
}

const isShown = (workload: string, {filter}: Scene) =>
	filter.namespace === undefined || workload.startsWith(`${filter.namespace}/`);

function readinessRow(readiness: Readiness): Row {
	const {workload, current, desired, lowest} = readiness;
	return {
		name: workloadName(workload),
		paint: (name) => inColourOf(workload, name),
		state: line(faint(`${words.ready} `), fitted((current < desired ? warn : good)(`${current}/${desired}`), 6)),
		strip: (span, width) => sparkline(readiness, span, width),
		end: (lowest === 0 ? bad : faint)(` ${words.low} ${lowest}`.padEnd(7)),
	};
}

/** The probes, the workloads that are short of pods, then those disrupted last, on one time axis. */
function readinessLines(scene: Scene, {width, height}: Size): Line[] {
	const isShort = ({current, desired}: Readiness) => current < desired;
	const moves = scene.timeline.moves.filter(({pod}) => isShown(pod.workload, scene));
	const probes = probeRows(scene, moves, height);
	const shown = [...scene.timeline.readiness.values()]
		.filter(({workload}) => isShown(workload, scene) && scene.state.podsOf(workload).length > 0)
		.toSorted((a, b) => Number(isShort(b)) - Number(isShort(a)) || (b.samples[0]?.at ?? 0) - (a.samples[0]?.at ?? 0))
		.slice(0, height - probes.length);
	const first = Math.min(...shown.map(({samples}) => samples[0]?.at ?? scene.now));
	const last = Math.max(...shown.map(({samples}) => samples.at(-1)?.at ?? 0));
	const isMoving = shown.some((readiness) => isShort(readiness)) && scene.now - last < liveliness;
	const end = isMoving ? scene.clock() : last;
	const margin = Math.max(500, (end - first) / 8);
	const span = probeSpan(scene, moves) ?? {from: first - margin, to: end + margin};
	const rows = [...probes, ...shown.map((readiness) => readinessRow(readiness))];
	const widest = (measure: (row: Row) => number) => Math.max(...rows.map((row) => measure(row)));
	const nameWidth = Math.min(
		Math.floor(width / 3),
		widest(({name}) => name.length),
	);
	const stateWidth = widest(({state, strip}) => (strip ? lineWidth(state) : 0));
	const room = clamp(width - nameWidth - 1 - stateWidth - widest((row) => lineWidth(row.end ?? [])), 1, 40);
	return rows.map(({name, paint, state, strip, end}) =>
		line(
			fitted(paint(shortened(name, nameWidth)), nameWidth + 1),
			strip ? line(fitted(state, stateWidth), strip(span, room), end) : state,
		),
	);
}

function entriesOf(scene: Scene): ReadonlyArray<Move | Note> {
	const entries = scene.timeline.entries.filter((entry) => entry.type === 'note' || isShown(entry.pod.workload, scene));
	const gaps = gapsOf(scene);
	return gaps.length > 0 ? [...entries, ...gaps].toSorted((a, b) => a.at - b.at) : entries;
}

/** The latest entries, with the ready counts beside them on a wide screen and under them otherwise. */
export function timelineLines(scene: Scene, {width, height}: Size): Line[] {
	const entries = entriesOf(scene);
	const latest = (count: number, room: number) => entries.slice(-count).map((entry) => entryLine(entry, scene, room));
	if (width >= 130) {
		const side = Math.floor(width * 0.38);
		const counts = readinessLines(scene, {width: side, height});
		const moves = latest(height, width - side - 2);
		return Array.from({length: Math.max(counts.length, moves.length)}, (_, row) =>
			line(fitted(moves[row], width - side - 2), '  ', counts[row]),
		);
	}

	const strips = Math.min(height - 1, (scene.probes?.size ?? 0) + 1);
	const counts = readinessLines(scene, {
		width,
		height: Math.max(Math.floor(height / 2), height - entries.length, strips),
	});
	return [...latest(Math.max(1, height - counts.length), width), ...counts];
}

export const timelineListing: Listing<Move | Note> = {
	name: 'timeline',
	...tables.timeline,
	items: (scene) => entriesOf(scene).toReversed(),
	// A gap's line is made anew for each frame.
	keyOf: (entry) => (entry.type === 'note' && entry.verb === 'gap' ? `${entry.subject} ${entry.at}` : entry),
	above: (scene, width) => readinessLines(scene, {width, height: 8}),
	below: (entry, scene) => ['', entryLine(entry, scene, Infinity)],
	target(entry, {state}) {
		const key = entry.type === 'move' ? (entry.replacement ?? entry.pod).key : entry.subject;
		return {pod: state.get('Pod', key), node: state.get('Node', key)};
	},
	columns: [
		[tables.columns.time, (entry) => faint(timeOfDay(entry.at))],
		[tables.columns.newestFirst, (entry, scene, width) => entryLine(entry, scene, Math.min(71, width - 10))],
	],
};
