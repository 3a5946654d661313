import {clamp, uniq, zipObject} from 'es-toolkit';
import type {Action} from '../../operations/action.ts';
import {workloadCells} from '../../report/scenario/summary.ts';
import type {RunProgress, StepProgress} from '../../scenario/progress.ts';
import type {Stepper} from '../../scenario/stepper.ts';
import {words} from '../../words/console/scenarios.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import type {TableRow} from '../components/small-table.tsx';
import {joined, lineWidth, truncated, type Line, type Size} from '../text/line.ts';
import {bold, faint, warn} from '../text/theme.ts';
import {challengePanels} from './challenge.ts';
import {manifestExcerpt} from './manifest.ts';
import {stepLines} from './step-lines.ts';

/** Below this, the manifest's rule goes inside the step's panel. */
const narrowestPair = 110;

/** Under a handout's step number, the count is of that step's own parts. */
function titleOf({title, steps, current, result}: RunProgress): Line {
	const step = result ? undefined : steps[current];
	const [number, position] = step?.number?.split('.') ?? [];
	const name = step?.section ?? title;
	if (number === undefined) {
		return joined([bold(name), faint(`${current + 1}/${steps.length}`)]);
	}

	const {length} = steps.filter((other) => other.number?.startsWith(`${number}.`));
	return joined([bold(words.numbered(number, name)), faint(`${position}/${length}`)]);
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
		private readonly countdowns: () => Line[] = () => [],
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
		return this.step ? (this.progress?.visited ?? this.progress?.namespace) : undefined;
	}

	/** The node labels that its steps have set. */
	get labelKeys(): readonly string[] {
		const actions = this.progress?.steps.flatMap((step) => step.actions) ?? [];
		return uniq(actions.flatMap((action) => (action.type === 'label' ? action.edit.key : [])));
	}

	/**
	The step, and beside it the manifest about to be sent, or else the timeline. At most `room` is used. Their sizes go by
	the screen's alone, so that nothing moves from one step to the next.
	*/
	panels(room: Size, timeline: (size: Size) => PanelProperties, screenHeight = room.height + 11): PanelProperties[] {
		const {progress, step} = this;
		if (!progress) {
			return [];
		}

		const height = Math.min(room.height, clamp(Math.round(screenHeight * 0.42), 11, 22));
		const challenge = challengePanels(progress, {...room, height}, timeline);
		if (challenge) {
			return challenge;
		}

		const width = room.width < narrowestPair ? room.width : Math.round(room.width * (room.width >= 140 ? 0.5 : 0.56));
		const side = {width: room.width - width, height};
		const steps = this.#stepPanel(progress, {width, height}, side.width === 0);
		if (side.width === 0) {
			return [steps];
		}

		if (step?.manifest === undefined || !(this.isFollowing || (this.isPaused && step.result === 'pending'))) {
			return [steps, timeline(side)];
		}

		const {rules, rest} = manifestExcerpt(step, {width: side.width - 3, height: height - 2});
		return [
			steps,
			{
				title: bold(words.manifest),
				note: faint(words.wholeManifest),
				lines: [...rules, ...rest],
				isFlush: true,
				...side,
			},
		];
	}

	#stepPanel(progress: RunProgress, size: Size, isAlone: boolean): PanelProperties {
		const {isFollowing} = this;
		const {destination, isStepping} = this.stepper;
		if (!progress.result && destination > Math.max(0, progress.current)) {
			const number = progress.steps[destination]?.number ?? String(destination + 1);
			return {title: bold(progress.title), colour: 'cyan', lines: [warn(words.settingUp(number))], ...size};
		}

		const hasManifest = isAlone && (isStepping || isFollowing);
		const room = {...inside(size), hasManifest, isFollowing, isStepping, countdowns: this.countdowns()};
		const {lines, isCut} = stepLines(progress, room);
		const name = titleOf(progress);
		const noteWith = (more: string) => joined([isCut && faint(more), this.#state], faint(' · '));
		const isRoomy = lineWidth(name) + lineWidth(noteWith(words.wholeManifest)) <= size.width - 6;
		const note = noteWith(isRoomy ? words.wholeManifest : '↓ m');
		const title = truncated(name, size.width - 6 - lineWidth(note));
		return {title, note, colour: this.isPaused ? 'yellow' : 'cyan', lines, ...size};
	}

	get #state(): Line {
		if (this.isFollowing && this.step) {
			return warn(words.following);
		}

		return this.isPaused ? warn(words.paused) : [];
	}
}
