import {clamp} from 'es-toolkit';
import type {Action} from '../../operations/action.ts';
import type {RunProgress, StepProgress} from '../../scenario/progress.ts';
import type {Stepper} from '../../scenario/stepper.ts';
import {inside, type PanelProperties} from '../components/panel.tsx';
import {joined, type Line, type Size} from '../text/line.ts';
import {bold, faint, warn} from '../text/theme.ts';
import {yamlLines} from '../text/yaml.ts';
import {words} from '../../words/console/scenarios.ts';
import {focusLines, stepLines} from './steps.ts';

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
