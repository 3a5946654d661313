import type {ReactNode} from 'react';
import {clamp} from 'es-toolkit';
import type {Node, Pod} from '../../api/records.ts';
import type {Size} from '../text/line.ts';
import type {Scene} from './scene.ts';

export type Direction = 'up' | 'down' | 'left' | 'right' | 'pageUp' | 'pageDown' | 'first' | 'last';

/** What the cursor is on, for the keys that act on it. */
export type Target = {readonly node?: Node; readonly pod?: Pod; readonly workload?: string};

/** What fills the middle of the screen. It keeps its own cursor, and nothing else. */
export type View = {
	readonly name: string;
	/** Takes the room of the timeline too. */
	readonly isTall?: boolean;
	render(scene: Scene, size: Size): ReactNode;
	move(direction: Direction, scene: Scene): void;
	target(scene: Scene): Target;
	/** What Enter does, if not to open the target. */
	choose?(scene: Scene, key: string): void | Promise<void>;
};

/** Moves along a list whose last position is `last`. */
export function stepped(index: number, direction: Direction, last: number, page: number): number {
	const steps = {up: -1, down: 1, left: 0, right: 0, pageUp: -page, pageDown: page, first: -Infinity, last: Infinity};
	return clamp(index + steps[direction], 0, Math.max(0, last));
}
