import {clamp, zipObject} from 'es-toolkit';
import type {Action} from '../../operations/action.ts';
import {failureOf, outputBlocks, workloadCells} from '../../report/scenario/summary.ts';
import type {Checkpoint, RunProgress, StepProgress, StepResult} from '../../scenario/progress.ts';
import type {Stepper} from '../../scenario/stepper.ts';
import {words} from '../../words/console/scenarios.ts';
import {words as reportWords} from '../../words/report/scenario.ts';
import {say} from '../../words/say.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import type {TableRow} from '../components/small-table.tsx';
import {drawn, yamlLines} from '../text/draw.ts';
import {joined, line, paragraphs, styled, truncated, wrapped, type Line, type Part, type Size} from '../text/line.ts';
import {bad, bold, command, duration, faint, good, heading, warn} from '../text/theme.ts';

const ticks: Record<StepResult, Line> = {
	pending: faint('·'),
	running: warn('◌'),
	passed: good('✓'),
	failed: bad('✕'),
	skipped: faint('-'),
};

export const titleLine = ({title, result}: StepProgress): Line =>
	line(ticks[result], ' ', result === 'passed' || result === 'failed' ? say(title) : faint(say(title)));

function checkpointLine({title, result, saw}: Checkpoint): Line {
	const isOpen = result === 'running' || result === 'failed';
	return line(ticks[result], ' ', say(title), isOpen && saw !== '' && faint(` · ${say(saw)}`));
}

/** All that a step has to say, but for its title and manifest. */
export function stepParts(step: StepProgress): Part[] {
	const {note, question, answer, commands, checkpoints} = step;
	const title = say(step.title);
	const isOwnTitle = checkpoints.length === 1 && say(checkpoints[0]?.title ?? '') === title;
	return [
		step.say !== title && step.say,
		question && question !== title && styled(`? ${question}`, {colour: 'magenta', isBold: true}),
		answer && good(`= ${answer}`),
		...commands.map((text) => command(text)),
		note && warn(`! ${note}`),
		...checkpoints.map((one) => (isOwnTitle ? one.saw !== '' && faint(say(one.saw)) : checkpointLine(one))),
		...drawn(outputBlocks(step)),
	].filter(Boolean);
}

/** Narration is plain text. What starts with a mark hangs under it. */
const indented = (parts: readonly Part[], width: number) =>
	parts.flatMap((part) => wrapped(part, width - 2, typeof part === 'string' ? 0 : 2)).map((row) => line('  ', row));

export function outcomeParts(run: RunProgress): Part[] {
	const {result, seconds, leftovers, undoCommand} = run;
	const [reason, hint] = failureOf(run);
	const [glyph, tone] = result === 'passed' ? ['✓', good] : ['✕', bad];
	return [
		result && joined([bold(tone(`${glyph} ${reportWords.results[result]}`)), faint(duration(seconds * 1000))]),
		reason,
		hint && faint(hint),
		leftovers.length > 0 && warn(`${reportWords.left} ${leftovers.map((text) => say(text)).join(', ')}`),
		undoCommand && command(undoCommand),
	].filter(Boolean);
}

/** What must be on screen now: the step in hand, or how the run ended. */
function focusLines(progress: RunProgress, width: number): Line[] {
	const {steps, current, phase, invariants} = progress;
	const step = steps[current];
	if (progress.result) {
		const closing = phase === 'done' ? faint(words.summary) : warn(words.cleaning);
		return paragraphs([...outcomeParts(progress), closing], width);
	}

	if (!step) {
		return [faint(words.checking)];
	}

	const found = steps[current - 1]?.output.map((text) => say(text)) ?? [];
	const always = invariants.map((invariant) => line(faint(`${words.always} `), checkpointLine(invariant)));
	return [
		// A pick is over at once, so a short finding stays up beside the next step.
		...indented(found.length <= 2 ? found : [], width),
		...paragraphs([line(heading('▸ '), bold(say(step.title)), step.result === 'passed' && good(' ✓'))], width, 2),
		...indented(stepParts(step), width),
		...paragraphs(always, width, 2),
	];
}

