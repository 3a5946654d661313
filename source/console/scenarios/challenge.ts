import {message} from '../../base/message.ts';
import {Guard} from '../../guard/guard.ts';
import type {ChallengeProgress} from '../../scenario/challenge/progress.ts';
import type {Checkpoint, RunProgress, StepProgress} from '../../scenario/progress.ts';
import {say} from '../../words/say.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import type {ClusterTab} from '../shell/cluster-tab.ts';
import type {Tasks} from '../shell/tasks.ts';
import {joined, line, paragraphs, truncated, type Line, type Part, type Size} from '../text/line.ts';
import {bad, bold, command, faint, good, keyHint, warn} from '../text/theme.ts';

const hintLines = ({hints, hintCount}: ChallengeProgress): Line[] =>
	hints.map((hint, index) => warn(say(message('challenge-hint', index + 1, hintCount, hint))));

const goalLine = ({title, result, saw}: Checkpoint): Line =>
	result === 'passed' ? line(good('✓ '), say(title)) : line(warn('◌ '), say(title), faint(` · ${say(saw)}`));

const ruleLine = ({title, result}: Checkpoint): Line => line(result === 'failed' ? bad('✕ ') : faint('! '), say(title));

/** All that a challenge has said so far, beside its step's checkpoints. */
export const challengeLines = ({challenge}: StepProgress): Part[] =>
	challenge
		? [
				bold(challenge.goal),
				...challenge.invariants.map((rule) => ruleLine(rule)),
				...hintLines(challenge),
				challenge.lesson && good(challenge.lesson),
			]
		: [];

/** From the fullest way to show it to the shortest. */
function layoutsOf({checkpoints, commands, say: narration}: StepProgress, challenge: ChallengeProgress, width: number) {
	const flow = (parts: readonly Part[], hanging = 0) => paragraphs(parts.filter(Boolean), width, hanging);
	const goal = flow([bold(challenge.goal)]);
	const look = flow(commands.map((text) => command(text)));
	const aims = checkpoints.map((each) => goalLine(each));
	const shortAims = aims.map((each) => truncated(each, width));
	const titles = challenge.invariants.map(({title}) => say(title));
	const label = faint(`${say(message('challenge-rules'))} `);
	const rules = flow([titles.length > 0 && line(label, joined(titles, faint(' · ')))], 2);
	const hints = hintLines(challenge);
	const hint = flow(hints.slice(-1), 2);
	return [
		[...flow([narration]), ...goal, ...look, ...flow(aims, 2), ...rules, ...flow(hints, 2)],
		[...goal, ...look, ...shortAims, ...rules, ...hint],
		[...goal, ...shortAims, ...rules, ...hint],
		[...goal, ...shortAims, ...(hint.length > 0 ? hint : rules)],
		[...hint, ...goal, ...shortAims],
	];
}

/** While a challenge is open, its own panel, and the timeline where there is room. Its size never changes. */
export function challengePanels(progress: RunProgress, room: Size, timeline: (size: Size) => PanelProperties) {
	const step = progress.steps[progress.current];
	if (!step?.challenge?.askHint) {
		return undefined;
	}

	const {challenge} = step;
	const size = {
		width: room.width >= 140 ? Math.round(room.width * 0.6) : room.width,
		height: room.height,
	};
	const {width, height} = inside(size);
	const layouts = layoutsOf(step, challenge, width);
	const lines = layouts.find(({length}) => length <= height) ?? layouts.at(-1) ?? [];
	const left = challenge.hintCount - challenge.hints.length;
	const note = joined([
		left > 0 && keyHint('H', say(message('challenge-hints-left', left))),
		lines !== layouts[0] && keyHint('m', say(message('challenge-more'))),
	]);
	const title = bold(say(message('challenge-named', step.section ?? progress.title)));
	const own: PanelProperties = {title, note, colour: 'magenta', lines, ...size};
	return size.width < room.width ? [own, timeline({...size, width: room.width - size.width})] : [own];
}

/**
Call it before a run, and its result after. On a simulated cluster that takes back what the student did during a challenge,
so that the next one finds its nodes. Changes from before the run are in the same journal, so with those it is left to `U`.
*/
export function tidierOf({cluster, run, journal}: ClusterTab, tasks: Tasks) {
	const mayUndo = cluster.identity.mode === 'simulated' && journal.every(({id}) => id !== run.id);
	return async ({steps}: RunProgress): Promise<void> => {
		if (mayUndo && steps.some(({challenge}) => challenge)) {
			for (const task of tasks.running.filter(({action}) => action)) {
				task.cancel();
			}

			await new Guard({cluster, run}, {yes: true}).act({type: 'undo', runs: [run.id]});
		}
	};
}
