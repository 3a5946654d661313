import {clamp} from 'es-toolkit';
import {words} from '../../words/console/shell.ts';
import type {ClusterTab} from '../shell/cluster-tab.ts';
import type {Session} from '../shell/session.ts';
import {joined, line, type Line} from '../text/line.ts';
import {accent, bold, duration, gauge, warn} from '../text/theme.ts';

/** The share of a recording that one press seeks over. */
const seekShare = 0.1;

export function togglePause({tab}: Session): void {
	const {player} = tab;
	if (player) {
		player.isPaused = !player.isPaused;
	}
}

/** Steers a scenario. It goes on in the present, with the clock running. */
export const steer =
	(how: 'advance' | 'step' | 'run') =>
	({tab, presentation}: Session): void => {
		tab.returnToPresent();
		if (tab.player) {
			tab.player.isPaused = false;
		}

		if (how === 'advance') {
			presentation?.stepper.advance();
		} else if (presentation) {
			presentation.stepper.isStepping = how === 'step';
		}
	};

export function changeSpeed({tab: {player}}: Session, key: string): void {
	if (player) {
		player.speed = clamp(player.speed * (key === '+' ? 2 : 0.5), 0.25, 64);
	}
}

/** Changes closer together than this, in milliseconds, are one step. */
const stepLength = 300;

function stepBack(tab: ClusterTab): void {
	tab.lookBack();
	const {replay} = tab;
	if (replay) {
		replay.isPaused = true;
		const from = replay.now();
		// There and back again, to land on the latest change.
		replay.stepBack();
		replay.skipWait();
		replay.seek(Math.min(from, replay.now()) - stepLength);
	}
}

/** To the last or the next thing that happens; from the end of the past, to the present. */
export function step({tab}: Session, key: string): void {
	const {replay, player} = tab;
	if (key === ',') {
		stepBack(tab);
	} else if (replay && tab.isLookingBack && replay.now() >= replay.end) {
		tab.returnToPresent();
	} else {
		player?.skipWait();
		replay?.seek(replay.now() + stepLength);
	}
}

export function seek({tab}: Session, key: string): void {
	const direction = key === '[' ? -1 : 1;
	if (direction < 0) {
		tab.lookBack();
	}

	const {replay} = tab;
	replay?.seek(replay.now() + direction * seekShare * (replay.end - replay.start));
}

/** Nothing for a clock that runs as the wall's does. */
export function playerLine({player, replay}: ClusterTab, clock: () => number): Line {
	if (!player) {
		return [];
	}

	const position = replay && clock() - replay.start;
	const length = replay ? replay.end - replay.start : 0;
	const status = player.isPaused ? bold(warn(words.paused)) : replay && accent(words.playing);
	const progress =
		position !== undefined &&
		line(gauge(length > 0 ? position / length : 1, 12, 'cyan'), ` ${duration(position)}/${duration(length)}`);
	return joined([status, player.speed !== 1 && accent(`×${player.speed}`), progress], ' ');
}