/** The step in hand, between as many of those before and after it as there is room for. */
export function stepLines(progress: RunProgress, {width, height}: Size): Line[] {
	const {steps, current, result, phase} = progress;
	const focus = focusLines(progress, width);
	if (focus.length > height && phase === 'running') {
		// The narration has been up since the pause. Now the checkpoints matter, and they come last.
		return focus.slice(-height);
	}

	const spare = Math.max(0, height - focus.length);
	const titles = (some: readonly StepProgress[]) => some.map((step) => truncated(titleLine(step), width));
	const done = steps.slice(0, Math.max(0, result ? current + 1 : current));
	const coming = result ? [] : steps.slice(current + 1);
	const before = Math.min(done.length, Math.max(Math.ceil(spare / 2), spare - coming.length));
	return [...titles(done.slice(done.length - before)), ...focus, ...titles(coming.slice(0, spare - before))];
}

export const summaryRows = ({summary, namespace}: RunProgress): TableRow[] =>
	summary.map((row) => {
		const [name, ...figures] = workloadCells(row, namespace);
		return zipObject(words.columns, [name.split('/').at(-1) ?? name, ...figures]);
	});

/** A scenario on screen, from its checks to its summary. */
export class Presentation {
	progress: RunProgress | undefined;

	constructor(
		readonly stepper: Stepper,
		readonly isFollowing: boolean,
		readonly stop: () => void,
	) {}

	get isOver(): boolean {
		return this.progress?.phase === 'done';
	}

	get isPaused(): boolean {
		return this.progress?.phase === 'paused';
	}

	/** For the presenter, or for a student who may give up on the step. */
	get isWaiting(): boolean {
		return this.isPaused || this.isFollowing;
	}

	get step(): StepProgress | undefined {
		return this.progress?.result ? undefined : this.progress?.steps[this.progress.current];
	}

	/** What the step that is waiting will do. */
	get actionsAhead(): readonly Action[] {
		return this.isPaused && this.step?.result !== 'passed' ? (this.step?.actions ?? []) : [];
	}

	get draining(): readonly string[] {
		const actions = this.progress?.phase === 'running' ? (this.step?.actions ?? []) : [];
		return actions.flatMap((action) => (action.type === 'drain' ? action.nodes : []));
	}

	/** Where its pods are, while it has any. */
	get namespace(): string | undefined {
		return this.step ? this.progress?.namespace : undefined;
	}

	/** The steps, and beside them the manifest about to be sent, or else the timeline. At most `room` is used. */
	panels(room: Size, timeline: (size: Size) => PanelProperties): PanelProperties[] {
		const {progress, step} = this;
		if (!progress) {
			return [];
		}

		const heightAt = (width: number) => focusLines(progress, inside({...room, width}).width).length + 2;
		const shared = Math.round(room.width * (room.width >= 140 ? 0.5 : 0.58));
		// The step comes first: it takes the whole width before it loses a line.
		const width = heightAt(shared) > room.height ? room.width : shared;
		const needed = heightAt(width);
		const height = clamp(needed, Math.min(room.height, Math.max(9, Math.round(room.height * 0.55))), room.height);
		const side = {width: room.width - width, height};
		const steps: PanelProperties = {
			title: joined([bold(step?.section ?? progress.title), faint(`${progress.current + 1}/${progress.steps.length}`)]),
			note: this.#note(needed > height),
			colour: this.isPaused ? 'yellow' : 'cyan',
			lines: stepLines(progress, inside({width, height})),
			width,
			height,
		};
		if (side.width === 0) {
			return [steps];
		}

		const manifest = this.isWaiting && step?.manifest ? yamlLines(step.manifest) : undefined;
		const note = faint(manifest && manifest.length > height - 2 ? words.wholeManifest : '');
		return [steps, manifest ? {title: bold(words.manifest), note, lines: manifest, ...side} : timeline(side)];
	}

	#note(isCut: boolean): Line {
		if (isCut) {
			return bold(`↓ ${words.wholeManifest}`);
		}

		if (this.isFollowing && this.step) {
			return warn(words.following);
		}

		return this.isPaused ? warn(words.paused) : [];
	}
}
