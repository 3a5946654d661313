// A recorded run's steps and checkpoints, on screen beside its replay.
import {noop} from 'es-toolkit';
import type {ReplayCluster} from '../../recording/replay.ts';
import {narrationOf, narrationTopic} from '../../report/narration.ts';
import type {RunProgress} from '../../scenario/progress.ts';
import {Stepper} from '../../scenario/stepper.ts';
import type {Session} from '../shell/session.ts';
import {Presentation} from './presentation.ts';
import {countdownsIn} from './step-lines.ts';

/** Returns how to show a snapshot. Nobody is waited for in a replay, so none shows as paused. */
export function stageFor(session: Session): (progress: RunProgress | undefined) => void {
	const presentation = new Presentation(new Stepper(), false, noop, () => countdownsIn(session.scene()));
	return (progress) => {
		presentation.progress = progress?.phase === 'paused' ? {...progress, phase: 'running'} : progress;
		session.presentation = progress && presentation;
	};
}

export function narrate(session: Session, replay: ReplayCluster): void {
	const snapshots = narrationOf(replay.asides(narrationTopic));
	const show = stageFor(session);
	const update = () => {
		const now = replay.now();
		// The first stands from the start, so that the panels do not jump.
		show((snapshots.findLast(({at}) => at <= now) ?? snapshots[0])?.progress);
	};

	replay.onUpdate(update);
	update();
	session.frames.soon();
}
