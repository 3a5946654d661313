// What the step panel says.
import {sumBy} from 'es-toolkit';
import {scoresTable} from '../../report/scenario/scores.ts';
import {failureOf, outputBlocks, probeBlocks} from '../../report/scenario/summary.ts';
import type {Checkpoint, RunProgress, StepProgress, StepResult} from '../../scenario/progress.ts';
import {words} from '../../words/console/scenarios.ts';
import {words as reportWords} from '../../words/report/scenario.ts';
import {say} from '../../words/say.ts';
import {glyphOf, podName, podStateOf} from '../looks/pod.ts';
import type {Scene} from '../shell/scene.ts';
import {drawn} from '../text/draw.ts';
import {
	apart,
	joined,
	line,
	paragraphs,
	styled,
	truncated,
	wrapped,
	type Line,
	type Part,
	type Size,
} from '../text/line.ts';
import {bad, bold, command, duration, faint, good, heading, warn} from '../text/theme.ts';
import {challengeLines} from './challenge.ts';
import {manifestExcerpt} from './manifest.ts';

const ticks: Record<StepResult, Line> = {
	pending: faint('·'),
	running: warn('◌'),
	passed: good('✓'),
	failed: bad('✕'),
	skipped: faint('-'),
};

export function titleLine({number, title, result}: StepProgress): Line {
	const text = result === 'passed' || result === 'failed' ? say(title) : faint(say(title));
	return joined([ticks[result], number && faint(number), text], ' ');
}

export function checkpointLine({title, result, saw}: Checkpoint): Line {
	const isOpen = result === 'running' || result === 'failed';
	return line(ticks[result], ' ', say(title), isOpen && saw !== '' && faint(` · ${say(saw)}`));
}

/** All that a step has to say, but for its title and manifest, in the order that it is read. */
function partsByTopic(step: StepProgress) {
	const {note, question, answer, commands, checkpoints} = step;
	const title = say(step.title);
	const isOwnTitle = checkpoints.length === 1 && say(checkpoints[0]?.title ?? '') === title;
	return {
		say: [step.say !== title && step.say],
		question: [
			question && question !== title && styled(`? ${question}`, {colour: 'magenta', isBold: true}),
			answer && good(`= ${answer}`),
			...challengeLines(step),
		],
		commands: commands.map((text) => command(text)),
		note: [note && warn(`! ${note}`)],
		checkpoints: checkpoints.map((one) => (isOwnTitle ? one.saw !== '' && faint(say(one.saw)) : checkpointLine(one))),
		output: step.isRefusal ? step.output.map((text) => bad(`⊘ ${say(text)}`)) : drawn(outputBlocks(step)),
	};
}

export const stepParts = (step: StepProgress): Part[] =>
	Object.values<Part[]>(partsByTopic(step)).flat().filter(Boolean);

export function outcomeParts(run: RunProgress): Part[] {
	const {result, seconds, leftovers, undoCommand} = run;
	const [reason, hint] = failureOf(run);
	const [glyph, tone] = result === 'passed' ? ['✓', good] : ['✕', bad];
	return [
		result && joined([bold(tone(`${glyph} ${reportWords.results[result]}`)), faint(duration(seconds * 1000))]),
		run.steps.findLast(({challenge}) => challenge)?.challenge?.lesson,
		...drawn([scoresTable(run.scores)]),
		reason,
		hint && faint(hint),
		...drawn(probeBlocks(run)),
		leftovers.length > 0 && warn(`${reportWords.left} ${leftovers.map((text) => say(text)).join(', ')}`),
		undoCommand && command(undoCommand),
	].filter(Boolean);
}

/** Narration is plain text. What starts with a mark hangs under it. */
const indented = (parts: readonly Part[], width: number) =>
	parts
		.filter(Boolean)
		.flatMap((part) => wrapped(part, width - 2, typeof part === 'string' ? 0 : 2))
		.map((row) => line('  ', row));

/** Who gets the room first, before a step runs, once it has, and while a student types it. */
const precedence = {
	before: ['title', 'question', 'say', 'rule', 'commands', 'note', 'output', 'checkpoints', 'always', 'found'],
	after: ['title', 'question', 'checkpoints', 'output', 'always', 'say', 'commands', 'note', 'rule', 'found'],
	typing: ['title', 'question', 'checkpoints', 'commands', 'rule', 'say', 'output', 'note', 'always', 'found'],
} as const;

