// A replay as an asciicast, version 2: a header, then a line for each `[seconds, code, text]`.
import {setImmediate} from 'node:timers/promises';
import chalk from 'chalk';
import {clamp, noop, range} from 'es-toolkit';
import {renderToString} from 'ink';
import {plainLine} from '../base/text.ts';
import type {ReplayCluster} from '../recording/replay.ts';
import {narrationOf, narrationTopic, type Narrated} from '../report/narration.ts';
import type {RunProgress} from '../scenario/progress.ts';
import {say} from '../words/say.ts';
import {stageFor} from './scenarios/narrator.ts';
import {Screen} from './shell/app.tsx';
import {Session} from './shell/session.ts';
import type {Size} from './text/line.ts';

type Event = [seconds: number, code: 'o' | 'm', text: string];

/** In seconds of the cast. */
const frameGap = 0.25;
const lastPause = 3;
const mostFrames = 2000;
const charactersPerSecond = 40;

const csi = '\u{1B}[';

/** How long a step must stay to be read. A simulated cluster can play several in no time. */
function readingTime({steps, current}: RunProgress): number {
	const {say = '', question = '', answer = ''} = steps[current] ?? {};
	return clamp((say + question + answer).length / charactersPerSecond, 1, 6);
}

/** When to draw: at a steady rate, and at the last word on each step. */
function momentsOf({start, end, speed}: ReplayCluster, snapshots: readonly Narrated[]) {
	const gap = Math.ceil(Math.max(frameGap * 1000 * speed, (end - start) / mostFrames));
	const ticks = [...range(0, Math.ceil((end - start) / gap)).map((index) => start + index * gap), end];
	const lastWords = snapshots.filter(({progress: {id, current, result, steps}}, index) => {
		const next = snapshots[index + 1]?.progress;
		const isLast = next?.id !== id || next.current !== current || (!result && next.result !== undefined);
		return isLast && (result !== undefined || current >= 0) && (result ?? steps[current]?.result) !== 'skipped';
	});
	const moments = [
		...lastWords,
		...ticks.map((at) => {
			const {progress} = snapshots.findLast((each) => each.at <= at) ?? snapshots[0] ?? {};
			return {at, progress, aside: undefined};
		}),
	];
	return moments.toSorted((a, b) => a.at - b.at);
}

/** What turns one screen into the next. */
const repaint = (before: readonly string[], rows: readonly string[]) =>
	rows.map((row, index) => (row === before[index] ? '' : `${csi}${index + 1};1H${csi}0m${csi}2K${row}`)).join('');

/** Draws the console as it replays, at the replay's speed, with a marker at each step. It needs no terminal. */
export async function castOf(replay: ReplayCluster, size: Size, signal: AbortSignal): Promise<string> {
	chalk.level = 2;
	const session = new Session(replay, {}, noop);
	const stopFrames = session.frames.subscribe(noop);
	const show = stageFor(session);
	const snapshots = narrationOf(replay.asides(narrationTopic));
	const events: Event[] = [[0, 'o', `${csi}?25l${csi}2J`]];
	let [rows, held, seconds]: [string[], number, number] = [[], 0, 0];
	let step: {readonly key: string; readonly since: number} | undefined;
	// It shows as playing, but moves only when it is told to.
	replay.clock = () => 0;
	replay.isPaused = false;
	try {
		for (const {at, progress, aside} of momentsOf(replay, snapshots)) {
			await setImmediate(undefined, {signal});
			if (aside) {
				replay.seekAside(aside);
			} else {
				replay.seek(at);
			}

			show(progress);
			seconds = Math.round((at - replay.start) / replay.speed + held * 1000) / 1000;
			const key = `${progress?.id} ${progress?.result ?? progress?.current}`;
			const title = progress?.result ? undefined : progress?.steps[progress.current]?.title;
			if (key !== step?.key) {
				step = {key, since: seconds};
				events.push(...(title === undefined ? [] : [[seconds, 'm', plainLine(say(title))] satisfies Event]));
			}

			const fresh = renderToString(<Screen session={session} {...size} />, {columns: size.width}).split('\n');
			const text = repaint(rows, fresh);
			rows = fresh;
			events.push(...(text ? [[seconds, 'o', text] satisfies Event] : []));
			if (progress && aside) {
				// Its result stays for a moment too.
				held += Math.max(1 / replay.speed, readingTime(progress) / replay.speed - (seconds - step.since));
			}
		}
	} finally {
		replay.close();
		stopFrames();
	}

	const duration = seconds + lastPause;
	const title = plainLine(snapshots[0]?.progress.title ?? replay.identity.name);
	const timestamp = Math.floor(replay.start / 1000);
	const header = {version: 2, ...size, timestamp, duration, title};
	return [header, ...events, [duration, 'o', `${csi}0m`]].map((line) => `${JSON.stringify(line)}\n`).join('');
}
