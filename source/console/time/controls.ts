import type {Session} from '../session.ts';
import type {Stage} from '../stage.ts';
import {clamp} from '../text/blocks.ts';
import {joined, line, type Line} from '../text/line.ts';
import {accent, bold, gauge, warn} from '../text/theme.ts';
import {duration} from '../text/time.ts';

/** The share of a recording that one press seeks over. */
const seekShare = 0.1;

export function togglePause({stage}: Session): void {
	const {player} = stage;
	if (player) {
		player.isPaused = !player.isPaused;
	}
}

export function changeSpeed({stage: {player}}: Session, factor: number): void {
	if (player) {
		player.speed = clamp(player.speed * factor, 0.25, 64);
	}
}

export function stepBack({stage}: Session): void {
	stage.lookBack();
	if (stage.replay) {
		stage.replay.isPaused = true;
		stage.replay.stepBack();
	}
}

/** To the next thing that happens; from the end of the past, to the present. */
export function stepForward({stage}: Session): void {
	const {replay, player} = stage;
	if (replay && stage.isLookingBack && replay.now() >= replay.end) {
		stage.returnToPresent();
	} else {
		player?.skipWait();
	}
}

export function seek({stage}: Session, direction: -1 | 1): void {
	if (direction < 0) {
		stage.lookBack();
	}

	const {replay} = stage;
	replay?.seek(replay.now() + direction * seekShare * (replay.end - replay.start));
}

/** Nothing for a clock that runs as the wall's does. */
export function playerLine({player, replay}: Stage, clock: () => number): Line {
	if (!player) {
		return [];
	}

	const position = replay && clock() - replay.start;
	const length = replay ? replay.end - replay.start : 0;
	return joined(
		[
			player.isPaused ? bold(warn('PAUSED')) : replay && accent('PLAYING'),
			player.speed !== 1 && accent(`×${player.speed}`),
			position !== undefined && line(gauge(length > 0 ? position / length : 1, 12, 'cyan'), ` ${duration(position)}/${duration(length)}`),
		],
		' ',
	);
}