type Topic = (typeof precedence.before)[number];
type Room = Size & {
	/** There is no pane for it. */
	readonly hasManifest: boolean;
	readonly isFollowing: boolean;
	readonly isStepping: boolean;
	readonly countdowns: readonly Line[];
};

/** The step in hand, and whether any of it had to be left out. */
function focusOn(
	step: StepProgress,
	{steps, current, invariants}: RunProgress,
	{width, height, hasManifest, isFollowing, isStepping, countdowns}: Room,
) {
	const isAhead = step.result === 'pending';
	const parts = partsByTopic(step);
	const rows = (some: readonly Part[]) => indented(some, width);
	const before = steps[current - 1];
	// Without a pause a pick is over at once, so a short finding stays up beside the next step.
	const found = !isStepping && before?.checkpoints.length === 0 && before.output.length <= 2 ? before.output : [];
	const title = joined(
		[heading('▸'), step.number && heading(step.number), bold(say(step.title)), step.result === 'passed' && good('✓')],
		' ',
	);
	const always = invariants.map((invariant) => line(faint(`${words.always} `), checkpointLine(invariant)));
	const topics: Record<Topic, Line[]> = {
		title:
			countdowns.length > 0
				? [apart(title, truncated(joined(countdowns), Math.floor(width / 2)), width)]
				: paragraphs([title], width, 2),
		say: rows(parts.say),
		question: rows(parts.question),
		rule: hasManifest
			? manifestExcerpt(step, {width: width - 2, height: height - 1 - rows(parts.say).length}).rules.map((row) =>
					truncated(line('  ', row), width),
				)
			: [],
		commands: rows(parts.commands),
		note: rows(parts.note),
		checkpoints: rows(parts.checkpoints),
		output: rows(parts.output),
		always: paragraphs(always, width, 2),
		found: rows(found.map((text) => faint(say(text)))),
	};
	const isCut = sumBy(Object.values(topics), ({length}) => length) - topics.found.length > height;
	if (isCut && step.result === 'running' && !isFollowing) {
		// What they see changes at every moment, and would push the rest about.
		topics.checkpoints = parts.checkpoints.filter(Boolean).map((part) => truncated(line('  ', part), width));
	}

	// Half a remark or half a command is worse than none.
	const wholes: Topic[] = isFollowing
		? ['say', 'note']
		: ['commands', 'note', 'found', ...(isAhead ? [] : (['say', 'rule'] as const))];
	const moment = isAhead ? 'before' : 'after';
	let room = height;
	for (const topic of precedence[isFollowing ? 'typing' : moment]) {
		topics[topic] = wholes.includes(topic) && topics[topic].length > room ? [] : topics[topic].slice(0, room);
		room -= topics[topic].length;
	}

	return {lines: Object.values(topics).flat(), isCut};
}

/** The lesson's pods that a NoExecute taint is about to evict. A small map may have no room for them. */
export function countdownsIn(scene: Scene): Line[] {
	return scene.state.inNamespace('Pod', scene.spotlight ?? '').flatMap((pod) => {
		const state = podStateOf(pod, scene);
		return state.name === 'countdown' ? [joined([glyphOf(pod, state), podName(pod), warn(state.detail)], ' ')] : [];
	});
}

function ending(progress: RunProgress, {width, height}: Size) {
	const closing = progress.phase === 'done' ? faint(words.summary) : warn(words.cleaning);
	const lines = paragraphs([...outcomeParts(progress), closing], width);
	return {lines, isCut: lines.length > height};
}

/** The step in hand, always at the top, then as many of those to come as there is room for. Or how the run ended. */
export function stepLines(progress: RunProgress, room: Room): {lines: Line[]; isCut: boolean} {
	const {steps, current, result} = progress;
	const step = steps[current];
	if (!result && !step) {
		return {lines: [faint(words.checking)], isCut: false};
	}

	const {lines, isCut} = step && !result ? focusOn(step, progress, room) : ending(progress, room);
	const spare = room.height - lines.length - 1;
	if (spare <= 0) {
		return {lines, isCut};
	}

	const others = result ? steps.slice(0, current + 1).slice(-spare) : steps.slice(current + 1, current + 1 + spare);
	return {lines: [...lines, [], ...others.map((other) => truncated(titleLine(other), room.width))], isCut};
}
