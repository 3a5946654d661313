// The probes as strips on the timeline's axis, and their gaps as lines among its moves.
import {isFault, type Mark} from '../../probes/log.ts';
import {faultText} from '../../report/probes.ts';
import type {Move, Note} from '../../state/timeline.ts';
import {words} from '../../words/report/probes.ts';
import type {Scene} from '../shell/scene.ts';
import {line, type Line} from '../text/line.ts';
import {accent, bad, duration, faint, good, inColourOf} from '../text/theme.ts';

export type Span = {readonly from: number; readonly to: number};

/** One line of the chart. Without a strip, its state has the rest of the line. */
export type Row = {
	readonly name: string;
	readonly paint: (name: string) => Line;
	readonly state: Line;
	readonly strip?: (span: Span, width: number) => Line;
	readonly end?: Line;
};

const shortestSpan = 10_000;
const longestSpan = 600_000;
/** Failures closer than this are one gap in the list, as when one backend of two is down. */
const shortestRespite = 1000;

const tracksOf = ({probes, now}: Scene) => probes?.tracksAt(now) ?? [];
const nameOf = ({url}: Mark) => url.replace(/^https?:\/\//, '');
const isAsked = (mark: Mark | undefined) => mark !== undefined && mark.state !== 'ended' && mark.state !== 'unsent';

/** The stretches during which a probe was asked, each with how it stood. */
const stretchesOf = (marks: readonly Mark[], now: number) =>
	marks.flatMap((mark, index) => (isAsked(mark) ? {...mark, end: marks[index + 1]?.at ?? now} : []));

const columnOf = (at: number, {from, to}: Span, width: number) =>
	Math.min(width - 1, Math.ceil(((at - from) / (to - from)) * width) - 1);

/** A column with any failure shows it, so that no gap is too short to see. */
function stripOf(marks: readonly Mark[], now: number, span: Span, width: number): Line {
	const cells = Array.from({length: width}, () => ' ');
	const stretches = stretchesOf(marks, now);
	for (const {at, end, state} of [...stretches, ...stretches.filter(({state}) => isFault(state))]) {
		const [first, last] = [columnOf(at, span, width), columnOf(end, span, width)];
		cells.fill(isFault(state) ? '✕' : '━', Math.max(0, first), last + 1);
	}

	return cells.flatMap((cell) => (cell === '✕' ? bad : good)(cell));
}

function probeRow(marks: readonly Mark[], now: number): Row[] {
	return marks.slice(-1).map((mark) => {
		const name = {name: nameOf(mark), paint: accent};
		if (mark.state === 'unsent') {
			return {...name, state: faint(words.unsent)};
		}

		const isDown = isFault(mark.state);
		const downtime = mark.secondsDown * 1000 + (isDown ? now - mark.at : 0);
		return {
			...name,
			state: isDown ? bad(`${words.down} `) : line(mark.state === 'up' && good(`${words.up} `)),
			strip: (span, width) => stripOf(marks, now, span, width),
			end: (mark.failures > 0 ? bad : faint)(` ${words.inAll(duration(downtime))}`),
		};
	});
}

function movesRow(moves: readonly Move[]): Row {
	const strip = (span: Span, width: number) => {
		const byColumn = new Map(moves.map(({at, pod}) => [columnOf(at, span, width), inColourOf(pod.workload, '▼')]));
		return line(...Array.from({length: width}, (_, column) => byColumn.get(column) ?? ' '));
	};

	return {name: words.moves, paint: faint, state: [], strip};
}

/** A strip for each probe, under a mark for each pod that left if there is room. */
export function probeRows(scene: Scene, moves: readonly Move[], height: number): Row[] {
	const rows = tracksOf(scene).flatMap((marks) => probeRow(marks, scene.now));
	const hasMoves = moves.length > 0 && rows.length < height && rows.some(({strip}) => strip);
	return [...(hasMoves ? [movesRow(moves)] : []), ...rows].slice(0, height);
}

/** From a little before the first recent move or failure, to the last answer. Undefined if no request was sent. */
export function probeSpan(scene: Scene, moves: readonly Move[]): Span | undefined {
	const tracks = tracksOf(scene).filter((marks) => marks.some((mark) => isAsked(mark)));
	const ends = tracks.map((marks) => (isAsked(marks.at(-1)) ? scene.clock() : (marks.at(-1)?.at ?? 0)));
	const to = Math.max(...ends, moves.at(-1)?.at ?? 0);
	const events = [...moves, ...tracks.flat().filter(({state}) => isFault(state))];
	const first = Math.min(to - shortestSpan, ...events.map(({at}) => at).filter((at) => at > to - longestSpan));
	return tracks.length > 0 ? {from: first - (to - first) / 8, to} : undefined;
}

export function gapsOf(scene: Scene): Note[] {
	return tracksOf(scene).flatMap((marks) => {
		const gaps: Array<{at: number; end: number; subject: string; why: string}> = [];
		for (const stretch of stretchesOf(marks, scene.now)) {
			const {at, end, state} = stretch;
			const last = gaps.at(-1);
			if (isFault(state) && last && at - last.end < shortestRespite) {
				last.end = end;
			} else if (isFault(state)) {
				gaps.push({at, end, subject: stretch.url, why: faultText(state)});
			}
		}

		return gaps.map(({at, end, subject, why}) => ({
			type: 'note',
			at,
			verb: 'gap',
			subject,
			detail: `${duration(end - at)}, ${why}`,
		}));
	});
}
